import { callValue } from '../../interpreter/evaluate/calls.js';
import { itemsOf } from '../../interpreter/evaluate/iteration.js';
import {
  newPromise,
  race,
  resolve,
  resolversOf,
  settle,
  settledPromise,
  subscribe,
  toPromise,
} from '../../interpreter/evaluate/promises.js';
import type { Machine } from '../../interpreter/machine.js';
import { Abrupt, isThrow, throwing } from '../../interpreter/outcome.js';
import {
  Callable,
  isNullish,
  List,
  makeError,
  Native,
  PromiseObject,
  record,
  Unknown,
  type Value,
} from '../../interpreter/values.js';
import { noting } from '../../shutdown/notes.js';
import { builtinClass, natives } from './natives.js';

function isCallable(value: Value): boolean {
  return value instanceof Callable || value instanceof Unknown;
}

function then(machine: Machine, source: Value, onValue: Value, onError: Value): PromiseObject {
  const result = newPromise(machine);
  subscribe(machine, toPromise(machine, source), result, (ending) => {
    const fails = ending instanceof Abrupt;
    const callback = fails ? onError : onValue;
    if (!isCallable(callback)) return settle(machine, result, ending);
    if (fails) machine.shutdownRun?.note({ kind: 'caught' });
    resolve(machine, result, callValue(machine, callback, undefined, [fails ? ending.value : ending]));
  });
  return result;
}

function andFinally(machine: Machine, source: Value, callback: Value): PromiseObject {
  const result = newPromise(machine);
  subscribe(machine, toPromise(machine, source), result, (ending) => {
    const cleanup = newPromise(machine);
    if (ending instanceof Abrupt) machine.shutdownRun?.note({ kind: 'unwinding' });
    resolve(machine, cleanup, isCallable(callback) ? callValue(machine, callback, undefined, []) : undefined);
    subscribe(machine, cleanup, result, (own) => settle(machine, result, own instanceof Abrupt ? own : ending));
  });
  return result;
}

export const PROMISE_METHODS = natives({
  then: ({ machine, self, args }) => then(machine, self, args[0], args[1]),
  catch: ({ machine, self, args }) => then(machine, self, undefined, args[0]),
  finally: ({ machine, self, args }) => andFinally(machine, self, args[0]),
});

/** Settles once all the values have. `decides` names the endings that settle it at once. */
function gather(
  machine: Machine,
  values: readonly Value[],
  decides: (ending: Value | Abrupt) => boolean,
  conclude: (endings: readonly (Value | Abrupt)[]) => Value | Abrupt,
): PromiseObject {
  const result = newPromise(machine);
  const endings = new Map<number, Value | Abrupt>();
  if (values.length === 0) settle(machine, result, conclude([]));
  values.forEach((value, index) =>
    subscribe(machine, toPromise(machine, value), result, (ending) => {
      machine.journal.put(endings, index, ending);
      if (decides(ending)) settle(machine, result, ending);
      else if (endings.size === values.length)
        settle(machine, result, conclude(values.map((_, position) => endings.get(position))));
    }),
  );
  return result;
}

export function all(machine: Machine, values: readonly Value[]): PromiseObject {
  return gather(machine, values, isThrow, (endings) => new List(endings as Value[]));
}

function allSettled(machine: Machine, values: readonly Value[]): PromiseObject {
  function describe(ending: Value | Abrupt): Value {
    if (!(ending instanceof Abrupt)) return record({ status: 'fulfilled', value: ending });
    machine.shutdownRun?.note({ kind: 'caught' });
    return record({ status: 'rejected', reason: ending.value });
  }
  return gather(
    machine,
    values,
    () => false,
    (endings) => new List(endings.map(describe)),
  );
}

function raceBudgets(machine: Machine, values: readonly Value[]): PromiseObject {
  for (const value of values)
    if (value instanceof PromiseObject && value.settledEarlyBy)
      machine.shutdownRun?.note({ kind: 'spent-budget', how: 'started-early', origin: value.settledEarlyBy });
  return race(machine, values);
}

/** A promise that other code settles. What `setUp` waits for is taken to be what it waits for. */
export function promised(machine: Machine, setUp: (promise: PromiseObject) => void): PromiseObject {
  const promise = newPromise(machine);
  machine.within(noting(machine.context, { executor: promise }), () => setUp(promise));
  return promise;
}

/** Calls a function that takes a Node-style callback last. The promise stands for that callback. */
export function callPromisified(
  machine: Machine,
  callee: Value,
  self: Value,
  args: readonly Value[],
  givesValue = true,
): PromiseObject {
  return promised(machine, (promise) => {
    const done = new Native(({ args: [error, value] }) => {
      const outcome = givesValue ? value : undefined;
      return void resolve(machine, promise, isNullish(error) ? outcome : throwing(error));
    });
    done.settles = resolversOf(promise)[0].settles;
    const result = callValue(machine, callee, self, [...args, done]);
    if (isThrow(result)) resolve(machine, promise, result);
  });
}

function adopt(machine: Machine, ending: Value | Abrupt): PromiseObject {
  if (ending instanceof PromiseObject) return ending;
  const promise = newPromise(machine);
  resolve(machine, promise, ending);
  return promise;
}

export function promiseClass(): Native {
  return builtinClass(
    'Promise',
    ({ machine, args }) =>
      promised(machine, (promise) => {
        const result = callValue(machine, args[0], undefined, resolversOf(promise));
        if (isThrow(result)) resolve(machine, promise, result);
      }),
    {
      resolve: ({ machine, args }) => adopt(machine, args[0]),
      reject: ({ machine, args }) => settledPromise(machine, throwing(args[0])),
      try: ({ machine, args }) => adopt(machine, callValue(machine, args[0], undefined, args.slice(1))),
      all: ({ machine, args }) => all(machine, itemsOf(machine, args[0])),
      allSettled: ({ machine, args }) => allSettled(machine, itemsOf(machine, args[0])),
      race: ({ machine, args }) => raceBudgets(machine, itemsOf(machine, args[0])),
      any: ({ machine, args }) =>
        gather(
          machine,
          itemsOf(machine, args[0]),
          (ending) => !isThrow(ending),
          () => throwing(makeError('All promises were rejected', 'AggregateError')),
        ),
      withResolvers: ({ machine }) => {
        const promise = promised(machine, () => undefined);
        const [fulfil, reject] = resolversOf(promise);
        return record({ promise, resolve: fulfil, reject });
      },
    },
  );
}
