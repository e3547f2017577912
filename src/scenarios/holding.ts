/** Sends the signal while a piece of work is held at one of its waits. */

import type { Scheduled } from '../interpreter/event-loop.js';
import type { Machine } from '../interpreter/machine.js';
import { Choices } from '../shutdown/choices.js';
import { LIMITS } from '../shutdown/limits.js';
import type { Run, Scenario } from '../shutdown/run.js';
import { delayOf, TimerHandle } from '../shutdown/timers.js';
import { HELD_WORK_MS } from '../shutdown/work/jobs.js';
import { Piece, type Course, type WorkWait } from '../shutdown/work/piece.js';
import type { Event, Intake, Timeline, Wait } from '../timeline/timeline.js';
import { BRIEF_MS } from '../timeline/bounds.js';
import { heldUpIn, isOwnPuller, SAME_MS, type HeldWork, type Pause } from '../timeline/work.js';
import type { Stop } from './following.js';
import { play } from './play.js';
import { type Site, keyOf, labelOf, nodesOf } from '../source/site.js';
import { contains } from '../source/syntax.js';
import { noteThrowAtFlag } from '../shutdown/work/resources.js';
import { isHousekeepingCall } from './housekeeping.js';

/** How long after the shutdown has got as far as it can the held wait ends. */
const LATE_MS = 3 * HELD_WORK_MS;

export function isHarm(event: Event): boolean {
  return event.kind === 'robbed' || ('unfinished' in event && !!event.unfinished);
}

/** A flag of the project's own closes a resource only if the work that sees it then fails, or leaves out a call. */
function withRealRobberies(late: Timeline, isHarmed: boolean): Timeline {
  const isReal = (event: Event): boolean => event.kind !== 'robbed' || !event.resource.isProjects || isHarmed;
  return late.events.every(isReal) ? late : { ...late, events: late.events.filter(isReal) };
}

/**
 * A run that releases the work only after the waits that merely use up time, as one for a sleeping loop does, if that harms it.
 * Such a wait ends at the same moment whether or not the work is stuck, which one that the work's time limit ends does not.
 */
function pastPauses(heldUp: readonly Wait[], releasedAfter: (at: number) => Timeline): Timeline | undefined {
  const ended = heldUp.filter(({ end }) => end?.how === 'finished' && !end.cause);
  const { waits = [] } = ended[0] ? releasedAfter(ended[0].begin.at) : {};
  const isAlike = (wait: Wait, { key, end }: Wait): boolean =>
    key === wait.key && Math.abs((end?.at ?? Infinity) - (wait.end?.at ?? 0)) <= SAME_MS;
  const pause = ended.findLast((wait) => waits.some((other) => isAlike(wait, other)));
  const late = pause?.end && releasedAfter(pause.end.at);
  return late?.events.some(isHarm) ? late : undefined;
}

/** A call that the piece makes when no signal comes, and has not made. */
function missingCall({ calls }: Piece, course: Course): Site | undefined {
  const made = calls.map(({ site }) => keyOf(site, 2));
  // A helper makes many calls from one place, so each that was made accounts for only one.
  const isMade = ({ site }: WorkWait): boolean => {
    const index = made.indexOf(keyOf(site, 2));
    return index >= 0 && made.splice(index, 1).length > 0;
  };
  return course.calls.find((call) => !isMade(call) && !isHousekeepingCall(call))?.site;
}

/** A drain that runs only under a switch has been checked with the switch on, which production may not have. */
function noteSwitchedDrain(machine: Machine): void {
  const { switchedOn, waits } = machine.run as Run;
  const drains = [...waits.keys()].filter(({ kind, end }) => kind === 'drain' && end?.how !== 'finished');
  for (const [arm, test] of switchedOn)
    if (drains.some(({ begin }) => [...nodesOf(begin.site)].some((node) => contains(arm, node))))
      machine.gap(test, `The process drains only if \`${labelOf(test)}\`, and no deployment is seen to set that.`);
}

export function hold(machine: Machine, piece: Piece, { task, site, course }: Stop, base: Scenario): HeldWork {
  const scenario = { ...base, held: task };
  const stuck = play(machine, { ...scenario, workEndsAt: task ? Infinity : 0 }, () => noteSwitchedDrain(machine));
  let isHarmed = false;
  let skipped: Site | undefined;
  const compare = (): void => {
    const missing = piece.intake.kind === 'server' && !piece.isRefused ? missingCall(piece, course) : undefined;
    if (piece.hasThrown && !course.hasThrown) noteThrowAtFlag(machine);
    isHarmed = (piece.hasThrown && !course.hasThrown) || missing !== undefined;
    // The shutdown may have sent the same thing by a call of its own.
    skipped = piece.calls.length < course.calls.length && !piece.unfinished ? missing : undefined;
  };
  const releasedAfter = (at: number, keepsDelays = true): Timeline =>
    play(
      machine,
      { ...scenario, keepsDelays, workEndsAt: task ? at + LATE_MS : 0, probesAtEnd: isOwnPuller(piece.intake) },
      compare,
    );
  const heldUp = heldUpIn(stuck);
  // If it ended any earlier, a pause for the load balancer would let all of the work finish.
  const late = (task && pastPauses(heldUp, releasedAfter)) ?? releasedAfter(heldUp[0]?.begin.at ?? 0, false);
  return {
    at: site,
    isCall: task?.wait?.kind === 'call',
    stuck,
    late: withRealRobberies(late, isHarmed),
    skipped,
    isPartlyUnseen: piece.isPartlyUnseen,
  };
}

/** For each close or flush that only real work leads to, such as of a buffer that it fills, a run in which that never ends. */
export function stickNewWaits(
  machine: Machine,
  { late }: HeldWork,
  { task }: Stop,
  base: Scenario,
  known: Map<string, Timeline | undefined>,
): void {
  for (const { key, kind, isAtExit } of late.waits) {
    if (kind === 'drain' || isAtExit || known.has(key) || known.size >= LIMITS.stuckWaits) continue;
    known.set(key, play(machine, { ...base, held: task, workEndsAt: LATE_MS, durations: new Map([[key, Infinity]]) }));
  }
}

/** Sends the signal to an idle process, if a piece of work was seen to end a wait of the project's own. That wait may then never end. */
export function idleWaitOf(
  machine: Machine,
  intake: Intake,
  held: readonly HeldWork[],
  base: Scenario,
): Wait | undefined {
  const endedByWork = held
    .filter(({ late, isPartlyUnseen }) => !late.forced && !isPartlyUnseen)
    .flatMap(({ stuck, late }) =>
      heldUpIn(stuck).filter(({ key, by }) => by !== 'library' && late.waits.some((one) => one.key === key && one.end)),
    );
  if (intake.kind === 'loop' || endedByWork.length === 0) return undefined;
  const nothing = new Piece(machine, intake, new Choices());
  let idle: Timeline | undefined;
  machine.jobs.follow(nothing, () => (idle = play(machine, { ...base, workEndsAt: 0 })));
  const { forced, timers = [], waits = [] } = idle ?? {};
  if (!forced?.end || forced.isUncertain || !endedByWork.some(({ key }) => key === forced.key)) return undefined;
  // With nothing to hold it and no step left, Node just ends.
  const { order } = forced.end;
  const isHeld = timers.some(
    ({ holdsProcess, fired, cleared }) => holdsProcess && ((fired ?? cleared)?.order ?? Infinity) > order,
  );
  return isHeld || waits.some(({ begin }) => begin.order > order) ? forced : undefined;
}

/** Sends the signal as a long sleep begins, and lets that sleep take its time unless the shutdown wakes it. */
export function sitOut(machine: Machine, task: Scheduled, base: Scenario): Pause[] {
  const { owner, wait } = task;
  const delayMs = owner instanceof TimerHandle && owner.isHolding ? delayOf(owner.request.delay) : undefined;
  if (!wait || delayMs === undefined || delayMs <= BRIEF_MS) return [];
  return [{ site: wait.site, delayMs, timeline: play(machine, { ...base, held: task, workEndsAt: delayMs }) }];
}
