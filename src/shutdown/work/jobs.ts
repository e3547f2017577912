import type { Machine } from '../../interpreter/machine.js';
import { nextSerial, type PromiseObject } from '../../interpreter/values.js';
import type { TS } from '../../source/compiler.js';
import type { Site } from '../../source/site.js';
import type { Intake } from '../../timeline/timeline.js';
import { Interactions } from './interactions.js';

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

/** The work that the process does. */
export class Jobs {
  /** Loops that take work and rest until the shutdown changes something. */
  readonly restingLoops: readonly RestingLoop[] = [];
  readonly interactions = new Interactions();
  #triedToStop = false;

  constructor(private readonly machine: Machine) {}

  /** Whether code tried to stop the process or its intake before the signal. */
  get triedToStop(): boolean {
    return this.#triedToStop;
  }

  /** Whether the work that was in flight at the signal still is. */
  get isBusy(): boolean {
    return this.machine.eventLoop.now < (this.machine.run?.scenario.workEndsAt ?? 0) + WORK_MS;
  }

  /** How long in-flight work has been free to go on. */
  get clock(): number {
    return Math.max(0, this.machine.eventLoop.now - (this.machine.run?.scenario.workEndsAt ?? 0));
  }

  start(intake: Intake, site: Site | undefined): Job {
    const home = (site ?? intake.site).node.getSourceFile();
    return { intake, born: nextSerial(), calls: 0, repeats: new Map(), home };
  }

  /** Takes the next step of in-flight work, or of start-up, as soon as the scenario lets it. */
  soon(run: () => void): void {
    const { context, eventLoop } = this.machine;
    if (context.notes.phase === 'work') eventLoop.schedule({ context, run, due: this.clock + 0.01 });
    else eventLoop.enqueue(context, run);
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
