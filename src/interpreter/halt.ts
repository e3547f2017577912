/** Thrown through the evaluator to end the task that is running. */
export class Halt extends Error {
  constructor(readonly reason: 'exit' | 'steps') {
    super(reason);
  }
}

export const OUT_OF_STEPS = new Halt('steps');
