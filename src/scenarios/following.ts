/** Follows a piece of work to its end, and then goes back over it, stopping at each of its waits. */

import { suggests } from '../guesses/suggests.js';
import type { Scheduled } from '../interpreter/event-loop.js';
import type { Machine } from '../interpreter/machine.js';
import { Choices } from '../shutdown/choices.js';
import { LIMITS } from '../shutdown/limits.js';
import { tryOut } from '../shutdown/work/deliveries.js';
import { Piece, type Course, type WorkWait } from '../shutdown/work/piece.js';
import { nudge, stepOf, type Source } from '../shutdown/work/sources.js';
import { ts, type TS } from '../source/compiler.js';
import { keyOf, nodesOf, type Site } from '../source/site.js';
import { declaredName, isFunction } from '../source/syntax.js';
import type { Intake } from '../timeline/timeline.js';
import { isOwnPuller } from '../timeline/work.js';
import { sendsWork } from './housekeeping.js';

/** Steps of one piece, after which it is taken to have shown all that it does. */
export const MAX_STEPS = 80;
/** Steps that all other work is given to come to rest. */
const MAX_OTHER_STEPS = 400;

/** A point at which the piece can be held. With no task, it rests in a queue. */
export interface Stop {
  readonly task: Scheduled | undefined;
  readonly site: Site | undefined;
  readonly course: Course;
}

export function take(machine: Machine, piece: Piece | undefined, task: Scheduled): void {
  machine.eventLoop.cancel((other) => other === task);
  if (piece?.owns(task.context)) stepOf(machine, piece, task.context, task.run);
  else tryOut(machine, task.context, task.run);
}

/** Lets all work but the piece's own finish, and each loop come to rest. */
export function finishOtherWork(machine: Machine): void {
  const { eventLoop, jobs } = machine;
  const isOthers = ({ context, intake }: Scheduled): boolean =>
    context.notes.phase === 'work' && !intake && !jobs.piece?.owns(context);
  for (let count = 0; count < MAX_OTHER_STEPS; count++) {
    const task = eventLoop.scheduled
      .filter(isOthers)
      .reduce<Scheduled | undefined>((first, one) => (first && first.due <= one.due ? first : one), undefined);
    if (!task) return;
    take(machine, jobs.piece, task);
  }
  eventLoop.cancel(isOthers);
}

function isTimer({ kind }: WorkWait): boolean {
  return kind === 'timer' || kind === 'sleep';
}

/** Whether a timer is a sleep between two turns of a loop, or one that is named as a sleep. */
function isPause({ site }: WorkWait, { kind, site: start }: Intake): boolean {
  const outside = new Set(nodesOf(start));
  const isNamed = (outer: TS.Node): boolean => isFunction(outer) && declaredName(outer) !== undefined;
  const own = ts.findAncestor(start.node, isNamed);
  const owners = [...nodesOf(site)]
    .filter((node) => !outside.has(node))
    .flatMap((node) => ts.findAncestor(node, isNamed) ?? [])
    .filter((owner) => owner !== own);
  const outermost = owners.at(-1);
  return outermost ? suggests('sleepHelper', declaredName(outermost) ?? '') : kind === 'loop';
}

/** Whether a timer stands for work, if the piece makes no outside call. */
function mayBeWork(wait: WorkWait, { intake, isInHand }: Piece): boolean {
  return isInHand || (isOwnPuller(intake) ? !isPause(wait, intake) : wait.isAwaited === true);
}

/** Gives the process's own loops and timers a turn, in case one picks up what the piece has queued. */
function offerQueued(machine: Machine, piece: Piece): void {
  const others = [...machine.intakes.states.keys()].filter((intake) => intake !== piece.intake);
  for (const intake of others.slice(0, LIMITS.handlers)) if (piece.waiting.length > 0) nudge(machine, intake);
  finishOtherWork(machine);
}

/** Learns which of the marks that a finished piece has left stand for work, from two turns of each timer and loop. */
function tryMarks(machine: Machine, piece: Piece): void {
  const { marks } = piece;
  // Work that has sent all it had leaves a flag or a time only to wake a job.
  if (!marks.areLeft || (piece.calls.some(sendsWork) && piece.waiting.length === 0 && !piece.hasStoredUnknown)) return;
  const mark = machine.journal.mark();
  marks.beginTrial();
  const mayRead = (intake: Intake): boolean => {
    const read = machine.jobs.interactions.readOnTrial.get(intake);
    return isOwnPuller(intake) && intake !== piece.intake && (!read || marks.areAmong(read));
  };
  const takeTurn = (): WorkWait[] => {
    const earlier = marks.calls;
    for (const intake of [...machine.intakes.states.keys()].filter(mayRead).slice(0, LIMITS.handlers))
      nudge(machine, intake);
    for (let step = 0; step < MAX_STEPS; step++) {
      finishOtherWork(machine);
      if (!piece.next) break;
      take(machine, piece, piece.next);
    }
    return marks.calls.filter((call) => sendsWork(call) && !earlier.includes(call));
  };
  const sent = takeTurn();
  const again = sent.length > 0 ? takeTurn() : [];
  marks.endTrial(sent, ({ site }) => again.some((call) => keyOf(call.site, 3) === keyOf(site, 3)));
  machine.journal.undoTo(mark);
}

/** Calls `visit` at each stop and `rest` at each pause, last first, with the machine as it was there. */
export function follow(
  machine: Machine,
  piece: Piece,
  visit: (stop: Stop) => void,
  rest: (task: Scheduled) => void,
): Course {
  const { journal } = machine;
  const background: Site[] = [];
  /** The timers that were set beside a wait that ended first, as a time limit is. */
  const outlived = new Set<unknown>();
  let hasWork = false;

  function courseSoFar(): Course {
    const { calls, resources, hasThrown, hasStoredUnknown } = piece;
    piece.noteConsumed();
    return { calls, resources, hasThrown, hasStoredUnknown, background, hasWork: hasWork || calls.length > 0 };
  }

  function fromQueue(step: number): Course {
    let course = courseSoFar();
    if (piece.waiting.length > 0) {
      const mark = journal.mark();
      offerQueued(machine, piece);
      course = piece.next ? from(step + 1) : courseSoFar();
      journal.undoTo(mark);
    }
    const consumed = piece.waiting.find((one) => piece.isConsumed(one));
    if (!consumed) tryMarks(machine, piece);
    const site = consumed?.site ?? piece.marks.unsent;
    if (site) visit({ task: undefined, site, course });
    return course;
  }

  /** Notes a wait that the piece is about to pass. Returns whether it is a timer that may stand for work. */
  function noteWait(task: Scheduled, wait: WorkWait): boolean {
    const isCandidate = isTimer(wait) && !outlived.has(task.owner) && mayBeWork(wait, piece);
    hasWork ||= isCandidate;
    for (const other of piece.tasks) if (other !== task && other.owner) outlived.add(other.owner);
    if (!piece.isInHand && (isCandidate || wait.kind === 'call')) background.push(wait.site);
    return isCandidate;
  }

  /** A timer that leads to an outside call, as one that gathers a batch does, holds work back. */
  function holdsBack(wait: WorkWait, course: Course): boolean {
    const { calls, intake } = piece;
    return isTimer(wait) && course.calls.length > calls.length && (calls.length > 0 || !isOwnPuller(intake));
  }

  function from(step: number): Course {
    finishOtherWork(machine);
    const task = piece.next;
    if (step >= MAX_STEPS) return courseSoFar();
    if (!task) return fromQueue(step);
    const { wait } = task;
    const isCandidate = wait !== undefined && noteWait(task, wait);
    const mark = journal.mark();
    take(machine, piece, task);
    const course = from(step + 1);
    journal.undoTo(mark);
    if (!wait) return course;
    if (holdsBack(wait, course) || (isCandidate && (piece.isInHand || course.calls.length === 0)))
      piece.noteWorkTimer(wait, course.calls[piece.calls.length]);
    if (wait.kind === 'response' ? piece.isInHand : piece.isWork(wait))
      visit({ task, site: wait.kind === 'response' ? undefined : wait.site, course });
    if (wait.isAwaited && isPause(wait, piece.intake)) rest(task);
    return course;
  }
  return from(0);
}

/**
 * While a batch is being sent, lets a second request or message go as far as it can.
 * Calls `visit` if that leaves something in the queue, and then undoes it.
 */
export function crowd(
  machine: Machine,
  piece: Piece,
  held: Scheduled,
  begin: Source['begin'],
  visit: () => void,
): void {
  const mark = machine.journal.mark();
  piece.expectJob();
  begin(piece);
  for (let step = 0; step < MAX_STEPS && piece.isInHand; step++) {
    finishOtherWork(machine);
    const task = piece.nextBut(new Set([held]));
    if (task) take(machine, piece, task);
  }
  if (!piece.isInHand && piece.waiting.length > 0 && piece.tasks.includes(held)) visit();
  machine.journal.undoTo(mark);
}

/** The sleep that a loop has gone on to, after a turn that let its work go. */
export function pauseBeside({ intake, tasks }: Piece): Scheduled | undefined {
  return intake.kind === 'loop' ? tasks.find(({ wait }) => wait?.isAwaited && isPause(wait, intake)) : undefined;
}

/**
 * While a piece is held, lets a later one run from its beginning to its end, which shows a flag, counter or promise that
 * stands for only one of them. Calls `visit` when it has caught up and when it has ended, and then undoes it.
 */
export function overtake(
  machine: Machine,
  held: Piece,
  { site }: Stop,
  begin: Source['begin'],
  visit: () => void,
): void {
  const mark = machine.journal.mark();
  const later = new Piece(machine, held.intake, new Choices(held.choices.path));
  const pause = pauseBeside(held);
  const goOnUntil = (isThere: (task: Scheduled) => boolean): void => {
    for (let step = 0; step < MAX_STEPS && later.next && !isThere(later.next); step++) take(machine, later, later.next);
  };
  machine.jobs.interpose(later, () => {
    if (pause) take(machine, undefined, pause);
    begin(later);
    goOnUntil(({ wait }) => wait?.site.node === site?.node);
  });
  if (later.next) visit();
  machine.jobs.interpose(later, () => goOnUntil(() => false));
  if (!later.next && !later.isInHand && later.waiting.length === 0) visit();
  machine.journal.undoTo(mark);
}

/** Takes the process's other loops as far as their idle sleeps, where they spend most of their time. Then undoes it. */
export function withLoopsAsleep(machine: Machine, piece: Piece, visit: () => void): void {
  const { journal, jobs, eventLoop } = machine;
  const mark = journal.mark();
  const loops = jobs.restingLoops.map(({ intake }) => intake).filter((intake) => intake !== piece.intake);
  const tasksOfLoops = (): Scheduled[] =>
    eventLoop.scheduled.filter(
      ({ context }) => !piece.owns(context) && loops.some((loop) => loop === context.notes.job?.intake),
    );
  for (const loop of loops) nudge(machine, loop);
  for (let step = 0; step < MAX_STEPS; step++) {
    const task = tasksOfLoops().find(({ wait }) => wait?.kind !== 'sleep');
    if (!task) break;
    take(machine, piece, task);
  }
  if (tasksOfLoops().length > 0) visit();
  journal.undoTo(mark);
}
