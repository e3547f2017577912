import { at, type Context } from './context.js';

/** Where the running code is, and on whose behalf it runs. */
export class CallStack {
  #context: Context;
  #depth = 0;

  constructor(start: Context) {
    this.#context = start;
  }

  get context(): Context {
    return this.#context;
  }

  /** How many of the program's functions are running. */
  get depth(): number {
    return this.#depth;
  }

  /** The running code goes on in another context. */
  moveTo(context: Context): void {
    this.#context = context;
  }

  within<Result>(context: Context, act: () => Result): Result {
    const outer = this.#context;
    this.#context = context;
    try {
      return act();
    } finally {
      this.#context = outer;
    }
  }

  /** Runs the body of one of the program's functions. */
  descend<Result>(act: () => Result): Result {
    const outer = this.#context;
    if (outer.inLibrary) this.#context = at(outer, outer.site, false);
    this.#depth++;
    const result = act();
    this.#depth--;
    this.#context = outer;
    return result;
  }

  /** Forgets the calls that a `Halt` has ended. */
  unwindTo(depth: number): void {
    this.#depth = depth;
  }
}
