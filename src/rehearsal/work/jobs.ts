/** Gives intakes work: once before the signal, so that some is in flight, and on trial afterwards, to see which still take any. */
import type { Intake } from '../../timeline/timeline.js';
import { STARTUP, newJob, type Context } from '../context.js';
import { callValue } from '../evaluate/calls.js';
import { cancel, runTask, withinFiles, withinSteps, type Scheduled } from '../event-loop.js';
import { LIMITS } from '../limits.js';
import type { Machine } from '../machine.js';
import type { Activity, Run } from '../runs/run.js';
import { Callable, Unknown, nextSerial, type Value } from '../values.js';
import { clientOf, responseOf, socketOf, upgradedSocketOf } from './connections.js';
import { stateOf, withAttached, type Work } from './intake.js';
import { wakeRestingLoops } from './pulling-loops.js';

const FILES_PER_JOB = 2;
const WORK_PER_INTAKE = 25;
const PROBE_TASKS = 80;

/** Runs code on trial. It is undone if it goes past its allowance or tries to stop the process. */
export function tryOut(
  machine: Machine,
  context: Context,
  act: () => void,
  steps: number = LIMITS.jobSteps,
  files = FILES_PER_JOB,
): boolean {
  const { journal } = machine;
  const mark = journal.mark();
  machine.triedToStop = false;
  const isFinished = withinFiles(machine, files, () =>
    withinSteps(machine, steps, () => runTask(machine, context, act)),
  );
  const isKept = isFinished && !machine.triedToStop;
  if (isKept) journal.keep();
  else journal.undoTo(mark);
  return isKept;
}

function jobOf(intake: Intake, from: Pick<Context, 'site' | 'timers'>): Context {
  return { ...STARTUP, phase: 'work', site: from.site, timers: from.timers, job: newJob(intake, from.site) };
}

function argumentsFor(machine: Machine, intake: Intake, owner: Intake): Value[] {
  const unknown = (): Unknown => new Unknown({ isForeign: true });
  if (stateOf(machine, owner).holdsStreams) return [clientOf(owner), unknown()];
  return [unknown(), intake.kind === 'server' ? responseOf(intake) : unknown(), unknown()];
}

function deliver(machine: Machine, intake: Intake, wanted: (work: Work) => boolean): void {
  for (const owner of withAttached(machine, intake)) {
    const work = stateOf(machine, owner).work.filter(wanted);
    work.forEach(({ callback, site }, index) => {
      if (callback instanceof Unknown && callback.facts.isForeign) return;
      const call = (): unknown => callValue(machine, callback, undefined, argumentsFor(machine, intake, owner));
      const isSeen =
        index < WORK_PER_INTAKE &&
        callback instanceof Callable &&
        tryOut(machine, jobOf(intake, { site, timers: undefined }), call);
      intake.isWorkSeen = isSeen && intake.isWorkSeen !== false;
    });
  }
}

function openIntakes(machine: Machine): Intake[] {
  return [...machine.intakes]
    .filter(([, state]) => state.thing && state.isStarted && !state.isStopped)
    .map(([intake]) => intake);
}

/** Fires the timer of an intake. */
export function tick(machine: Machine, task: Scheduled): void {
  tryOut(machine, jobOf(task.intake as Intake, task.context), () => {
    cancel(machine, (other) => other === task);
    task.run();
  });
}

/** A WebSocket server that has no HTTP server of its own gets its clients from the one that handles upgrades. */
function attachStrays(machine: Machine, server: Intake): void {
  const attached = new Set([...machine.intakes.values()].flatMap((state) => state.attached));
  for (const [intake, { holdsStreams, isStarted }] of machine.intakes)
    if (holdsStreams && !isStarted && !attached.has(intake))
      machine.journal.append(stateOf(machine, server), 'attached', intake);
}

function offerUpgrade(machine: Machine, intake: Intake): void {
  const { thing } = stateOf(machine, intake);
  for (const { callback, context } of (thing?.listeners ?? []).filter(({ event }) => event === 'upgrade')) {
    attachStrays(machine, intake);
    tryOut(machine, jobOf(intake, context), () =>
      callValue(machine, callback, thing, [
        new Unknown({ isForeign: true }),
        upgradedSocketOf(intake),
        new Unknown({ isForeign: true }),
      ]),
    );
  }
}

/** Puts one connection, request or job in flight on every server and consumer. */
export function putWorkInFlight(machine: Machine): void {
  for (const intake of openIntakes(machine)) {
    const { thing, holdsStreams } = stateOf(machine, intake);
    const listeners = holdsStreams
      ? []
      : (thing?.listeners ?? []).filter(({ event }) => /^(secureC|c)onnection$/.test(event));
    for (const { callback, context } of listeners)
      tryOut(machine, jobOf(intake, context), () => callValue(machine, callback, thing, [socketOf(intake)]));
    offerUpgrade(machine, intake);
    deliver(machine, intake, () => true);
  }
}

function runWork(machine: Machine): void {
  const ticked = new Set<Intake>();
  for (let count = 0; count < PROBE_TASKS; count++) {
    const work = machine.scheduled.filter((task) => task.context.phase === 'work' && !task.intake);
    const next = work.reduce<Scheduled | undefined>(
      (first, task) => (first && first.due <= task.due ? first : task),
      undefined,
    );
    const timer = next ? undefined : machine.scheduled.find(({ intake }) => intake && !ticked.has(intake));
    if (next) {
      cancel(machine, (task) => task === next);
      tryOut(machine, next.context, next.run);
    } else if (timer?.intake) {
      ticked.add(timer.intake);
      tick(machine, timer);
    } else return;
  }
  // Long jobs have used up the turns, which must not make the other timers look idle.
  for (const timer of machine.scheduled.filter(({ intake }) => intake && !ticked.has(intake)))
    if (machine.scheduled.includes(timer)) tick(machine, timer);
}

/** Whether the server's `upgrade` listener looks at the shutdown's flag, and so lets no new WebSocket client in. */
function refusesUpgrades(machine: Machine, intake: Intake, activity: Map<Intake, Activity>): boolean {
  offerUpgrade(machine, intake);
  const own = activity.get(intake);
  activity.delete(intake);
  return own !== undefined && own.sawFlag && own.raised.size === 0;
}

/** Runs each piece of middleware. One that looks at the shutdown's flag turns requests away before any route sees them. */
function isGated(machine: Machine, intake: Intake, activity: Map<Intake, Activity>): boolean {
  const takesClients = !refusesUpgrades(machine, intake, activity);
  const work = withAttached(machine, intake)
    .map((one) => stateOf(machine, one))
    .filter(({ holdsStreams }) => takesClients || !holdsStreams)
    .flatMap((state) => state.work);
  for (const middleware of work.filter(({ path }) => path === undefined).slice(0, WORK_PER_INTAKE)) {
    const before = activity.get(intake);
    activity.delete(intake);
    deliver(machine, intake, (one) => one === middleware);
    const own = activity.get(intake);
    if (own?.raised.size) continue;
    if (own?.sawFlag) return true;
    if (before) activity.set(intake, before);
  }
  return false;
}

/** Lets work go on for a while with the shutdown held still, and tells what each intake did. Nothing of it is kept. */
export function probe(machine: Machine, run: Run): ReadonlyMap<Intake, Activity> {
  const mark = machine.journal.mark();
  const activity = new Map<Intake, Activity>();
  run.probe = { born: nextSerial(), activity };
  tryOut(machine, { ...STARTUP, phase: 'work' }, () => wakeRestingLoops(machine));
  for (const intake of openIntakes(machine)) {
    if (isGated(machine, intake, activity)) activity.delete(intake);
    else deliver(machine, intake, ({ path }) => path !== undefined);
  }
  runWork(machine);
  run.probe = undefined;
  machine.journal.undoTo(mark);
  return activity;
}
