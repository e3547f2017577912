/** Recognises a loop or timer that polls for work to finish, and moves the clock on to where it gives up. */
import { newPromise } from '../interpreter/evaluate/promises.js';
import type { Machine } from '../interpreter/machine.js';
import { nextSerial, type Holder } from '../interpreter/values.js';
import type { TS } from '../source/compiler.js';
import { BRIEF_MS } from '../timeline/bounds.js';
import { isOpen } from '../timeline/shutdown.js';
import type { Timer, Wait } from '../timeline/timeline.js';
import { LIMITS } from './limits.js';
import { noting, type WaitingLoop } from './notes.js';
import type { Run } from './run.js';
import type { Cells } from './state/cells.js';
import { beginWait } from './waits.js';

/** How long the process has run when the signal comes. Any clock that start-up set has run out by then. */
export const UPTIME_MS = 864_000_000;

/** Turns that run at their own pace before the clock skips ahead. */
const TURNS_IN_FULL = 4;
/** Turns without any progress after which a timer is taken to recur for ever. */
const IDLE_TURNS = 40;

/** A timer of the shutdown that is armed again and again. */
export interface Poll {
  turns: number;
  idleTurns: number;
  /** The tick in which it was last armed. */
  armedIn: number;
  wait?: Wait;
}

interface Approach {
  readonly distance: number;
  readonly at: number;
  /** When the two sides will meet, if it is the clock that brings them together. */
  readonly meetsAt: number | undefined;
  readonly isClosing: boolean;
  readonly tick: number;
}

/** The measures of work that each polling wait looks at. */
const polled = new WeakMap<Wait, Cells>();
const approaches = new WeakMap<Run, Map<TS.Node, Approach>>();

/** The shutdown has read a measure of in-flight work. */
export function noteGauge(machine: Machine, holder: Holder | undefined, name: string): void {
  const run = machine.run as Run;
  if (holder) run.gauges.add(holder, name);
  if (machine.jobs.isBusy) run.sawBusy = { serial: nextSerial(), tick: run.tick };
}

/** The shutdown has compared two numbers. How the distance between them shrinks says when a polling loop will give up. */
export function noteComparison(machine: Machine, run: Run, node: TS.Node, distance: number): void {
  if (run.readClock && Math.abs(distance - UPTIME_MS) < UPTIME_MS / 100 && machine.notes.loop)
    run.note({ kind: 'spent-budget', how: 'started-early', origin: undefined }, { node, caller: machine.context.site });
  const known = approaches.get(run) ?? new Map<TS.Node, Approach>();
  approaches.set(run, known);
  const last = known.get(node);
  const closed = last ? last.distance - distance : 0;
  const elapsed = last ? machine.eventLoop.now - last.at : 0;
  const meetsAt =
    closed > 0 && elapsed > 0 && run.readClock ? machine.eventLoop.now + (distance * elapsed) / closed : undefined;
  known.set(node, { distance, at: machine.eventLoop.now, meetsAt, isClosing: closed > 0, tick: run.tick });
}

function beginPolling(machine: Machine, run: Run, timer: Timer, loop: WaitingLoop | undefined): Wait {
  // The promise of the sleep between two looks does not depend on the work.
  const own = timer.isSleep ? undefined : machine.notes.executor;
  const executor = loop ? loop.executor : own;
  const wait = machine.within(noting(machine.context, { executor }), () =>
    beginWait(machine, run, newPromise(machine), { kind: 'drain', by: 'polling' }, loop?.site ?? timer.armed.site),
  );
  polled.set(wait, run.gauges);
  return wait;
}

/** The path no longer polls: the work is done, or it has given up. */
export function endPolling(machine: Machine, run: Run, wait: Wait | undefined): void {
  if (!wait || !isOpen(wait)) return;
  // A shutdown that ends the work itself, at once, has not given up on it.
  const isEmptied = run.moment().at - wait.begin.at < BRIEF_MS && polled.get(wait)?.overlaps(run.written);
  if (machine.jobs.isBusy && !isEmptied) wait.left = run.moment();
  else wait.end = run.ending('finished');
}

/**
 * When a timer of the shutdown is next due. One that is armed in a loop or by itself, after a look at work in flight,
 * is a drain. Once it has shown its pace the clock skips to the next moment at which anything can change.
 */
export function paceTimer(
  machine: Machine,
  run: Run,
  timer: Timer,
  key: string,
  recurs: boolean,
  mayPoll: boolean,
): number {
  const { loop } = machine.notes;
  const due = machine.eventLoop.now + timer.delayMs;
  if (!loop && !recurs) return due;
  const poll = run.polls.get(key) ?? { turns: 0, idleTurns: 0, armedIn: 0 };
  run.polls.set(key, poll);
  const since = poll.armedIn;
  poll.armedIn = run.tick;
  if (loop && run.sawBusy.serial > loop.born) loop.wait ??= beginPolling(machine, run, timer, loop);
  else if (!loop && mayPoll && run.sawBusy.tick === run.tick)
    poll.wait ??= beginPolling(machine, run, timer, undefined);
  timer.polls = true;
  return ++poll.turns <= TURNS_IN_FULL ? due : skipAhead(machine, run, poll, since, due);
}

/** When a poll that has shown its pace next has to look. `since` is the tick of its turn before. */
function skipAhead(machine: Machine, run: Run, poll: Poll, since: number, due: number): number {
  const closing = [...(approaches.get(run)?.values() ?? [])].filter(({ isClosing, tick }) => isClosing && tick > since);
  if (closing.some(({ meetsAt }) => meetsAt === undefined)) {
    if (poll.turns < LIMITS.pollTurns) return due;
    run.isComplete = false;
    return Infinity;
  }
  const others = machine.eventLoop.scheduled.filter(
    (task) => task.context.notes.phase === 'shutdown' && !task.timer?.polls,
  );
  const workEndsAt = machine.jobs.isBusy ? (run.scenario.workEndsAt ?? 0) : Infinity;
  const next = Math.min(
    workEndsAt,
    ...closing.map(({ meetsAt }) => meetsAt as number),
    ...others.map((task) => task.due),
  );
  if (next < Infinity && poll.turns < LIMITS.pollTurns) return Math.max(due, next + 1);
  return ++poll.idleTurns < IDLE_TURNS ? due : Infinity;
}
