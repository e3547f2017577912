/** Promises and `await`. */
import type { TS } from '../../source/compiler.js';
import { siteAt } from '../../source/site.js';
import { at } from '../context.js';
import type { Machine } from '../machine.js';
import { Abrupt, after, isThrow, suspend, Suspension, throwing, type Outcome } from '../outcome.js';
import { Closure, Native, PromiseObject, Thing, Unknown, type Reaction, type Value } from '../values.js';
import { callValue } from './calls.js';
import { getProperty } from './properties.js';

export function newPromise(machine: Machine): PromiseObject {
  return new PromiseObject(machine.context);
}

function endingOf(promise: PromiseObject): Value | Abrupt {
  return promise.state === 'rejected' ? throwing(promise.value) : promise.value;
}

/** Fulfils or rejects a promise, whatever it is following. */
export function settle(machine: Machine, promise: PromiseObject, ending: Value | Abrupt): void {
  if (promise.state !== 'pending') return;
  const { journal } = machine;
  journal.set(promise, 'state', ending instanceof Abrupt ? 'rejected' : 'fulfilled');
  journal.set(promise, 'value', ending instanceof Abrupt ? ending.value : ending);
  machine.observer.settled(machine, promise);
  for (const reaction of promise.reactions)
    machine.eventLoop.enqueue(machine.phase.resume(machine, reaction.context), () => reaction.run(ending));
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
  if (value instanceof Unknown) return machine.phase.promiseOf(machine, value, isAwaited);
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
  if (promise.state !== 'pending') return machine.eventLoop.enqueue(context, () => run(endingOf(promise)));
  machine.observer.subscribed(machine, promise, dependant, isAwait);
  journal.append(promise, 'reactions', { context, run });
}

export function awaiting(machine: Machine, value: Value): Suspension {
  return suspend('await', value, machine.context);
}

/** Awaits a value, with `node` as the site of the wait. */
export function awaitingAt(machine: Machine, node: TS.Node, value: Value): Outcome {
  const outer = machine.context.site;
  machine.stack.moveTo(at(machine.context, siteAt(node, outer)));
  return after(awaiting(machine, value), (ending) => {
    machine.stack.moveTo(at(machine.context, outer));
    return ending;
  });
}

function drive(machine: Machine, promise: PromiseObject, outcome: Outcome): void {
  if (!(outcome instanceof Suspension))
    return resolve(machine, promise, outcome instanceof Abrupt && !isThrow(outcome) ? outcome.value : outcome);
  machine.stack.moveTo(outcome.pause.context);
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
