// A verdict depends on what a program does, never on how it is written.
import { createHash } from 'node:crypto';
import { expect, it } from 'vitest';
import { auditBatch } from './support/batch.js';
import { PLAIN, writeProgram, type Style } from './support/program.js';
import { sampleShapes, SEED } from './support/shape.js';

const meaningless = (name: string) => `v${createHash('sha256').update(`${SEED} ${name}`).digest('hex').slice(0, 8)}`;

const REFACTORINGS: Record<string, Partial<Style>> = {
  renaming: { rename: meaningless },
  'extracting a helper': { drain: 'helper' },
  'moving the helper to another file': { drain: 'other-file' },
  'swapping await for then': { waiting: 'then' },
  'swapping ESM for CommonJS': { modules: 'commonjs' },
  'all of these at once': {
    rename: meaningless,
    drain: 'other-file',
    waiting: 'then',
    modules: 'commonjs',
  },
};

const shapes = sampleShapes(40);
const audited = auditBatch(
  new Map(
    Object.entries({ plain: {}, ...REFACTORINGS }).flatMap(([label, change]) =>
      shapes.map((shape, index) => [`${label} ${index}`, writeProgram(shape, { ...PLAIN, ...change })] as const),
    ),
  ),
);

function verdict(name: string) {
  const { handlers, findings } = audited(name);
  return {
    rules: findings.map(({ rule }) => rule).sort(),
    handlers: handlers.map(({ bounded, worstCaseMs, outcomes }) => ({
      bounded,
      worstCaseMs,
      outcomes,
    })),
  };
}

it('the programs cover sound shutdowns and several kinds of fault', () => {
  const verdicts = shapes.map((_, index) => verdict(`plain ${index}`));
  expect(verdicts.filter(({ handlers }) => handlers.length === 0)).toEqual([]);
  expect(verdicts.some(({ rules }) => rules.length === 0)).toBe(true);
  expect(new Set(verdicts.flatMap(({ rules }) => rules)).size).toBeGreaterThanOrEqual(5);
});

it.for(Object.keys(REFACTORINGS))(`%s changes no verdict (seed ${SEED})`, (label) => {
  for (const index of shapes.keys()) {
    const name = `${label} ${index}`;
    expect.soft(verdict(name), audited(name).source).toEqual(verdict(`plain ${index}`));
  }
});
