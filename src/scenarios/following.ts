/** Follows a piece of work to its end, and then goes back over it, stopping at each of its waits. */

import { suggests } from '../guesses/suggests.js';
import type { Scheduled } from '../interpreter/event-loop.js';
import type { Machine } from '../interpreter/machine.js';
import { LIMITS } from '../shutdown/limits.js';
import { tryOut } from '../shutdown/work/deliveries.js';
import type { Piece, WorkWait } from '../shutdown/work/piece.js';
import { nudge, stepOf, type Source } from '../shutdown/work/sources.js';
import { ts, type TS } from '../source/compiler.js';
import { nodesOf, type Site } from '../source/site.js';
import { declaredName, isFunction } from '../source/syntax.js';
import type { Intake, Resource } from '../timeline/timeline.js';
import { isOwnPuller } from '../timeline/work.js';

/** Steps of one piece, after which it is taken to have shown all that it does. */
export const MAX_STEPS = 80;
/** Steps that all other work is given to come to rest. */
const MAX_OTHER_STEPS = 400;

/** What a piece does from beginning to end, when no signal comes. */
export interface Course {
  readonly calls: readonly WorkWait[];
  /** Whether any of its waits is work, and not a mere pause. */
  readonly hasWork: boolean;
  readonly resources: readonly Resource[];
  readonly hasThrown: boolean;
  readonly hasStoredUnknown: boolean;
  /** The waits that came once its library had let go of it. */
  readonly background: readonly Site[];
}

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
    const [queued] = piece.waiting;
    if (!queued) return courseSoFar();
    const mark = journal.mark();
    offerQueued(machine, piece);
    const course = piece.next ? from(step + 1) : courseSoFar();
    journal.undoTo(mark);
    const consumed = piece.waiting.find((one) => piece.isConsumed(one));
    if (consumed) visit({ task: undefined, site: consumed.site, course });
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
      piece.noteWorkTimer(wait);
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

/**
 * While a piece is held, lets a later one run from its beginning to its end, which shows a flag, counter or promise that
 * stands for only one of them. Calls `visit` when it has caught up and when it has ended, and then undoes it.
 */
export function overtake(
  machine: Machine,
  later: Piece,
  { site }: Stop,
  begin: Source['begin'],
  visit: () => void,
): void {
  const mark = machine.journal.mark();
  const goOnUntil = (isThere: (task: Scheduled) => boolean): void => {
    for (let step = 0; step < MAX_STEPS && later.next && !isThere(later.next); step++) take(machine, later, later.next);
  };
  machine.jobs.interpose(later, () => {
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
