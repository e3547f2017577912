/** Gives intakes work: once before the signal, so that some is in flight, and on trial afterwards, to see which still take any. */
import { at, type Context } from '../../interpreter/context.js';
import { callValue } from '../../interpreter/evaluate/calls.js';
import type { Scheduled } from '../../interpreter/event-loop.js';
import type { Machine } from '../../interpreter/machine.js';
import { Callable, nextSerial, Unknown, type Thing, type Value } from '../../interpreter/values.js';
import type { Intake } from '../../timeline/timeline.js';
import { LIMITS } from '../limits.js';
import { noting, STARTUP, WORK } from '../notes.js';
import type { Activity, Run } from '../run.js';
import { clientOf, responseOf, socketOf, upgradedSocketOf } from './connections.js';
import type { Work } from './intake.js';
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
  machine.jobs.noteAttemptToStop(false);
  const isFinished = machine.allowance.withinFiles(files, () =>
    machine.allowance.withinSteps(steps, () => machine.eventLoop.runTask(context, act)),
  );
  const isKept = isFinished && !machine.jobs.triedToStop;
  if (isKept) journal.keep();
  else journal.undoTo(mark);
  return isKept;
}

export function jobOf(machine: Machine, intake: Intake, { site, notes }: Context): Context {
  return noting(at(WORK, site), { timers: notes.timers, job: machine.jobs.start(intake, site) });
}

function argumentsFor(machine: Machine, intake: Intake, owner: Intake): Value[] {
  const unknown = (): Unknown => new Unknown({ isForeign: true });
  if (machine.intakes.stateOf(owner).holdsStreams) return [clientOf(owner), unknown()];
  if (intake.kind !== 'server') return [unknown(), unknown(), unknown()];
  const [request, socket] = [unknown(), socketOf(intake)];
  request.slots.set('socket', socket);
  return [request, responseOf(intake, socket), unknown()];
}

function deliver(machine: Machine, intake: Intake, wanted: (work: Work) => boolean): void {
  for (const owner of machine.intakes.withAttached(intake)) {
    const work = machine.intakes.stateOf(owner).work.filter(wanted);
    for (const { before, callback, site } of work.slice(0, WORK_PER_INTAKE)) {
      const args = argumentsFor(machine, intake, owner);
      for (const handler of [...before, callback].filter((one) => one instanceof Callable))
        tryOut(machine, jobOf(machine, intake, at(STARTUP, site)), () => callValue(machine, handler, undefined, args));
    }
  }
}

function openIntakes(machine: Machine): Intake[] {
  return [...machine.intakes.states]
    .filter(([, state]) => state.thing && state.isStarted && !state.isStopped)
    .map(([intake]) => intake);
}

/** Fires the timer of an intake. */
export function tick(machine: Machine, task: Scheduled): void {
  tryOut(machine, jobOf(machine, task.intake as Intake, task.context), () => {
    machine.eventLoop.cancel((other) => other === task);
    task.run();
  });
}

/** A WebSocket server that has no HTTP server of its own gets its clients from the one that handles upgrades. */
function attachStrays(machine: Machine, server: Intake): void {
  const attached = new Set([...machine.intakes.states.values()].flatMap((state) => state.attached));
  for (const [intake, { holdsStreams, isStarted }] of machine.intakes.states)
    if (holdsStreams && !isStarted && !attached.has(intake)) machine.intakes.attach(server, intake);
}

function offerUpgrade(machine: Machine, intake: Intake): void {
  const { thing } = machine.intakes.stateOf(intake);
  for (const { callback, context } of (thing?.listeners ?? []).filter(({ event }) => event === 'upgrade')) {
    attachStrays(machine, intake);
    tryOut(machine, jobOf(machine, intake, context), () =>
      callValue(machine, callback, thing, [
        new Unknown({ isForeign: true }),
        upgradedSocketOf(intake),
        new Unknown({ isForeign: true }),
      ]),
    );
  }
}

/** Lets a server's own listeners see a new connection. Returns its socket. */
export function connect(machine: Machine, intake: Intake): Thing {
  const socket = socketOf(intake);
  const { thing, holdsStreams } = machine.intakes.stateOf(intake);
  const listeners = holdsStreams
    ? []
    : (thing?.listeners ?? []).filter(({ event }) => event === 'connection' || event === 'secureConnection');
  for (const { callback, context } of listeners)
    tryOut(machine, jobOf(machine, intake, context), () => callValue(machine, callback, thing, [socket]));
  return socket;
}

/** Puts one connection, request or job in flight on every server and consumer. */
export function putWorkInFlight(machine: Machine): void {
  for (const intake of openIntakes(machine)) {
    connect(machine, intake);
    offerUpgrade(machine, intake);
    deliver(machine, intake, () => true);
  }
}

function runWork(machine: Machine): void {
  const ticked = new Set<Intake>();
  for (let count = 0; count < PROBE_TASKS; count++) {
    const work = machine.eventLoop.scheduled.filter((task) => task.context.notes.phase === 'work' && !task.intake);
    const next = work.reduce<Scheduled | undefined>(
      (first, task) => (first && first.due <= task.due ? first : task),
      undefined,
    );
    const timer = next ? undefined : machine.eventLoop.scheduled.find(({ intake }) => intake && !ticked.has(intake));
    if (next) {
      machine.eventLoop.cancel((task) => task === next);
      tryOut(machine, next.context, next.run);
    } else if (timer?.intake) {
      ticked.add(timer.intake);
      tick(machine, timer);
    } else return;
  }
  // Long jobs have used up the turns, which must not make the other timers look idle.
  for (const timer of machine.eventLoop.scheduled.filter(({ intake }) => intake && !ticked.has(intake)))
    if (machine.eventLoop.scheduled.includes(timer)) tick(machine, timer);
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
  const work = machine.intakes
    .withAttached(intake)
    .map((one) => machine.intakes.stateOf(one))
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
export function probe(machine: Machine, run: Run, atEnd?: () => void): ReadonlyMap<Intake, Activity> {
  const mark = machine.journal.mark();
  const activity = new Map<Intake, Activity>();
  run.probe = { born: nextSerial(), activity };
  tryOut(machine, WORK, () => wakeRestingLoops(machine));
  for (const intake of openIntakes(machine)) {
    if (isGated(machine, intake, activity)) activity.delete(intake);
    else deliver(machine, intake, ({ path }) => path !== undefined);
  }
  runWork(machine);
  atEnd?.();
  run.probe = undefined;
  machine.journal.undoTo(mark);
  return activity;
}
