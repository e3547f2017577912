/** One run of the shutdown: the signal, then the virtual event loop until the process ends or nothing more can happen. */
import type { Scheduled } from '../interpreter/event-loop.js';
import type { Machine } from '../interpreter/machine.js';
import { nextSerial, type PromiseObject } from '../interpreter/values.js';
import { crash, exitProcess, exitStatusOf } from '../shutdown/exit.js';
import { LIMITS } from '../shutdown/limits.js';
import { shutdownOf, STARTUP } from '../shutdown/notes.js';
import { endPolling } from '../shutdown/polling.js';
import type { Activity, Run, Scenario } from '../shutdown/run.js';
import { Cells } from '../shutdown/state/cells.js';
import { outsideWait } from '../shutdown/waits.js';
import { probe } from '../shutdown/work/deliveries.js';
import { wakeRestingLoops } from '../shutdown/work/pulling-loops.js';
import { isOpen } from '../timeline/shutdown.js';
import type { Intake, Timeline, Wait } from '../timeline/timeline.js';
import { concludeWaits } from './wait-results.js';

/** What a turn of the event loop costs, in time and memory, beside the code that it runs. */
const STEPS_PER_TICK = 20;

/** A timer that was told to stop but is armed again by a tick in flight matters only if it comes round soon. */
const SOON_MS = 1000;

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
    drain.covers = machine.intakes.withAttached(drain.intake);
    drain.streams = drain.covers.flatMap((one) => machine.intakes.stateOf(one).streams);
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
  if (!run.scenario.probes || run.haveAllExited) return;
  const drains = [...run.waits.keys()].filter((wait) => wait.begin.tick === run.tick && wait.kind === 'drain');
  if (drains.length > 0) inspectDrains(machine, run, drains);
}

function dueOf(run: Run, task: Scheduled): number {
  if (task.intake || task.context.notes.phase === 'startup') return Infinity;
  return task.context.notes.phase === 'work' ? (run.scenario.workEndsAt ?? 0) + task.due : task.due;
}

function isListening(machine: Machine): boolean {
  return [...machine.intakes.states].some(
    ([{ kind }, state]) => state.thing && kind !== 'queue' && state.isStarted && !state.isStopped,
  );
}

function nextTask(machine: Machine, run: Run): Scheduled | undefined {
  const tasks = machine.eventLoop.scheduled.filter(
    (task) => dueOf(run, task) < Infinity && !run.hasExited(task.context.notes.listener),
  );
  const isAlive =
    tasks.some(({ timer }) => timer?.holdsProcess ?? true) ||
    (machine.jobs.isBusy && run.scenario.workEndsAt !== undefined) ||
    [...run.waits.keys()].some(isOpen) ||
    isListening(machine);
  return isAlive
    ? tasks.reduce<Scheduled | undefined>(
        (first, task) => (first && dueOf(run, first) <= dueOf(run, task) ? first : task),
        undefined,
      )
    : undefined;
}

function runScheduled(machine: Machine, run: Run, task: Scheduled): void {
  const { timer, pollKey } = task;
  machine.allowance.charge(STEPS_PER_TICK);
  machine.eventLoop.cancel((other) => other === task);
  machine.eventLoop.setClock(Math.max(machine.eventLoop.now, dueOf(run, task)));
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
  const isOver = (): boolean => run.isStale || run.haveAllExited;
  for (let task = nextTask(machine, run); task && !isOver(); task = nextTask(machine, run))
    runScheduled(machine, run, task);
  const [first] = run.listeners;
  if (!first || run.exited.size > 0 || isListening(machine) || [...run.waits.keys()].some(isOpen)) return;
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
export function play(machine: Machine, scenario: Scenario): Timeline {
  const mark = machine.journal.mark();
  const run = machine.recorder.begin(scenario);
  if (scenario.dropsBystanders) dropBystanders(machine);
  const isFinished = machine.allowance.withinSteps(LIMITS.runSteps, () => runToEnd(machine, run));
  concludeWaits(machine, run);
  const activities = scenario.probes && isFinished ? probe(machine, run) : undefined;
  const liveIntakes = [...machine.intakes.states.keys()].filter((intake) =>
    takesWork(machine, intake, activities?.get(intake)),
  );
  const exitCode = exitStatusOf(machine, undefined);
  rewind(machine, mark);
  if (run.isStale) return play(machine, scenario);
  const { listeners, events, timers, hasAssumedTime } = run;
  return {
    listeners,
    events,
    timers,
    waits: [...run.waits.keys()],
    liveIntakes,
    exitCode,
    hasAssumedTime,
    isComplete: isFinished && run.isComplete,
  };
}

/** Those of start-up's promises that a stop signal does not settle, while work is in flight. */
export function untouchedBySignal(machine: Machine, promises: readonly PromiseObject[]): readonly PromiseObject[] {
  const signal = machine.signals.firstHeard(machine.program.settings.signals);
  if (!signal || promises.length === 0) return promises;
  const mark = machine.journal.mark();
  const run = machine.recorder.begin({ signal, workEndsAt: Infinity });
  machine.allowance.withinSteps(LIMITS.jobSteps, () => runToEnd(machine, run));
  const untouched = promises.filter(({ state }) => state === 'pending');
  rewind(machine, mark);
  return untouched;
}

/** The loops and timers that take work while nothing has told them to stop. */
export function findWorkers(machine: Machine): ReadonlyMap<Intake, Activity> {
  if (![...machine.intakes.states.values()].some(({ thing }) => !thing)) return new Map();
  const run = machine.recorder.begin({ signal: '' });
  const activities = probe(machine, run);
  machine.recorder.end();
  return new Map(
    [...activities].filter(([intake, activity]) => activity.didWork && takesWork(machine, intake, activity)),
  );
}
