/** What keeps the process alive, whether or not it brings work. */
import type { Machine } from '../interpreter/machine.js';
import type { Thing } from '../interpreter/values.js';
import type { Handle } from '../timeline/timeline.js';

/** The libraries' objects that hold the process. An intake does so from its start, and needs no entry. */
export class Handles {
  readonly #opened = new Map<Thing, Handle>();
  readonly #released = new Map<Thing, true>();

  constructor(private readonly machine: Machine) {}

  /** The clients and children that start-up has opened, and that nothing has let go of. */
  get open(): Handle[] {
    return [...this.#opened].flatMap(([thing, handle]) => (this.isReleased(thing) ? [] : handle));
  }

  /** What a job opens is the job's to close, and a child that a promise waits for ends by itself. */
  hold(thing: Thing, handle: Handle): void {
    const { notes, journal } = this.machine;
    if (notes.phase === 'startup' && !(handle.kind === 'child' && notes.executor))
      journal.put(this.#opened, thing, handle);
  }

  release(thing: Thing): void {
    if (!this.isReleased(thing)) this.machine.journal.put(this.#released, thing, true);
  }

  isReleased(thing: Thing): boolean {
    return this.#released.has(thing);
  }
}
