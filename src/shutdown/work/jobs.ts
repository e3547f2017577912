import type { Machine } from '../../interpreter/machine.js';
import { nextSerial, type PromiseObject } from '../../interpreter/values.js';
import type { TS } from '../../source/compiler.js';
import type { Site } from '../../source/site.js';
import type { Intake } from '../../timeline/timeline.js';
import { Interactions } from './interactions.js';
import type { Piece, WorkWait } from './piece.js';

/** One request, message, turn of a loop or tick of a timer. */
export interface Job {
  readonly intake: Intake;
  readonly born: number;
  /** The file in which it begins. */
  readonly home: TS.SourceFile;
  /** How many of the project's functions it has entered. */
  calls: number;
  /** How often it has entered each asynchronous one. */
  readonly repeats: Map<TS.Node, number>;
}

/** A loop that has shown that nothing has stopped it, and waits for a reason to look again. */
export interface RestingLoop {
  readonly intake: Intake;
  readonly epoch: number;
  readonly rest: PromiseObject;
}

/** How long work that finishes promptly takes. */
export const WORK_MS = 3;

/** How long each wait of a piece that is followed takes: longer than any few closes. */
export const HELD_WORK_MS = 10;

/** The work that the process does. */
export class Jobs {
  /** Loops that take work and rest until the shutdown changes something. */
  readonly restingLoops: readonly RestingLoop[] = [];
  readonly interactions = new Interactions();
  #triedToStop = false;
  #piece: Piece | undefined;

  constructor(private readonly machine: Machine) {}

  /** Whether code tried to stop the process or its intake before the signal. */
  get triedToStop(): boolean {
    return this.#triedToStop;
  }

  /** The piece of work that is being followed to its end. Without one, work in flight is only made up, by widening. */
  get piece(): Piece | undefined {
    return this.#piece;
  }

  /** That piece, if the running code is part of it. */
  get runningPiece(): Piece | undefined {
    return this.#piece?.isRunning ? this.#piece : undefined;
  }

  /** Whether the work that was in flight at the signal still is. */
  get isBusy(): boolean {
    if (this.#piece) return this.#piece.unfinished !== undefined;
    return this.machine.eventLoop.now < (this.machine.run?.scenario.workEndsAt ?? 0) + WORK_MS;
  }

  /** How long in-flight work has been free to go on. */
  get clock(): number {
    if (this.#piece) return this.machine.eventLoop.now;
    return Math.max(0, this.machine.eventLoop.now - (this.machine.run?.scenario.workEndsAt ?? 0));
  }

  start(intake: Intake, site: Site | undefined): Job {
    const home = (site ?? intake.site).node.getSourceFile();
    const job = { intake, born: nextSerial(), calls: 0, repeats: new Map(), home };
    if (this.#piece?.intake === intake) this.#piece.offer(job);
    return job;
  }

  /** Follows a piece of work for as long as `act` takes, and then undoes all that was done. */
  follow(piece: Piece, act: () => void): void {
    const mark = this.machine.journal.mark();
    this.#piece = piece;
    act();
    this.#piece = undefined;
    this.machine.journal.undoTo(mark);
  }

  /** Follows another piece for as long as `act` takes, and keeps what it does. */
  interpose(piece: Piece, act: () => void): void {
    const first = this.#piece;
    this.#piece = piece;
    act();
    this.#piece = first;
  }

  /** Takes the next step of in-flight work, or of start-up, as soon as the scenario lets it. */
  soon(run: () => void, given?: WorkWait): void {
    const { context, eventLoop } = this.machine;
    if (context.notes.phase !== 'work') return eventLoop.enqueue(context, run);
    const piece = given && this.runningPiece;
    const wait = piece && given.kind === 'call' ? piece.noteCall(given) : given;
    eventLoop.schedule({ context, run, wait, due: this.clock + (piece ? HELD_WORK_MS : 0.01) });
  }

  noteAttemptToStop(isBeforeSignal: boolean): void {
    this.#triedToStop = isBeforeSignal;
  }

  rest(loop: RestingLoop): void {
    this.machine.journal.append(this as Jobs, 'restingLoops', loop);
  }

  /** Removes and returns the resting loops that pass a test. */
  takeResting(test: (loop: RestingLoop) => boolean): readonly RestingLoop[] {
    const taken = this.restingLoops.filter(test);
    const left = this.restingLoops.filter((loop) => !taken.includes(loop));
    if (taken.length > 0) this.machine.journal.set(this as Jobs, 'restingLoops', left);
    return taken;
  }
}
