import { describe, it, type ExpectStatic } from 'vitest';
import { audit, inProject, type Outcome } from './product.js';
import { stopProgram, UNDER_LOAD, type Scenario, type Stop } from './stop.js';

/** A virtual clock and a real one differ by the time that work takes and by the step of a polling loop. */
const EARLY_MS = 100;
/** Load only ever makes a program late, so this side is wide. It stays under the budgets that the programs use. */
const LATE_MS = 1400;

export const hangs: Outcome = { ending: 'hangs' };
export const exits = (status: number, atMs = 0): Outcome => ({
  ending: 'exits',
  status,
  atMs,
});

export function expectOutcome(expect: ExpectStatic, actual: Outcome | Stop, wanted: Outcome, note: string) {
  expect(actual.ending, note).toBe(wanted.ending);
  if (wanted.ending === 'hangs') return;
  expect(actual.status, note).toBe(wanted.status);
  expect(actual.atMs, note).toBeGreaterThanOrEqual(wanted.atMs! - EARLY_MS);
  expect(actual.atMs, note).toBeLessThanOrEqual(wanted.atMs! + ('output' in actual ? LATE_MS : EARLY_MS));
}

export interface RealProgram {
  /** Its folder in fixtures/real. */
  readonly name: string;
  readonly clean: Outcome;
  readonly stuck: Outcome;
  readonly rules: readonly string[];
  readonly client?: Scenario['client'];
}

/** Holds the running program and the audit's prediction to the same outcomes, so a failure shows which one moved. */
export function provePredictions(programs: readonly RealProgram[], env: () => Scenario['env'] = () => ({})) {
  describe.concurrent.each(programs)('$name', ({ name, client, rules, ...outcomes }) => {
    const dir = inProject(`fixtures/real/${name}`);

    it.for(['clean', 'stuck'] as const)(
      'ends as stated under SIGTERM with %s work',
      UNDER_LOAD,
      async (work, { expect }) => {
        const stop = await stopProgram(dir, { work, client, env: env() });
        expectOutcome(expect, stop, outcomes[work], stop.output);
      },
    );

    it('is predicted to end that way', async ({ expect }) => {
      const { handlers, findings } = await audit(dir);
      expect(handlers).not.toEqual([]);
      for (const handler of handlers) {
        expectOutcome(expect, handler.outcomes.clean, outcomes.clean, 'clean work');
        expectOutcome(expect, handler.outcomes.stuck, outcomes.stuck, 'stuck work');
      }
      expect([...new Set(findings.map(({ rule }) => rule))].sort()).toEqual(rules);
    });
  });
}
