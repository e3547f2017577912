// Bluebird: the language's promises, with a time limit and a delay among their methods.
import { callValue } from '../../interpreter/evaluate/calls.js';
import { newPromise, race, settle, subscribe, toPromise } from '../../interpreter/evaluate/promises.js';
import { getProperty } from '../../interpreter/evaluate/properties.js';
import type { Machine } from '../../interpreter/machine.js';
import { throwing } from '../../interpreter/outcome.js';
import { ABSENT, makeError, Native, Unknown, type Behaviour, type Value } from '../../interpreter/values.js';
import { clearTimer, setTimer } from '../../shutdown/timers.js';
import { natives } from './natives.js';
import { callPromisified, PROMISE_METHODS, promiseClass } from './promise.js';
import { sleep } from './timers.js';

const timeout: Behaviour = ({ machine, self, args: [delay] }) => {
  const deadline = newPromise(machine);
  const fire = (): void => settle(machine, deadline, throwing(makeError('operation timed out', 'TimeoutError')));
  const timer = setTimer(machine, { delay, fire, isSleep: false });
  const work = toPromise(machine, self);
  subscribe(machine, work, newPromise(machine), () => clearTimer(machine, timer));
  return race(machine, [work, deadline]);
};

const delay: Behaviour = ({ machine, self, args: [ms] }) =>
  callValue(machine, PROMISE_METHODS.get('then') as Value, self, [
    new Native(({ args }) => sleep(machine, ms, args[0])),
  ]);

/** Which promises are Bluebird's is not tracked: in a program that imports it, all have these. */
export const BLUEBIRD_METHODS = natives({ timeout, delay });

export function usesBluebird(machine: Machine): boolean {
  return machine.singletons.has('module:bluebird');
}

export function bluebird(machine: Machine, promisify: Behaviour): Native {
  const type = promiseClass();
  const fromCallback: Behaviour = ({ args }) => callPromisified(machine, args[0], undefined, []);
  const own = natives({ promisify, fromCallback, delay: ({ args }) => sleep(machine, args[0], args[1]) });
  for (const [name, member] of own) type.slots.set(name, member);
  type.slots.set('attempt', getProperty(machine, type, 'try'));
  type.inherited = (name) => {
    if (name === 'default' || name === 'Promise') return type;
    return /^(call|apply|bind|then)$/.test(name) ? ABSENT : new Unknown({ isForeign: true });
  };
  return type;
}
