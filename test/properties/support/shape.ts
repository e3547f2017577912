import fc from 'fast-check';

/** What a generated program does. How it is written is its `Style`. */
export const shapes = fc.record({
  /** Where work comes from, and so how it is stopped and waited for. */
  intake: fc.constantFrom('server', 'loop', 'promise-set', 'counter', 'idle-event', 'abortable-loop'),
  /** How the signal reaches the shutdown code. */
  trigger: fc.constantFrom('listener', 'guarded-listener', 'promise', 'abort', 'event'),
  /** Another module's listener for the same signal. */
  neighbour: fc.constantFrom('none', 'none', 'none', 'logs', 'exits', 'watchdog'),
  /** A pause for the load balancer, before anything stops. */
  delayMs: fc.constantFrom(0, 0, 300),
  /** Whether the handler waits for the drain that it starts. */
  waits: fc.constantFrom(true, true, true, true, false),
  bound: fc.constantFrom('none', 'watchdog', 'late-watchdog', 'race-resolves', 'race-rejects', 'timeout-signal'),
  /** The longest outlasts the grace period. */
  budgetMs: fc.constantFrom(1500, 1500, 2000, 20_000),
  /** What becomes of the budget's timer after a clean drain. */
  timer: fc.constantFrom('kept', 'cleared', 'unrefed'),
  deadlineLogs: fc.boolean(),
  deadlineStatus: fc.constantFrom(0, 1, 70),
  claim: fc.constantFrom('none', 'when-clean', 'always'),
  cleanEnd: fc.constantFrom('exit', 'exit', 'exit-code', 'loop-empties'),
});

export type Shape = typeof shapes extends fc.Arbitrary<infer T> ? T : never;

export const SEED = Number(process.env.GENERATOR_SEED ?? 1);

/** The same shapes on every run, unless GENERATOR_SEED picks others or GENERATOR_RUNS asks for more. */
export function sampleShapes(quickCount: number): Shape[] {
  return fc.sample(shapes, {
    seed: SEED,
    numRuns: Number(process.env.GENERATOR_RUNS ?? quickCount),
    unbiased: true,
  });
}
