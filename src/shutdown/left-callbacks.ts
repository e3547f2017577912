/** The shutdown waits by leaving a function where work will call it once it is done. */

import { suggests } from '../guesses/suggests.js';
import { at } from '../interpreter/context.js';
import { callValue } from '../interpreter/evaluate/calls.js';
import { newPromise, settle } from '../interpreter/evaluate/promises.js';
import { Machine } from '../interpreter/machine.js';
import { Abrupt } from '../interpreter/outcome.js';
import {
  Callable,
  Closure,
  Holder,
  Native,
  PromiseObject,
  Thing,
  type Value,
  type Stored,
} from '../interpreter/values.js';
import { isOpen } from '../timeline/shutdown.js';
import type { Wait } from '../timeline/timeline.js';
import { depend } from './dependencies.js';
import { runCallback } from './exit.js';
import { noting, shutdownOf } from './notes.js';
import { Run } from './run.js';
import { beginWait, DRAIN_MS, later, workEnd } from './waits.js';

function callbackIn(value: Value): Callable | undefined {
  if (value instanceof Callable) return value instanceof Native && value.settles?.rejects ? undefined : value;
  if (!(value instanceof Thing)) return undefined;
  const fulfils = ([name, field]: [string, Stored]): boolean =>
    field instanceof Native ? field.settles?.rejects === false : field instanceof Closure && suggests('resolver', name);
  return [...value.slots].find(fulfils)?.[1] as Callable | undefined;
}

/** Work that finishes does call back, even where that is out of sight. */
function callBackInTime(machine: Machine, run: Run, wait: Wait, end: () => void): void {
  const { now } = machine.eventLoop;
  const prompt = (wait.kind === 'drain' ? workEnd(machine, run) : now) + 2 * DRAIN_MS;
  const duration = run.scenario.durations?.get(wait.key);
  if (machine.jobs.piece && wait.kind === 'drain') run.unsettled.set(wait, end);
  else later(machine, duration === undefined ? prompt : now + duration, wait, end);
}

/** As in `new Promise((resolve) => this.waiters.push(resolve))`. */
function waitByPromise(
  machine: Machine,
  run: Run,
  callback: Callable,
  promise: PromiseObject,
  kind: Wait['kind'],
): void {
  if (promise.state !== 'pending' || promise.wait || promise.born < run.born || callback.born < promise.born) return;
  const called = newPromise(machine);
  const wait = beginWait(machine, run, called, { kind, by: 'promise' }, promise.context.site);
  depend(machine, called, promise);
  const context = at(machine.context, wait.begin.site);
  callBackInTime(machine, run, wait, () => {
    settle(machine, called, undefined);
    if (promise.state !== 'pending') return;
    if (!machine.jobs.piece) run.forced ??= wait;
    machine.within(context, () => callValue(machine, callback, undefined, []));
  });
}

/** As in `if (running > 0) waiters.push(done)`. */
function waitByCallback(machine: Machine, run: Run, callback: Closure): void {
  const wait = beginWait(machine, run, newPromise(machine), { kind: 'drain', by: 'promise' });
  const { context } = machine;
  run.leftCallbacks.set(callback, wait);
  callBackInTime(machine, run, wait, () => {
    if (isOpen(wait)) machine.within(context, () => runCallback(machine, callback, []));
  });
}

/** The shutdown stores a value in `holder`. If that leaves a callback where only work will find it, it is a wait. */
export function noteStored(machine: Machine, holder: Holder, value: Value, kind: Wait['kind'] = 'drain'): void {
  const run = machine.shutdownRun;
  const callback = run && holder.born < run.born && callbackIn(value);
  if (!callback) return;
  const promise = (callback instanceof Native && callback.settles?.promise) || machine.notes.executor;
  if (promise) waitByPromise(machine, run, callback, promise, kind);
  else if (kind === 'drain' && callback instanceof Closure && run.sawBusy.tick === run.tick)
    waitByCallback(machine, run, callback);
}

/** Calls a function. One that the shutdown has left behind ends its wait, and is part of the shutdown whoever calls it. */
export function callLeft(machine: Machine, closure: Closure, enter: () => Value | Abrupt): Value | Abrupt {
  const { run } = machine;
  const wait = run?.leftCallbacks.get(closure);
  if (!run || !wait?.begin.listener || run.probe || !isOpen(wait)) return enter();
  if (machine.isShuttingDown && machine.recorder.cause) wait.left = run.moment();
  else wait.end = run.ending('finished');
  const { listener, handler, site } = wait.begin;
  return machine.within(noting(shutdownOf(listener, site), { handler }), enter);
}
