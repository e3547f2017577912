/** One run of the shutdown: the signal, then the virtual event loop until the process ends or nothing more can happen. */
import type { Context } from '../interpreter/context.js';
import type { Scheduled } from '../interpreter/event-loop.js';
import type { Machine } from '../interpreter/machine.js';
import { nextSerial, type PromiseObject } from '../interpreter/values.js';
import { crash, exitProcess, exitStatusOf } from '../shutdown/exit.js';
import { LIMITS } from '../shutdown/limits.js';
import { shutdownOf, STARTUP } from '../shutdown/notes.js';
import { endPolling } from '../shutdown/polling.js';
import type { Activity, Run, Scenario } from '../shutdown/run.js';
import { Cells } from '../shutdown/state/cells.js';
import { TimerHandle } from '../shutdown/timers.js';
import { endFreedWaits, hangsOnOtherWait, outsideWait } from '../shutdown/waits.js';
import { probe } from '../shutdown/work/deliveries.js';
import { wakeRestingLoops } from '../shutdown/work/pulling-loops.js';
import { nudge } from '../shutdown/work/sources.js';
import { BRIEF_MS } from '../timeline/bounds.js';
import { exitsByItself, isOpen } from '../timeline/shutdown.js';
import type { Intake, Timeline, Wait } from '../timeline/timeline.js';
import { handlesLeft } from './lingering.js';
import { concludeWaits } from './wait-results.js';

/** What a turn of the event loop costs, in time and memory, beside the code that it runs. */
const STEPS_PER_TICK = 20;

/** A timer that was told to stop but is armed again by a tick in flight matters only if it comes round soon. */
const SOON_MS = 1000;

/** When an interrupted start-up goes on: after a handler's first few steps, and before a wait for it is given up. */
const RESUME_MS = 10;

function takesWork(machine: Machine, intake: Intake, activity: Activity | undefined): boolean {
  const { isStarted, isStopped, thing } = machine.intakes.stateOf(intake);
  if (thing) return isStarted && !isStopped;
  if (intake.kind === 'loop') return activity?.wentOn ?? false;
  return (
    activity !== undefined &&
    (activity.didWork || activity.raised.size > 0) &&
    (!isStopped || (intake.periodMs ?? Infinity) < SOON_MS)
  );
}

/** Notes what still feeds, and what still holds, the drains that began in this tick. */
function inspectDrains(machine: Machine, run: Run, drains: readonly Wait[]): void {
  for (const drain of drains) {
    if (drain.intake?.kind !== 'server') continue;
    drain.streams = machine.intakes.streamsOf(drain.intake);
  }
  // A drain of a server or consumer that has been stopped cannot be fed.
  const feedable = drains.filter(
    ({ intake }) => !intake || intake.kind === 'queue' || !machine.intakes.stateOf(intake).isStopped,
  );
  if (feedable.length === 0) return;
  const activities = probe(machine, run);
  for (const drain of feedable) {
    const queue = drain.intake && machine.intakes.stateOf(drain.intake);
    if (queue?.isStopped) continue;
    const gauges = queue?.thing ? new Cells() : run.gauges;
    if (queue?.thing) gauges.add(queue.thing, '');
    drain.feeders = [...activities]
      .filter(([intake, activity]) => takesWork(machine, intake, activity) && activity.raised.overlaps(gauges))
      .map(([intake]) => intake);
  }
}

function runTick(machine: Machine, run: Run, act: () => void, context = STARTUP): void {
  const { writeCount } = run;
  run.tick++;
  run.gauges = new Cells();
  run.readClock = false;
  machine.eventLoop.runTask(context, act);
  for (const promise of run.unhandled.splice(0))
    if (!promise.isHandled) machine.eventLoop.runTask(promise.context, () => crash(machine, promise.value, true));
  if (run.writeCount !== writeCount) machine.eventLoop.runTask(context, () => wakeRestingLoops(machine));
  if (machine.jobs.piece) endFreedWaits(machine, run, machine.jobs.piece);
  if (!run.scenario.probes || run.haveAllExited) return;
  const drains = [...run.waits.keys()].filter((wait) => wait.begin.tick === run.tick && wait.kind === 'drain');
  if (drains.length > 0) inspectDrains(machine, run, drains);
}

/** The events of one outside call come in turn, so none overtakes the one that is held. */
function comesAfter({ wait }: Scheduled, held: Scheduled | undefined): boolean {
  return wait?.isEvent === true && wait.site.caller === held?.wait?.site.caller;
}

function dueOf(machine: Machine, run: Run, task: Scheduled): number {
  const { phase } = task.context.notes;
  if (task.intake || phase === 'startup') return task.isStep && run.scenario.interrupts ? RESUME_MS : Infinity;
  return phase === 'shutdown' ? task.due : dueOfWork(machine, run, task);
}

function dueOfWork(machine: Machine, run: Run, task: Scheduled): number {
  const { workEndsAt = 0, held } = run.scenario;
  const { piece } = machine.jobs;
  if (!piece) return workEndsAt + task.due;
  if (task === held) return workEndsAt;
  const { wait, due } = task;
  const isHeld = (): boolean => machine.eventLoop.scheduled.includes(held as Scheduled);
  if (comesAfter(task, held) && isHeld()) return Infinity;
  if (!wait || wait.kind === 'call' || !piece.owns(task.context)) return due;
  if (run.scenario.keepsDelays && wait.kind !== 'response') return due + (wait.delayMs ?? 0);
  if (!isHeld()) return piece.next === task ? due : Infinity;
  // Beside a call that never ends, a timer may be its time limit.
  return workEndsAt === Infinity && held?.wait?.kind === 'call' ? due + (wait.delayMs ?? Infinity) : Infinity;
}

function isListening(machine: Machine): boolean {
  return [...machine.intakes.states].some(
    ([{ kind }, state]) => state.thing && kind !== 'queue' && state.isStarted && !state.isStopped,
  );
}

/** Whether a loop or timer that brings work goes on, and so keeps the process alive as a listening server does. */
function isPulling({ jobs, eventLoop }: Machine): boolean {
  const isHolding = ({ owner }: Scheduled): boolean => owner instanceof TimerHandle && owner.isHolding;
  return [...jobs.restingLoops, ...eventLoop.scheduled.filter(isHolding)].some(
    ({ intake }) => intake?.isAuxiliary === false,
  );
}

function nextTask(machine: Machine, run: Run): Scheduled | undefined {
  let first: { readonly task: Scheduled; readonly due: number } | undefined;
  let isAlive = false;
  for (const task of machine.eventLoop.scheduled) {
    const due = run.hasExited(task.context.notes.listener) ? Infinity : dueOf(machine, run, task);
    if (due === Infinity) continue;
    isAlive ||= task.timer?.holdsProcess ?? task.wait?.holdsProcess?.() ?? true;
    if (!first || due < first.due) first = { task, due };
  }
  return isAlive || run.scenario.staysAlive || isKeptAlive(machine, run) ? first?.task : undefined;
}

function isKeptAlive(machine: Machine, run: Run): boolean {
  const isWorking = machine.jobs.piece
    ? machine.eventLoop.scheduled.some((task) => task === run.scenario.held && task.wait?.holdsProcess?.() !== false)
    : machine.jobs.isBusy && run.scenario.workEndsAt !== undefined;
  return isWorking || [...run.waits.keys()].some(isOpen) || isListening(machine) || isPulling(machine);
}

/** How often the loops and timers that rest are let go on, in a run that would otherwise stand still. */
const MAX_NUDGES = 6;

/**
 * Once the held wait has ended, a drain may need the process's own loops and timers to work off a queue, or a promise that
 * only unseen code settles. Returns whether there was anything to try.
 */
function unstall(machine: Machine, run: Run, next: Scheduled | undefined, nudges: number): boolean {
  const { jobs, eventLoop, intakes } = machine;
  const isWorking = eventLoop.scheduled.some((task) => task.context.notes.phase === 'work' && !task.intake);
  if (
    !jobs.piece ||
    isWorking ||
    (next && !next.timer) ||
    (next?.timer?.isSleep && !next.timer.polls && next.due - eventLoop.now < BRIEF_MS)
  )
    return false;
  if (nudges < MAX_NUDGES && (jobs.piece.unfinished ?? [...run.waits.keys()].some(isOwnOpenDrain))) {
    const act = (context: Context, turn: () => void): void => runTick(machine, run, turn, context);
    for (const intake of [...intakes.states.keys()])
      if (intake !== jobs.piece.intake || intake.kind === 'timer') nudge(machine, intake, act);
    return true;
  }
  const [wait, end] = [...run.unsettled].find(([one, _]) => isOpen(one) && isHoldingUp(run, one)) ?? [];
  if (!wait || !end) return false;
  run.unsettled.delete(wait);
  run.forced ??= wait;
  runTick(machine, run, end, (run.waits.get(wait) as PromiseObject).context);
  return true;
}

function isOwnOpenDrain(wait: Wait): boolean {
  return wait.kind === 'drain' && wait.by !== 'library' && isOpen(wait);
}

/** Whether the promise for a wait is still needed. Work may have called what the wait only stands for. */
function isHoldingUp(run: Run, wait: Wait): boolean {
  const promise = run.waits.get(wait) as PromiseObject;
  if ([...run.leftCallbacks.values()].includes(wait)) return true;
  return (
    (promise.dependencies ?? []).some(({ dependant }) => dependant.state === 'pending') &&
    !hangsOnOtherWait(run, promise)
  );
}

function runScheduled(machine: Machine, run: Run, task: Scheduled): void {
  const { timer, pollKey } = task;
  machine.allowance.charge(STEPS_PER_TICK);
  machine.eventLoop.setClock(Math.max(machine.eventLoop.now, dueOf(machine, run, task)));
  machine.eventLoop.cancel((other) => other === task);
  machine.recorder.setCause(
    timer ? (timer.fired = { timer, order: nextSerial(), at: machine.eventLoop.now, tick: run.tick + 1 }) : task.cause,
  );
  runTick(machine, run, task.run, task.context);
  const poll = pollKey === undefined ? undefined : run.polls.get(pollKey);
  if (poll && poll.armedIn < run.tick) machine.within(task.context, () => endPolling(machine, run, poll.wait));
}

function begin(machine: Machine, run: Run): void {
  machine.signals.deliver(run, false);
  for (const { registration, site } of run.scenario.woken ?? []) {
    const listener = run.listeners.find((candidate) => candidate.registration === registration);
    if (listener)
      machine.within(shutdownOf(listener, site), () => outsideWait(machine, { kind: 'drain', by: 'woken' }));
  }
}

function runToEnd(machine: Machine, run: Run): void {
  runTick(machine, run, () => begin(machine, run));
  if (run.scenario.repeatsSignal && run.exited.size === 0)
    runTick(machine, run, () => machine.signals.deliver(run, true));
  for (let nudges = 0; !run.isStale && !run.haveAllExited;) {
    const task = nextTask(machine, run);
    if (unstall(machine, run, task, nudges)) nudges++;
    else if (task) runScheduled(machine, run, task);
    else break;
  }
  const [first] = run.listeners;
  const isHeld = machine.jobs.piece
    ? isKeptAlive(machine, run)
    : isListening(machine) || isPulling(machine) || [...run.waits.keys()].some(isOpen);
  if (!first || run.exited.size > 0 || isHeld) return;
  runTick(machine, run, () => exitProcess(machine, undefined, 'empty-loop'), shutdownOf(first, first.registration));
}

function dropBystanders({ jobs, eventLoop }: Machine): void {
  const { interactions } = jobs;
  eventLoop.cancel(({ context: { notes } }) => notes.job !== undefined && interactions.isBystander(notes.job.intake));
  jobs.takeResting(({ intake }) => interactions.isBystander(intake));
}

function rewind(machine: Machine, mark: number): void {
  machine.journal.undoTo(mark);
  machine.recorder.end();
  machine.eventLoop.setClock(0);
}

/** Runs the shutdown once, and puts the machine back as it was at the signal. */
export function play(machine: Machine, scenario: Scenario, atEnd?: () => void): Timeline {
  const mark = machine.journal.mark();
  const run = machine.recorder.begin(scenario);
  if (scenario.dropsBystanders) dropBystanders(machine);
  const isFinished = machine.allowance.withinSteps(LIMITS.runSteps, () => runToEnd(machine, run));
  concludeWaits(machine, run);
  atEnd?.();
  const activities = (scenario.probes ?? scenario.probesAtEnd) && isFinished ? probe(machine, run) : undefined;
  const liveIntakes = [...machine.intakes.states.keys()].filter((intake) =>
    takesWork(machine, intake, activities?.get(intake)),
  );
  const handles = scenario.seeksHandles && isFinished && !exitsByItself(run.events) ? handlesLeft(machine, run) : [];
  const exitCode = exitStatusOf(machine, undefined);
  rewind(machine, mark);
  if (run.isStale) return play(machine, scenario, atEnd);
  const { listeners, events, timers, hasAssumedTime, forced } = run;
  return {
    listeners,
    events,
    timers,
    waits: [...run.waits.keys()],
    liveIntakes,
    handles,
    exitCode,
    hasAssumedTime,
    forced,
    isComplete: isFinished && run.isComplete,
  };
}

/** Those of start-up's promises that a stop signal does not settle, whether or not the work in flight ends. */
export function untouchedBySignal(machine: Machine, promises: readonly PromiseObject[]): readonly PromiseObject[] {
  const signal = machine.signals.firstHeard(machine.program.settings.signals);
  if (!signal || promises.length === 0) return promises;
  return [Infinity, 0].reduce((untouched, workEndsAt) => {
    if (untouched.length === 0) return untouched;
    const mark = machine.journal.mark();
    const run = machine.recorder.begin({ signal, workEndsAt });
    machine.allowance.withinSteps(LIMITS.jobSteps, () => runToEnd(machine, run));
    const pending = untouched.filter(({ state }) => state === 'pending');
    rewind(machine, mark);
    return pending;
  }, promises);
}

/** For a run that counts only if it loses work. Undefined where it met something unseen, which then leaves no gap. */
export function leavingNoGap<Result>(machine: Machine, run: () => Result): Result | undefined {
  const known = new Set(machine.gaps.keys());
  const result = run();
  const added = [...machine.gaps.keys()].filter((key) => !known.has(key));
  for (const key of added) machine.gaps.delete(key);
  return added.length > 0 ? undefined : result;
}
