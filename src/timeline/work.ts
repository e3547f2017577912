/** What became of each intake's work when the signal came in the middle of it. */

import type { Site } from '../source/site.js';
import type { Intake, Runs, Timeline, Wait } from './timeline.js';

/** A piece of work that was held at one of its waits, and the two runs that followed. */
export interface HeldWork {
  /** The wait. Undefined for a stand-in, which only the intake's library holds. */
  readonly at: Site | undefined;
  /** It is an outside call, which can really last for ever, and holds the process while it does. */
  readonly isCall: boolean;
  /** The wait never ends, unless the work itself has set a limit on it. */
  readonly stuck: Timeline;
  /** The wait ends soon after the shutdown has got as far as it can without it. */
  readonly late: Timeline;
  /** A call that a request leaves out in the `late` run, though it is not turned away. */
  readonly skipped: Site | undefined;
  /** A later piece of the same intake's work has come and gone meanwhile. */
  readonly isOvertaken?: boolean;
  /** It stands for many pieces that came at once, or one of its calls has failed. */
  readonly arisesIn?: 'backlog' | 'retry';
  /** Some of the code that the work runs could not be followed. */
  readonly isPartlyUnseen: boolean;
}

/** A loop's sleep between two turns, and the run in which the signal comes just as it begins. */
export interface Pause {
  readonly site: Site;
  readonly delayMs: number;
  readonly timeline: Timeline;
}

/** What was tried of one intake's work. */
export interface Account {
  readonly intake: Intake;
  readonly held: readonly HeldWork[];
  /** A wait that only the end of this work is seen to end, and that the shutdown begins even when there is none. */
  readonly idleWait: Wait | undefined;
  /** The guess from a name that would make it no intake at all. */
  readonly setAsideAs: 'housekeeping' | 'probe' | undefined;
}

/** Work that the end of the process, or of its connection, came too soon for. */
export interface Unfinished {
  /** Where it waited, or was put in a queue. */
  readonly at: Site | undefined;
  /** No library held it: it had been answered or acknowledged, or was the project's own from the start. */
  readonly isBackground: boolean;
}

/** Whether an intake is a loop or timer of the project's own, which no library stands behind. */
export function isOwnPuller({ kind }: Intake): boolean {
  return kind === 'loop' || kind === 'timer';
}

/** Whether an intake starts jobs by the clock or by asking, and is handed none. */
export function startsOwnJobs(intake: Intake): boolean {
  return isOwnPuller(intake) || intake.isScheduler === true;
}

/** The work that was held, of the intakes that count. */
export function heldWorkOf({ accounts }: Runs): HeldWork[] {
  return accounts.flatMap(({ held, setAsideAs }) => (setAsideAs ? [] : held));
}

/** Two moments that are closer than this are the same, whatever the work did in between. */
export const SAME_MS = 25;

/** The waits that last longer than they would if nothing held them up. */
export function heldUpIn({ waits, events }: Timeline): Wait[] {
  const exit = events.find(({ kind }) => kind === 'exit');
  return waits.filter(({ begin, end, left }) => ((left ?? end ?? exit)?.at ?? Infinity) > begin.at + SAME_MS);
}
