import fc from 'fast-check';
import { expect, it } from 'vitest';
import { project } from '../audit/project.js';
import { generatedProgram, misusedLibrary, mutatedProgram } from './programs.js';

// For a longer search: FUZZ_SEED=2 FUZZ_RUNS=5000 npx vitest run test/input/fuzz
const seed = Number(process.env.FUZZ_SEED ?? 1);
const numRuns = Number(process.env.FUZZ_RUNS ?? 150);

it.each([
  ['generated programs', generatedProgram],
  ['misused libraries', misusedLibrary],
  ['mutated fixtures', mutatedProgram],
])(
  'the engine never fails on %s',
  async (_, programs) => {
    const { write, json } = project({ 'package.json': '{}' });
    let rehearsed = 0;
    const property = fc.asyncProperty(programs, async (text) => {
      write('main.ts', text);
      const { gaps, handlers } = await json('--preset', 'strict', '--grace', '30s');
      expect(gaps.filter(({ reason }) => reason.includes('fault in the engine'))).toEqual([]);
      if (handlers.length > 0) rehearsed++;
    });
    await fc.assert(property, { seed, numRuns, endOnFailure: true });
    expect(rehearsed).toBeGreaterThan(numRuns / 2);
  },
  numRuns * 1000,
);
