import { awaiting, newPromise, settle } from '../../interpreter/evaluate/promises.js';
import { getProperty } from '../../interpreter/evaluate/properties.js';
import type { Machine } from '../../interpreter/machine.js';
import { bind, suspend, throwing, type Outcome } from '../../interpreter/outcome.js';
import {
  Generator,
  likely,
  List,
  Native,
  settledUnknown,
  Thing,
  type Behaviour,
  type Invocation,
  type PromiseObject,
  type Value,
} from '../../interpreter/values.js';
import { runCallback } from '../../shutdown/exit.js';
import { closureOf } from '../../shutdown/handlers.js';
import { decidesAnything } from '../../shutdown/phases/branches.js';
import { UPTIME_MS } from '../../shutdown/polling.js';
import { arm, clearTimer, queuesForEver, setTimer, TimerHandle } from '../../shutdown/timers.js';
import { whenAborted } from './abort.js';
import { builtinClass, compute, furnish, namespace, natives, type Behaviours } from './natives.js';

/** A date long past, so that the clock's readings look like real ones. */
const EPOCH_MS = 1_700_000_000_000;

/** Milliseconds since the process started. Start-up code sees the time of start-up, however late it is evaluated. */
export function uptime(machine: Machine): number {
  if (machine.shutdownRun) machine.shutdownRun.readClock = true;
  return machine.notes.phase === 'startup' ? 0 : UPTIME_MS + Math.round(machine.eventLoop.now);
}

function setting(repeats: boolean): Behaviour {
  return ({ machine, args: [callback, delay, ...rest] }) => {
    const closure = closureOf(callback);
    const isSleep = !repeats && callback instanceof Native && callback.settles !== undefined;
    const fire = (): void => runCallback(machine, callback, rest);
    return setTimer(machine, {
      delay,
      fire,
      callback,
      isSleep,
      repeats,
      mayPoll: isSleep || !repeats || (closure !== undefined && decidesAnything(closure.node)),
    });
  };
}

const clear: Behaviour = ({ machine, args }) => clearTimer(machine, args[0]);

export function nextTick({ machine, args: [callback, ...rest] }: Invocation): undefined {
  machine.eventLoop.enqueue(machine.context, () => runCallback(machine, callback, rest));
}

/** `process.nextTick`. A function that queues itself for ever is a timer that recurs, or start-up would never end. */
export const queueTick: Behaviour = (invocation) => {
  const {
    machine,
    args: [callback, ...rest],
  } = invocation;
  if (!queuesForEver(machine)) return nextTick(invocation);
  setTimer(machine, { delay: 0, fire: () => runCallback(machine, callback, rest), isSleep: false });
  return undefined;
};

export const TIMER_FUNCTIONS: Behaviours = {
  setTimeout: setting(false),
  setInterval: setting(true),
  setImmediate: ({ machine, args: [callback, ...rest] }) => {
    if (machine.notes.phase !== 'work' || queuesForEver(machine))
      return setting(false)({ machine, self: undefined, args: [callback, 0, ...rest] });
    machine.jobs.soon(() => runCallback(machine, callback, rest));
    return settledUnknown();
  },
  clearTimeout: clear,
  clearInterval: clear,
  clearImmediate: clear,
  queueMicrotask: nextTick,
};

function holding(holdsProcess: boolean): Behaviour {
  return ({ machine, self }) => {
    if (!(self instanceof TimerHandle)) return self;
    machine.journal.set(self, 'isHolding', holdsProcess);
    if (self.timer) self.timer.holdsProcess = holdsProcess;
    return self;
  };
}

export const TIMER_METHODS = natives({
  ref: holding(true),
  unref: holding(false),
  hasRef: ({ self }) => (self as TimerHandle).isHolding,
  close: ({ machine, self }) => clearTimer(machine, self),
  '@@dispose': ({ machine, self }) => clearTimer(machine, self),
  refresh: ({ machine, self }) => {
    // A timer that is still to come is only put off, and one that has fired is set again.
    const isPending = machine.eventLoop.scheduled.some(({ owner }) => owner === self);
    if (!(self instanceof TimerHandle) || self.isCleared || (isPending && !machine.isShuttingDown)) return self;
    if (self.timer && !machine.run?.probe)
      machine.gap(
        machine.site.node,
        '`refresh()` puts off a timer of the shutdown, so whether its waits are bounded is unknown. Leave one deadline that nothing moves.',
      );
    machine.eventLoop.cancel((task) => task.owner === self);
    return arm(machine, self);
  },
});

export function sleep(machine: Machine, delay: Value, value?: Value, signal?: Value, isUnref?: boolean): PromiseObject {
  const promise = newPromise(machine);
  let handle: TimerHandle | undefined = undefined;
  whenAborted(machine, signal, (reason) => {
    clearTimer(machine, handle);
    settle(machine, promise, throwing(reason));
  });
  if (promise.state === 'pending')
    handle = setTimer(machine, { delay, fire: () => settle(machine, promise, value), isSleep: true, isUnref });
  return promise;
}

function sleepWith(machine: Machine, delay: Value, value: Value, options: Value): PromiseObject {
  const option = (name: string): Value => (options instanceof Thing ? getProperty(machine, options, name) : undefined);
  return sleep(machine, delay, value, option('signal'), option('ref') === false);
}

export const promisedTimeout: Behaviour = ({ machine, args }) => sleepWith(machine, args[0], args[1], args[2]);

export function timersPromises(): Thing {
  const immediate: Behaviour = ({ machine, args }) => sleepWith(machine, 0, args[0], args[1]);
  const setInterval: Behaviour = ({ machine, args }) => {
    const next = (): Outcome =>
      bind(awaiting(machine, sleepWith(machine, args[0], args[1], args[2])), (value) =>
        bind(suspend('yield', value, machine.context), next),
      );
    return new Generator(next, true);
  };
  const scheduler = namespace({
    wait: ({ machine, args }) => sleepWith(machine, args[0], undefined, args[1]),
    yield: immediate,
  });
  return namespace({ setTimeout: promisedTimeout, setImmediate: immediate, setInterval }, { scheduler });
}

export function dateClass(): Native {
  const now = (machine: Machine): number => EPOCH_MS + uptime(machine);
  const timeOf = (machine: Machine, given: Value): Value => {
    if (given === undefined) return now(machine);
    return typeof likely(given) === 'number' ? given : settledUnknown();
  };
  return builtinClass(
    'Date',
    ({ machine, args: [given] }) => {
      const time = timeOf(machine, given);
      return furnish(new Thing(), { getTime: () => time, valueOf: () => time }, { '@@time': time });
    },
    { now: ({ machine }) => now(machine) },
  );
}

export function performanceObject(): Thing {
  return namespace({ now: ({ machine }) => uptime(machine) });
}

export function hrtime(): Native {
  const NANOSECONDS_PER_MS = 1e6;
  const elapsed: Behaviour = ({ machine, args: [since] }) =>
    new List([
      compute([since instanceof List ? since.items[0] : 0], (seconds: number) => uptime(machine) / 1000 - seconds),
      0,
    ]);
  return furnish(new Native(elapsed), { bigint: ({ machine }) => uptime(machine) * NANOSECONDS_PER_MS });
}
