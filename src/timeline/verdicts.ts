/** For each intake: is it stopped, is its work drained, and is that wait bounded? */

import { mayStopIntake } from '../guesses/calls.js';
import { GUESSES } from '../guesses/table.js';
import { ts } from '../source/compiler.js';
import { memoise } from '../source/memoise.js';
import { nodesOf, type Site } from '../source/site.js';
import { contains, lastName } from '../source/syntax.js';
import { BRIEF_MS, isPrompt, isUnbounded, trialsIn } from './bounds.js';
import { drainsOf, eventsOf } from './shutdown.js';
import type { Event, EventOf, Intake, Runs, Timeline, Wait } from './timeline.js';
import { heldUpIn, isOwnPuller, SAME_MS, type Account, type HeldWork, type Unfinished } from './work.js';

export type Answer = 'yes' | 'no' | 'unknown';

/** Work that does not get to finish. */
export interface Loss {
  readonly intake: Intake;
  readonly held: HeldWork;
  readonly timeline: Timeline;
  /** The exit, or the call that cuts or cancels it. */
  readonly event: Event;
  readonly unfinished: Unfinished;
}

/** What keeps an answer open. */
export interface Doubt {
  readonly site: Site;
  /** A clause whose subject is the code at `site`. */
  readonly cause: string;
  readonly setting?: string;
}

export interface Verdict {
  readonly intake: Intake;
  readonly stopped: Answer;
  readonly drained: Answer;
  readonly bounded: Answer;
  readonly losses: readonly Loss[];
  /** A run in which stuck work holds the process for ever. */
  readonly endless: HeldWork | undefined;
  readonly doubts: readonly (Doubt & { readonly question: 'stopped' | 'drained' })[];
}

/** The first exit, which is the end of every listener. */
export function endOf(timeline: Timeline): EventOf<'exit'> | undefined {
  return eventsOf(timeline, 'exit')[0];
}

/** Whether the path has come to its end, and yet the process lives on until a timer ends it. */
export function lastsUntilWatchdog(clean: Timeline): boolean {
  const exit = endOf(clean);
  const timer = exit?.by === 'project' ? exit.cause?.timer : undefined;
  return timer !== undefined && !timer.isSleep && timer.delayMs >= BRIEF_MS && clean.waits.every(({ end }) => end);
}

/** Whether the exit comes when a fixed time is up, however long the work takes. A drain that has a second or more is bounded by it. */
function isFixedPause({ stuck, late }: HeldWork): boolean {
  const [ifStuck, ifLate] = [endOf(stuck), endOf(late)];
  if (!ifStuck || !ifLate?.cause || ifLate.by === 'empty-loop' || Math.abs(ifStuck.at - ifLate.at) > SAME_MS)
    return false;
  const isBound = heldUpIn(stuck).some(
    (wait) => wait.kind === 'drain' && (wait.isAwaited || ifStuck.at - wait.begin.at >= BRIEF_MS),
  );
  return !isBound && (ifLate.cause.timer.isSleep || ifLate.status === 0);
}

/** Whether the path exits with no timer of its own behind that, and sooner than any time limit of the work's would allow. */
function leavesAtOnce(timeline: Timeline): boolean {
  const exit = endOf(timeline);
  return exit !== undefined && exit.by !== 'empty-loop' && !exit.cause && exit.at < BRIEF_MS;
}

/** Whether something is done because the time for a drain has run out. */
function isAtDeadline(event: Event, timeline: Timeline): boolean {
  return drainsOf(timeline).some(
    ({ isAwaited, begin, end, left }) =>
      isAwaited &&
      (!end || end.order > event.order || end.how === 'cut') &&
      begin.order < event.order &&
      !isPrompt(left ?? event, begin),
  );
}

/** What the shutdown has set makes a request leave out the rest of its work. A close that does so has a rule of its own. */
function skipIn(intake: Intake, held: HeldWork): Loss | undefined {
  const { late: timeline, skipped: at } = held;
  const event = eventsOf(timeline, 'enter').find(({ handler }) => handler);
  const isRobbed = eventsOf(timeline, 'robbed').length > 0;
  return at && event && !isRobbed
    ? { intake, held, timeline, event, unfinished: { at, isBackground: false } }
    : undefined;
}

function lossOf(intake: Intake, held: HeldWork): Loss | undefined {
  return (
    lossIn(held.late, intake, held) ??
    (isFixedPause(held) || leavesAtOnce(held.stuck) ? lossIn(held.stuck, intake, held) : undefined) ??
    skipIn(intake, held)
  );
}

function lossIn(timeline: Timeline, intake: Intake, held: HeldWork): Loss | undefined {
  const exit = endOf(timeline);
  for (const event of timeline.events) {
    const unfinished = 'unfinished' in event && event.order <= (exit?.order ?? Infinity) && event.unfinished;
    if (!unfinished) continue;
    return (event === exit && exit.by === 'crash') || isAtDeadline(event, timeline)
      ? undefined
      : { intake, held, timeline, event, unfinished };
  }
  return undefined;
}

/** The project's own drains that only widening shows: no work that was followed holds them up. */
const unexplainedDrainsOf = memoise(({ stuckWork, accounts }: Runs): readonly Wait[] => {
  const heldUp = accounts
    .flatMap(({ held }) => held)
    .flatMap(({ stuck }) => heldUpIn(stuck).map(({ begin }) => begin.site.node));
  return drainsOf(stuckWork).filter(
    ({ by, begin, isAwaited }) => by !== 'library' && by !== 'woken' && isAwaited && !heldUp.includes(begin.site.node),
  );
});

/** Unseen code that the shutdown runs and that can reach the intake. */
function unseenCallsOf({ events }: Timeline, intake: Intake): EventOf<'unseen'>[] {
  return events
    .filter((event) => event.kind === 'unseen')
    .filter(({ isOpaque, name }) => isOpaque || (!isOwnPuller(intake) && mayStopIntake(name)));
}

function doubtAbout({ site, isOpaque }: EventOf<'unseen'>): Doubt {
  return { site, cause: (isOpaque ? GUESSES.takesPart : GUESSES.intake).gap, setting: 'intakeStops' };
}

/** A second object of the same kind is stopped, which start-up was not seen to start. */
function twinOf(timeline: Timeline, intake: Intake): Doubt | undefined {
  const stops = eventsOf(timeline, 'stop');
  const isTwin = ({ intake: other }: EventOf<'stop'>): boolean =>
    other.kind === intake.kind && !isOwnPuller(other) && (other.isAssumed ?? other.isAuxiliary === undefined);
  const twin = stops.some((stop) => stop.intake === intake) ? undefined : stops.find(isTwin);
  return (
    twin && {
      site: twin.site,
      cause: 'stops something that start-up was not seen to start, which may be the same intake',
    }
  );
}

/** Only unseen code that is waited for can drain anything. */
function doubtOfLoss({ intake, held, event, timeline: late, unfinished }: Loss, runs: Runs): Doubt | undefined {
  const hook = runs.beforeSignal?.mayDrain;
  if (hook) return { site: event.site, cause: `follows the stop hook at ${hook}, which may have waited for the work` };
  if (event.kind !== 'exit') return undefined;
  const { at } = unfinished;
  if (at && ts.isCallExpression(at.node) && lastName(at.node.expression) === 'postMessage')
    return { site: at, cause: 'hands work to a thread, whose code is not followed' };
  const { isPartlyUnseen } = held;
  const isWaitedFor = (call: Event): boolean =>
    call.order < event.order &&
    late.waits.some(
      ({ begin, end }) => begin.site.node === call.site.node && end !== undefined && end.order < event.order,
    );
  const call = unseenCallsOf(late, intake).find((one) => isWaitedFor(one) || one.site === one.listener?.registration);
  if (call) return doubtAbout(call);
  const uncertain = late.waits.find(({ isUncertain, kind, end }) => isUncertain && kind === 'drain' && !end);
  if (uncertain)
    return {
      site: uncertain.begin.site,
      cause: `is handed to code that cannot be seen${uncertain.handedTo ? ` (${uncertain.handedTo})` : ''}`,
      setting: 'boundingWrappers',
    };
  const [drain] = isPartlyUnseen ? unexplainedDrainsOf(runs) : [];
  return drain
    ? {
        site: drain.begin.site,
        cause: 'waits for something that the work, as far as it can be followed, does not touch',
      }
    : twinOf(late, intake);
}

function doubtOfRun({ at, stuck, late }: HeldWork, intake: Intake): Doubt | undefined {
  if (!stuck.isComplete || !late.isComplete)
    return { site: at ?? intake.site, cause: 'takes too many steps to be followed through the shutdown' };
  const stalled =
    late.forced ??
    drainsOf(late).find(
      ({ begin, left, end, isAwaited }) =>
        isAwaited && ((left ?? end ?? endOf(late))?.at ?? Infinity) - begin.at >= BRIEF_MS,
    );
  return stalled && { site: stalled.begin.site, cause: 'is not seen to end, though the work is not stuck' };
}

/** Unseen code that runs only once the drain is over has not stopped the intake in time. */
function doubtOfStop({ clean, sawStartup }: Runs, intake: Intake): Doubt | undefined {
  const drained = drainsOf(clean).findLast(({ end }) => end)?.end?.order ?? Infinity;
  const call = unseenCallsOf(clean, intake).find(({ order }) => order < drained);
  if (call) return doubtAbout(call);
  return sawStartup ? twinOf(clean, intake) : { site: intake.site, cause: 'was reached without the whole of start-up' };
}

function answer(isFaulty: boolean, isDoubtful: boolean): Answer {
  if (isFaulty) return 'no';
  return isDoubtful ? 'unknown' : 'yes';
}

function isEndless({ isCall, stuck, late }: HeldWork): boolean {
  const isUncertain = stuck.waits.some((wait) => wait.isUncertain && !wait.end);
  return (
    stuck.isComplete &&
    !endOf(stuck) &&
    !isUncertain &&
    (trialsIn(stuck).some(isUnbounded) || (isCall && endOf(late) !== undefined))
  );
}

/** Whether the end of a loop makes the project start it again, as a supervisor that has not heard of the shutdown does. */
function isRestarted({ kind, site }: Intake, clean: Timeline): boolean {
  const isInLoop = ({ begin }: Wait): boolean =>
    begin.cause !== undefined &&
    [...nodesOf(begin.site)].some((node) => node !== site.node && contains(site.node, node));
  return kind === 'loop' && lastsUntilWatchdog(clean) && clean.waits.some(isInLoop);
}

/** Whether an intake that is not stopped has time to take work. An exit at once leaves none, and a loss is a verdict of its own. */
function takesWorkMeanwhile({ kind }: Intake, clean: Timeline, losesWork: boolean): boolean {
  const exit = endOf(clean);
  if (!exit || exit.by === 'empty-loop') return !exit;
  return (
    (!losesWork && lastsUntilWatchdog(clean)) ||
    (kind !== 'server' && drainsOf(clean).some(({ intake }) => !intake?.isAuxiliary))
  );
}

/** What only its name makes housekeeping is never at fault. `doubt` is given if it would have been. */
function setAsideVerdict(intake: Intake, doubt: string | undefined, isLive: boolean): Verdict {
  const drained = answer(false, doubt !== undefined);
  const doubts = doubt ? [{ site: intake.site, cause: doubt, question: 'drained' as const }] : [];
  return { intake, stopped: isLive ? drained : 'yes', drained, bounded: 'yes', losses: [], endless: undefined, doubts };
}

function verdictOf({ intake, held, setAsideAs }: Account, runs: Runs): Verdict {
  const isDrainedBefore = runs.beforeSignal?.drainsRequests && intake.kind === 'server';
  const all = held
    .flatMap((one) => (one.late.isComplete && lossOf(intake, one)) || [])
    .filter(({ unfinished }) => !isDrainedBefore || unfinished.isBackground);
  const isLive =
    [runs.clean, ...held.map(({ late }) => late)].some(({ liveIntakes }) => liveIntakes.includes(intake)) ||
    isRestarted(intake, runs.clean);
  if (setAsideAs) return setAsideVerdict(intake, all.length > 0 ? GUESSES[setAsideAs].gap : undefined, isLive);
  const losses = all.filter((loss) => !doubtOfLoss(loss, runs));
  const ofDrain = [...all.map((loss) => doubtOfLoss(loss, runs)), ...held.map((one) => doubtOfRun(one, intake))].find(
    Boolean,
  );
  const goesOn = isLive && takesWorkMeanwhile(intake, runs.clean, all.length > 0);
  const ofStop = goesOn ? doubtOfStop(runs, intake) : undefined;
  const endless = held.find(isEndless);
  const isUnsure = held.some(
    ({ stuck }) => !stuck.isComplete || (!endOf(stuck) && stuck.waits.some((wait) => wait.isUncertain && !wait.end)),
  );
  return {
    intake,
    stopped: answer(goesOn && !ofStop, goesOn || intake.isFeed === true),
    drained: answer(losses.length > 0, ofDrain !== undefined),
    bounded: answer(endless !== undefined, isUnsure),
    losses,
    endless,
    doubts: [
      ...(ofDrain && losses.length === 0 && (!goesOn || ofStop) ? [{ ...ofDrain, question: 'drained' as const }] : []),
      ...(ofStop ? [{ ...ofStop, question: 'stopped' as const }] : []),
    ],
  };
}

export const verdictsOf = memoise((runs: Runs): readonly Verdict[] =>
  runs.accounts.map((account) => verdictOf(account, runs)),
);
