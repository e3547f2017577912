/** What unseen code does with the functions that a followed piece of work hands to it. */

import { suggests } from '../../guesses/suggests.js';
import { callValue } from '../../interpreter/evaluate/calls.js';
import type { Machine } from '../../interpreter/machine.js';
import type { Abrupt } from '../../interpreter/outcome.js';
import { render } from '../../interpreter/render.js';
import { Callable, Closure, Native, Unknown, type Value } from '../../interpreter/values.js';
import { setOf } from '../../source/sets.js';
import { isAsync } from '../../source/syntax.js';
import { runCallback } from '../exit.js';

/** The events by which a stream or an outside call goes on. */
const PROGRESS = setOf('response data end finish close exit message done');

export function unknownArguments(callback: Value): Value[] {
  const parameters = callback instanceof Closure ? callback.node.parameters : [];
  return parameters.map(({ name }) =>
    suggests('error', name.getText()) ? undefined : new Unknown({ isForeign: true }),
  );
}

/** Whether a function is to be told how a call ended: it takes an error first, or a promise hangs on it. */
function isCompletion(machine: Machine, callback: Value): boolean {
  const [first] = callback instanceof Closure ? callback.node.parameters : [];
  return first
    ? suggests('error', first.name.getText()) || machine.notes.executor !== undefined
    : callback instanceof Native;
}

/** Returns the call's result, where that follows. */
export function handToUnseen(machine: Machine, method: string, args: readonly Value[]): Value | Abrupt {
  const callback = args.findLast((argument) => argument instanceof Callable);
  if (!callback) return undefined;
  const listens = method === 'on' || method === 'once';
  // A wrapper, such as a span or a transaction, runs the function and passes on its promise.
  if (!listens && callback instanceof Closure && isAsync(callback.node))
    return callValue(machine, callback, undefined, unknownArguments(callback));
  if (listens ? PROGRESS.has(args[0]) : isCompletion(machine, callback) || method === 'request' || method === 'get')
    machine.jobs.soon(() => runCallback(machine, callback, unknownArguments(callback)), {
      kind: 'call',
      site: machine.site,
      text: render(args[0]),
      isEvent: listens,
    });
  return undefined;
}
