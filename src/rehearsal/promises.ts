/** Promises and `await`, with a record of what depends on what. */
import { shutdownOf, type Context } from './context.js';
import { callValue } from './evaluate/calls.js';
import { getProperty } from './evaluate/properties.js';
import { enqueue } from './event-loop.js';
import type { Machine } from './machine.js';
import { Abrupt, Suspension, isThrow, suspend, throwing, type Outcome } from './outcome.js';
import { joinBackground, promiseOfUnknown } from './waits.js';
import { Closure, Native, PromiseObject, Thing, Unknown, nextSerial, type Reaction, type Value } from './values.js';

export function newPromise(machine: Machine): PromiseObject {
  return new PromiseObject(machine.context);
}

function endingOf(promise: PromiseObject): Value | Abrupt {
  return promise.state === 'rejected' ? throwing(promise.value) : promise.value;
}

/** Start-up code that is woken after the signal is part of the shutdown path. */
export function woken(machine: Machine, context: Context): Context {
  const { run } = machine;
  if (context.phase !== 'startup' || !run || run.probe) return context;
  const { listener, phase, job } = machine.context;
  if (listener) return shutdownOf(listener, context.site);
  if (phase !== 'work') return context;
  // Work that merely finishes wakes more work. Only work that has heard of the shutdown passes that on.
  const hasHeard = run.lastWriteTick === run.tick || run.alerted.has(job?.intake);
  return hasHeard && run.lastWriter ? shutdownOf(run.lastWriter, context.site) : { ...context, phase, job };
}

/** Fulfils or rejects a promise, whatever it is following. */
export function settle(machine: Machine, promise: PromiseObject, ending: Value | Abrupt): void {
  if (promise.state !== 'pending') return;
  const { journal, run } = machine;
  journal.set(promise, 'state', ending instanceof Abrupt ? 'rejected' : 'fulfilled');
  journal.set(promise, 'value', ending instanceof Abrupt ? ending.value : ending);
  if (run) journal.set(promise, 'settled', run.moment());
  else if (machine.startupTimer) journal.set(promise, 'settledEarlyBy', machine.startupTimer);
  if (run && !run.probe) {
    if (promise.wait) promise.wait.end ??= run.ending(ending instanceof Abrupt ? 'failed' : 'finished');
    if (promise.wait || promise.reactions.some(({ context }) => context.phase !== 'work'))
      machine.meetings.note(machine.context.job);
    if (ending instanceof Abrupt && machine.isShuttingDown) run.unhandled.push(promise);
  }
  for (const reaction of promise.reactions)
    enqueue(machine, woken(machine, reaction.context), () => reaction.run(ending));
}

/** Resolves as the language does: a promise or thenable is followed. */
export function resolve(machine: Machine, promise: PromiseObject, ending: Value | Abrupt): void {
  if (promise.state !== 'pending' || promise.isLocked) return;
  const followed = ending instanceof Abrupt ? undefined : asThenable(machine, ending, false);
  if (!followed) return settle(machine, promise, ending);
  machine.journal.set(promise, 'isLocked', true);
  subscribe(machine, followed, promise, (result) => settle(machine, promise, result));
}

/** The two functions that an executor is given. */
export function resolversOf(promise: PromiseObject): [resolve: Native, reject: Native] {
  const make = (rejects: boolean): Native =>
    Object.assign(
      new Native(({ machine, args }) => void resolve(machine, promise, rejects ? throwing(args[0]) : args[0])),
      { settles: { promise, rejects } },
    );
  return [make(false), make(true)];
}

function asThenable(machine: Machine, value: Value, isAwaited: boolean): PromiseObject | undefined {
  if (value instanceof PromiseObject) return value;
  if (value instanceof Unknown) return promiseOfUnknown(machine, value, isAwaited);
  if (!(value instanceof Thing) || value.isOpen) return undefined;
  const then = getProperty(machine, value, 'then');
  if (!(then instanceof Closure)) return undefined;
  const promise = newPromise(machine);
  callValue(machine, then, value, resolversOf(promise));
  return promise;
}

export function settledPromise(machine: Machine, ending: Value | Abrupt): PromiseObject {
  const promise = newPromise(machine);
  settle(machine, promise, ending);
  return promise;
}

export function toPromise(machine: Machine, value: Value): PromiseObject {
  return asThenable(machine, value, true) ?? settledPromise(machine, value);
}

export function depend(
  machine: Machine,
  source: PromiseObject,
  dependant: PromiseObject | undefined,
  isAwait = false,
): void {
  if (!machine.run || dependant?.state !== 'pending' || source.state !== 'pending') return;
  machine.journal.append(source, 'dependencies', { dependant, context: machine.context, isAwait, order: nextSerial() });
}

/** Calls `run` when the promise settles. `dependant` is the promise that cannot settle before that. */
export function subscribe(
  machine: Machine,
  promise: PromiseObject,
  dependant: PromiseObject,
  run: Reaction['run'],
  isAwait = false,
): void {
  const { context, journal } = machine;
  if (!promise.isHandled) journal.set(promise, 'isHandled', true);
  if (promise.state !== 'pending') return enqueue(machine, context, () => run(endingOf(promise)));
  if (context.phase === 'shutdown') joinBackground(machine, promise);
  else if (
    context.phase === 'startup' &&
    !machine.run &&
    context.site &&
    !context.inLibrary &&
    machine.program.startsMoreAfter(context.site.node)
  )
    journal.append(machine, 'startupAwaits', promise);
  depend(machine, promise, dependant, isAwait);
  depend(machine, promise, context.executor);
  journal.append(promise, 'reactions', { context, run });
}

export function awaiting(machine: Machine, value: Value): Suspension {
  return suspend('await', value, machine.context);
}

function drive(machine: Machine, promise: PromiseObject, outcome: Outcome): void {
  if (!(outcome instanceof Suspension))
    return resolve(machine, promise, outcome instanceof Abrupt && !isThrow(outcome) ? outcome.value : outcome);
  machine.context = outcome.pause.context;
  const awaited = toPromise(machine, outcome.pause.value);
  subscribe(machine, awaited, promise, (ending) => drive(machine, promise, outcome.resume(ending)), true);
}

/** Runs code that may await, as an async function does. */
export function startAsync(machine: Machine, body: () => Outcome): PromiseObject {
  const promise = newPromise(machine);
  machine.within(machine.context, () => drive(machine, promise, body()));
  return promise;
}

/** Settles as the first of the values does. */
export function race(machine: Machine, values: readonly Value[]): PromiseObject {
  const winner = newPromise(machine);
  for (const value of values)
    subscribe(machine, toPromise(machine, value), winner, (ending) => settle(machine, winner, ending));
  return winner;
}
