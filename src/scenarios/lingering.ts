/** Finds what still holds the process when a run is over. */
import type { Scheduled } from '../interpreter/event-loop.js';
import type { Machine } from '../interpreter/machine.js';
import { closureOf } from '../shutdown/handlers.js';
import type { Run } from '../shutdown/run.js';
import { TimerHandle } from '../shutdown/timers.js';
import { probe } from '../shutdown/work/deliveries.js';
import { ts, type TS } from '../source/compiler.js';
import { descendants, lastName, runsAny } from '../source/syntax.js';
import type { Handle, Intake } from '../timeline/timeline.js';

function isHolding({ owner }: Scheduled): boolean {
  return owner instanceof TimerHandle && owner.isHolding;
}

/** An interval that clears itself on some tick, or a timer that does not always set itself again, may end by itself. */
function mayEndItself({ owner, intake }: Scheduled): boolean {
  const { callback, repeats, isSleep } = (owner as TimerHandle).request;
  const isConditional = (node: TS.Node): boolean =>
    ts.isIfStatement(node) || ts.isCatchClause(node) || ts.isConditionalExpression(node);
  if (!repeats) {
    const outer = ts.findAncestor(intake?.site.node, ts.isFunctionLike);
    // Whether a function that sleeps calls itself again, as a retry does, is decided elsewhere.
    return isSleep || outer === undefined || descendants(outer).some(isConditional);
  }
  const node = closureOf(callback)?.node;
  const clears = (inner: TS.Node): boolean =>
    ts.isCallExpression(inner) && lastName(inner.expression) === 'clearInterval';
  return node !== undefined && descendants(node).some(clears);
}

/** Whether a loop has a way out besides a plain flag, and so may be one that ends when its own business is done. */
function mayBeLeft(loop: TS.Node): boolean {
  const condition = ts.isForStatement(loop) ? loop.condition : (loop as TS.WhileStatement).expression;
  const computes = (node: TS.Node): boolean => ts.isBinaryExpression(node) || ts.isCallExpression(node);
  return (
    ts.isForOfStatement(loop) ||
    (condition !== undefined && runsAny(condition, computes)) ||
    runsAny(loop, (node) => ts.isBreakStatement(node) || ts.isReturnStatement(node))
  );
}

/** Whether a timer may be the work itself: a promise hung on it, or the path waited for a call that never came. */
function mayBeWork({ context: { notes } }: Scheduled, { forced }: Run): boolean {
  return forced !== undefined || notes.executor?.state === 'pending' || notes.executor?.settled !== undefined;
}

/** The process's own timers and loops that go on after one more turn, in which they may see that it is stopping. */
function endlessTimers(machine: Machine, run: Run): Intake[] {
  const { eventLoop } = machine;
  const work = new Set(eventLoop.scheduled.filter((task) => mayBeWork(task, run)).map(({ intake }) => intake));
  let armed: Intake[] = [];
  const activities = probe(machine, run, () => {
    const ticks = eventLoop.scheduled.filter((task) => task.intake && isHolding(task) && !mayEndItself(task));
    armed = ticks.flatMap(({ intake }) => (intake && !work.has(intake) ? intake : []));
  });
  const loops = [...activities].filter(
    ([{ kind, site }, { wentOn, didWork }]) => kind === 'loop' && wentOn && didWork && !mayBeLeft(site.node),
  );
  return [...armed, ...loops.map(([intake]) => intake)];
}

export function handlesLeft(machine: Machine, run: Run): Handle[] {
  const { intakes, handles } = machine;
  const listening = [...intakes.states].flatMap(([intake, { thing, isStarted, isStopped }]): Handle[] => {
    const { kind, site, isAssumed } = intake;
    const isOpen = thing && isStarted && !isStopped && !isAssumed && !handles.isReleased(thing);
    return isOpen && (kind === 'server' || kind === 'puller') ? [{ kind, site, intake }] : [];
  });
  const ofStartup = endlessTimers(machine, run).map((intake): Handle => ({ kind: 'timer', site: intake.site, intake }));
  const latest = new Map(run.timers.filter(({ repeats }) => repeats).map((timer) => [timer.armed.site.node, timer]));
  const ofShutdown = [...latest.values()]
    .filter(({ holdsProcess, cleared }) => holdsProcess && !cleared)
    .map(({ armed }): Handle => ({ kind: 'timer', site: armed.site }));
  return [...listening, ...(run.hasClearedUnknown ? [] : [...ofStartup, ...ofShutdown]), ...handles.open];
}
