import type { CallStack } from './call-stack.js';
import { Halt, OUT_OF_STEPS } from './halt.js';

/** How much more the interpreter may do. It counts steps and not time, so a result does not depend on the machine. */
export class Allowance {
  #steps = 0;
  #stepLimit = Infinity;
  #files = Infinity;

  constructor(private readonly stack: CallStack) {}

  /** The steps taken since the count began. */
  get steps(): number {
    return this.#steps;
  }

  /** Begins the count again. */
  reset(stepLimit: number): void {
    this.#steps = 0;
    this.#stepLimit = stepLimit;
  }

  step(): void {
    if (++this.#steps > this.#stepLimit) throw OUT_OF_STEPS;
  }

  /** Counts work that is no evaluation. The next step pays for it. */
  charge(steps: number): void {
    this.#steps += steps;
  }

  demandFile(): void {
    if (this.#files <= 0) throw OUT_OF_STEPS;
  }

  takeFile(): void {
    this.#files--;
  }

  /** Runs code that may take only so many steps. Returns whether that was enough. */
  withinSteps(steps: number, act: () => void): boolean {
    const outer = this.#stepLimit;
    const { depth } = this.stack;
    this.#stepLimit = Math.min(outer, this.#steps + steps);
    try {
      act();
      return true;
    } catch (error) {
      // Node's own stack can run out before our limit on depth, on deeply nested syntax.
      if (!(error instanceof Halt) && !(error instanceof RangeError)) throw error;
      this.stack.unwindTo(depth);
      return false;
    } finally {
      this.#stepLimit = outer;
    }
  }

  /** Runs code that may load only so many more files. */
  withinFiles<Result>(files: number, act: () => Result): Result {
    const outer = this.#files;
    this.#files = files;
    const result = act();
    this.#files = outer;
    return result;
  }
}
