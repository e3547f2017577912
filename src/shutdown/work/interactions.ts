/** Most work in flight never meets the shutdown. Once the first runs have shown which does, the rest is dropped. */
import { Thing, type Holder, type Value } from '../../interpreter/values.js';
import type { TS } from '../../source/compiler.js';
import type { Intake } from '../../timeline/timeline.js';
import { Cells } from '../state/cells.js';
import type { Job } from './jobs.js';

function cellsOf(all: Map<Intake, Cells>, intake: Intake): Cells {
  let cells = all.get(intake);
  if (!cells) all.set(intake, (cells = new Cells()));
  return cells;
}

/** Where the work of each intake and the shutdown have met. */
export class Interactions {
  /** The assignments that work has been seen to make, in any run. */
  readonly assignments = new Set<TS.Node>();
  readonly #met = new Set<Intake>();
  readonly #changed = new Map<Intake, Cells>();
  readonly #read = new Cells();
  readonly #filled = new Set<Holder>();
  readonly #readByLoop = new Map<Intake, Cells>();
  /** What each timer and loop has read on a trial of the marks that work leaves. */
  readonly readOnTrial = new Map<Intake, Cells>();

  /** A job has seen something that the shutdown set, or has settled something that it waits for. */
  note(job: Job | undefined): void {
    if (job) this.#met.add(job.intake);
  }

  noteChange(job: Job | undefined, holder: Holder, name: string): void {
    if (job) cellsOf(this.#changed, job.intake).add(holder, name);
  }

  noteFilled(collection: Holder): void {
    this.#filled.add(collection);
  }

  isFilledByWork(collection: Holder): boolean {
    return this.#filled.has(collection);
  }

  noteLoopRead({ intake }: Job, holder: Holder, name: string): void {
    cellsOf(this.#readByLoop, intake).add(holder, name);
  }

  noteTrialRead({ intake }: Job, holder: Holder, name: string, value: Value): void {
    const cells = cellsOf(this.readOnTrial, intake);
    cells.add(holder, name);
    if (value instanceof Thing) cells.add(value, '');
  }

  /** How many of the cells that the shutdown has written a loop is known to look at. */
  newsFor(loop: Intake, written: Cells): number {
    return written.countIn(cellsOf(this.#readByLoop, loop));
  }

  noteShutdownRead(holder: Holder, name: string): void {
    this.#read.add(holder, name);
  }

  isBystander(intake: Intake): boolean {
    return !this.#met.has(intake) && !this.#changed.get(intake)?.overlaps(this.#read);
  }
}
