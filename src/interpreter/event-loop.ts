import type { Context } from './context.js';
import { Halt } from './halt.js';
import type { Machine } from './machine.js';

export interface Task {
  readonly context: Context;
  readonly run: () => void;
}

/** Something that happens in a later turn of the event loop. */
export interface Scheduled extends Task {
  /** In milliseconds. */
  readonly due: number;
  /** Stands for whatever can cancel it. */
  readonly owner?: object;
}

/** The virtual clock, and the tasks and microtasks that wait their turn. The driver says which task comes next. */
export class EventLoop {
  readonly scheduled: readonly Scheduled[] = [];
  #microtasks: Task[] = [];
  #now = 0;

  constructor(private readonly machine: Machine) {}

  get now(): number {
    return this.#now;
  }

  setClock(now: number): void {
    this.#now = now;
  }

  schedule(task: Scheduled): void {
    // The list is copied, so a program that floods it has to pay for that.
    this.machine.allowance.charge(this.scheduled.length >> 2);
    this.machine.journal.append(this as EventLoop, 'scheduled', task);
  }

  cancel(test: (task: Scheduled) => boolean): void {
    const kept = this.scheduled.filter((task) => !test(task));
    if (kept.length < this.scheduled.length) this.machine.journal.set(this as EventLoop, 'scheduled', kept);
  }

  enqueue(context: Context, run: () => void): void {
    this.#microtasks.push({ context, run });
  }

  /** Runs code and then every microtask that it leads to, leaving those of the code around it for later. */
  runTask(context: Context, run: () => void): void {
    const outer = this.#microtasks;
    const queue = (this.#microtasks = [{ context, run }]);
    try {
      for (const task of queue) this.#attempt(task);
    } finally {
      this.#microtasks = outer;
    }
  }

  #attempt({ context, run }: Task): void {
    const { machine } = this;
    machine.step();
    if (!machine.phase.mayRun(machine, context)) return;
    const { depth } = machine.stack;
    try {
      machine.within(context, run);
    } catch (error) {
      machine.stack.unwindTo(depth);
      if (!(error instanceof Halt) || error.reason !== 'exit') throw error;
    }
  }
}
