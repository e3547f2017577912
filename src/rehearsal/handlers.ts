import { ts, type TS } from '../source/compiler.js';
import { descendants, dottedName, enclosingFunction, isFunction, lastName, unwrap } from '../source/syntax.js';
import type { Handler } from '../timeline/timeline.js';
import { isLoggingCall } from './guesses.js';
import type { Machine } from './machine.js';
import { Closure, Native, type Value } from './values.js';

/** The project's function behind a callback, through `bind` and the like. */
export function closureOf(callback: Value): Closure | undefined {
  return callback instanceof Native ? closureOf(callback.wraps) : callback instanceof Closure ? callback : undefined;
}

/** Says what a listener runs, so that `shutdown`, `() => shutdown('SIGINT')` and the like come out the same. */
function describe(machine: Machine, listener: TS.Expression): string {
  const node = unwrap(listener);
  if (!isFunction(node)) return dottedName(node).replace(/\.bind$/, '');
  const calls = [...descendants(node)]
    .filter(ts.isCallExpression)
    .filter((call) => !isLoggingCall(call, machine.program.settings));
  const work = calls.filter((call) => !/^(then|catch|finally|exit|String)$/.test(lastName(call.expression)));
  return (work.length > 0 ? work : calls).map((call) => dottedName(call.expression)).join();
}

/** The handler that a registration belongs to. `node` is a call, or a method that a framework calls. */
export function handlerAt(machine: Machine, node: TS.Node, callback: Value, library?: string): Handler {
  const listener = library === undefined && ts.isCallExpression(node) ? node.arguments[1] : undefined;
  const key = listener
    ? `${node.getSourceFile().fileName}:${enclosingFunction(node)?.pos}:${describe(machine, listener)}`
    : node;
  const handler = machine.handlers.get(key) ?? {
    registrations: [],
    signals: new Set(),
    entry: closureOf(callback)?.node,
    library,
  };
  const names = [
    listener && !ts.isCallExpression(unwrap(listener)) && listener,
    listener && (handler.entry as TS.Expression | undefined),
  ];
  for (const name of names)
    if (name) machine.stopFunctions.add(`${node.getSourceFile().fileName}:${describe(machine, name)}`);
  machine.handlers.set(key, handler);
  if (!handler.registrations.includes(node)) handler.registrations.push(node);
  machine.reached.add(node);
  return handler;
}
