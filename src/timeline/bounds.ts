/** What ends a wait that is stuck, and what the code does then. */
import { memoise } from '../source/memoise.js';
import { drainsOf, eventsOf, exitOf, listenerOf, type Shutdown } from './shutdown.js';
import type { Event, EventOf, Firing, Moment, Runs, Timeline, Wait } from './timeline.js';
import { heldUpIn, heldWorkOf, type Account } from './work.js';

/** A wait, in a run in which what it waits for never finishes. */
export interface Trial {
  readonly timeline: Timeline;
  readonly wait: Wait;
}

/** A budget of the project's that ran out in a trial. */
export interface Deadline extends Trial {
  readonly firing: Firing;
  /** What the listener did from then on. */
  readonly branch: readonly Event[];
}

/** A pause shorter than this gives work no real time to finish. */
export const BRIEF_MS = 1000;

/** Node sets a longer delay to 1 ms. */
export const MAX_DELAY_MS = 2 ** 31 - 1;

const keyedTrials = memoise((timelines: ReadonlyMap<string, Timeline>): readonly Trial[] =>
  [...timelines].flatMap(([key, timeline]) =>
    timeline.waits.filter((wait) => wait.key === key).map((wait) => ({ timeline, wait })),
  ),
);

/** Whether a loop ends however its jobs are stuck, as they have time limits of their own. */
function endsInTime({ site }: Moment, { accounts }: Runs): boolean {
  const loops = accounts.filter(({ intake }) => intake.site.node === site.node);
  const ends = ({ intake, held }: Account): boolean =>
    intake.isWorkSeen === true &&
    held.length > 0 &&
    held.every(({ stuck }) => eventsOf(stuck, 'stop').some((stop) => stop.intake === intake));
  return loops.length > 0 && loops.every(ends);
}

/** Whether followed work says all there is to say of a drain, so that the run with made-up work is not needed. */
function isExplained({ by, kind, begin }: Wait, runs: Runs): boolean {
  if (kind !== 'drain' || by === 'library' || by === 'unknown' || !runs.sawStartup) return false;
  const held = heldWorkOf(runs);
  // A loop that only sleeps between its turns ends within one of them.
  if (by === 'woken')
    return runs.idleLoops.some(({ site }) => site.node === begin.site.node) || endsInTime(begin, runs);
  const isHeldUp = held.some(({ stuck }) => heldUpIn(stuck).some((wait) => wait.begin.site.node === begin.site.node));
  return isHeldUp && runs.accounts.every(({ intake }) => intake.isWorkSeen);
}

/** Every wait of the process, drains first, each in a run that sticks it: with work that was followed, where there is some. */
export const trialsOf = memoise((runs: Runs): readonly Trial[] => {
  const { stuckWork, stuckJobs, stuck, stuckAlone } = runs;
  const drainsIn = (timeline: Timeline | undefined): Trial[] =>
    timeline ? drainsOf(timeline).map((wait) => ({ timeline, wait })) : [];
  const madeUp = [...drainsIn(stuckWork), ...keyedTrials(stuck), ...drainsIn(stuckJobs), ...keyedTrials(stuckAlone)];
  const followed = heldWorkOf(runs)
    .flatMap((held) => trialsIn(held.stuck))
    .filter(({ wait }) => wait.kind === 'drain');
  const byKey = new Map<string, Trial>();
  for (const trial of madeUp) if (!byKey.has(trial.wait.key)) byKey.set(trial.wait.key, trial);
  const isReplaced = new Set(
    [...byKey.values()].filter(({ wait }) => isExplained(wait, runs) || wait.end?.how === 'finished'),
  );
  // A run that made-up work has brought to a stand says nothing true of the waits beside it.
  const stalled = new Set([...isReplaced].flatMap(({ timeline, wait }) => (wait.end ? [] : timeline)));
  for (const trial of followed) {
    const known = byKey.get(trial.wait.key);
    if (!known || isReplaced.has(known) || stalled.has(known.timeline) || (isUnbounded(trial) && !isUnbounded(known)))
      byKey.set(trial.wait.key, trial);
  }
  return [...byKey.values()].filter(
    (trial) => !isReplaced.has(trial) && trial.timeline.isComplete && (!trial.wait.end || trial.wait.end.how === 'cut'),
  );
});

/** The timer that had to fire, after `since`, for something to happen. Of several in a row, the first. */
export function timerBehind(moment: Moment, since: Moment): Firing | undefined {
  let firing = moment.cause;
  if (!firing || firing.order < since.order) return undefined;
  for (
    let earlier = firing.timer.armed.cause;
    earlier && earlier.order > since.order && !firing.timer.polls;
    earlier = firing.timer.armed.cause
  )
    firing = earlier;
  return firing;
}

/** Whether something happens without the wait having been given any real time. */
export function isPrompt(moment: Moment, since: Moment): boolean {
  const firing = timerBehind(moment, since);
  return !firing || (moment.at - since.at < BRIEF_MS && firing.timer.isSleep && !firing.timer.polls);
}

/** Whether another listener's exit bounds a stuck wait. */
function isEndedBy(exit: EventOf<'exit'>, { timeline: { waits }, wait }: Trial): boolean {
  const theirs = waits.filter((other) => other !== wait && other.begin.listener === exit.listener);
  // A listener that passed through the same wait would have been stuck in it too.
  const isSame = ({ begin, end, intake }: Wait): boolean =>
    end?.how === 'finished' &&
    (begin.site.node === wait.begin.site.node || (intake !== undefined && intake === wait.intake));
  if (exit.by === 'empty-loop' || theirs.some(isSame)) return false;
  if (!isPrompt(exit, wait.begin)) return true;
  // A prompt exit over a drain is a fault of its own, and must not hide this one.
  return wait.kind !== 'drain' && exit.handler !== wait.begin.handler && theirs.some(({ kind }) => kind === 'drain');
}

/** When the path gave up on a stuck wait, cut it or ended the process. Undefined if it never does. */
export function boundOf({ timeline, wait }: Trial): Moment | undefined {
  const { begin, left, end, rejoined } = wait;
  const wentOn = left && !rejoined && timerBehind(left, begin) ? left : undefined;
  const othersExit = eventsOf(timeline, 'exit').find((exit) => isEndedBy(exit, { timeline, wait }));
  const moments = [wentOn, end, exitOf(timeline, begin.listener) ?? othersExit];
  return moments.filter((moment) => moment !== undefined).sort((first, second) => first.order - second.order)[0];
}

/** Whether anything is held up by the wait: the path itself or, for a drain, the event loop. */
function holdsUp(wait: Wait): boolean {
  return wait.kind === 'drain' && (wait.by === 'library' || wait.by === 'unknown')
    ? true
    : wait.isAwaited && (!wait.left || wait.rejoined !== undefined);
}

export function isUnbounded(trial: Trial): boolean {
  return !boundOf(trial) && holdsUp(trial.wait) && !trial.wait.isUncertain && !trial.wait.isAtExit;
}

function deadlineOf(trial: Trial, { clean }: Runs): Deadline | undefined {
  const { timeline, wait } = trial;
  const bound = boundOf(trial);
  const firing = bound && timerBehind(bound, wait.begin);
  if (!firing || firing.timer.byLibrary) return undefined;
  // A timer that ends a clean run too, or a sleep, may be a mere pause before the exit.
  const isSame = (exit: Event): boolean => exit.site.node === bound.site.node && Math.abs(exit.at - bound.at) < 50;
  const cleanExit = bound === wait.left ? undefined : eventsOf(clean, 'exit').find(isSame);
  // A shutdown may have hundreds of deadlines, and most are never asked for their branch.
  const deadline = {
    timeline,
    wait,
    firing,
    get branch(): readonly Event[] {
      return timeline.events.filter(
        ({ order, listener }) => order > firing.order && listener === firing.timer.armed.listener,
      );
    },
  };
  const looksForced =
    cleanExit !== undefined &&
    cleanExit.status !== 0 &&
    firing.timer.delayMs >= BRIEF_MS &&
    deadline.branch.some(({ kind }) => kind === 'log');
  if (cleanExit && (firing.timer.isSleep || ((!wait.isAwaited || wait.kind !== 'drain') && !looksForced)))
    return undefined;
  return deadline;
}

/** The same wait, in a run in which no later one keeps the path from its end. */
function followedToEnd(trial: Trial, { stuckAlone }: Runs): Trial {
  const isFollowed = ({ timeline, wait }: Trial): boolean =>
    wait.key === trial.wait.key && wait.left !== undefined && timeline.isComplete;
  return keyedTrials(stuckAlone).find(isFollowed) ?? trial;
}

/** A handler's deadlines. Where it drains, those that bound a drain count or, failing them, its watchdogs. */
export function deadlinesOf({ handler, runs }: Shutdown): Deadline[] {
  const all = trialsOf(runs)
    .flatMap((trial) => deadlineOf(followedToEnd(trial, runs), runs) ?? [])
    .filter(({ firing }) => firing.timer.armed.handler === handler);
  const ofDrains = all.filter(({ wait }) => wait.kind === 'drain');
  if (ofDrains.length > 0) return ofDrains;
  const isWatchdog = ({ branch, firing }: Deadline): boolean =>
    branch.some(({ kind, tick }) => kind === 'exit' && tick === firing.tick) && !firing.timer.isSleep;
  return drainsOf(runs.stuckWork, handler).length > 0 ? all.filter(isWatchdog) : all;
}

/** The status with which a handler's run ends. Undefined if that is unknown, or for a library to say. */
export function statusOf(
  timeline: Timeline,
  { handler }: Shutdown,
  listener = listenerOf(timeline, handler),
): number | undefined {
  const exit = exitOf(timeline, listener) ?? eventsOf(timeline, 'exit')[0];
  if (exit) return exit.by === 'library' ? undefined : exit.status;
  const isBlocked = trialsIn(timeline).some((trial) => trial.wait.begin.listener === listener && isUnbounded(trial));
  return handler.library !== undefined || isBlocked ? undefined : timeline.exitCode;
}

/** The waits that a run leaves unfinished. */
export function trialsIn(timeline: Timeline): Trial[] {
  return timeline.waits.filter(({ end }) => !end || end.how === 'cut').map((wait) => ({ timeline, wait }));
}
