/** Tells which registrations are one handler. */
import { isLoggingCall } from '../guesses/calls.js';
import { Closure, Native, type Value } from '../interpreter/values.js';
import type { Settings } from '../settings/settings.js';
import { ts, type TS } from '../source/compiler.js';
import { declarationsOf } from '../source/declarations.js';
import { setOf } from '../source/sets.js';
import { descendants, dottedName, enclosingFunction, isFunction, lastName, unwrap } from '../source/syntax.js';

/** Calls that only pass on the outcome of a listener's work. */
const CHAINING = setOf('then catch finally exit String');

/** The project's function behind a callback, through `bind` and the like. */
export function closureOf(callback: Value): Closure | undefined {
  if (callback instanceof Native) return closureOf(callback.wraps);
  return callback instanceof Closure ? callback : undefined;
}

/** Says what a listener runs, so that `shutdown`, `() => shutdown('SIGINT')` and the like come out the same. */
function describe(listener: TS.Expression, settings: Settings): string {
  const node = unwrap(listener);
  if (!isFunction(node))
    return dottedName(node).slice(0, dottedName(node).endsWith('.bind') ? -'.bind'.length : undefined);
  const calls = descendants(node)
    .filter(ts.isCallExpression)
    .filter((call) => !isLoggingCall(call, settings));
  const work = calls.filter((call) => !CHAINING.has(lastName(call.expression)));
  return (work.length > 0 ? work : calls).map((call) => dottedName(call.expression)).join();
}

/** Listeners that make the same calls still differ if only one of them passes a callback, and so waits. */
function callbacksIn(listener: TS.Expression): number {
  const calls = descendants(listener).filter(ts.isCallExpression);
  return calls.filter((call) => call.arguments.some(isFunction) && !CHAINING.has(lastName(call.expression))).length;
}

function functionNamed(name: TS.Expression): TS.Expression | undefined {
  const scope = ts.isIdentifier(name) && ts.findAncestor(name, (outer) => declarationsOf(outer).has(name.text));
  const declaration = scope && declarationsOf(scope).get(name.text);
  const value = declaration && ts.isVariableDeclaration(declaration) ? declaration.initializer : declaration;
  return value && isFunction(value) ? (value as TS.Expression) : undefined;
}

/** The file and name of the function that a registration's listener is, and of any that it does nothing but call. */
export function stopFunctionsOf(registration: TS.Node, settings: Settings): string[] {
  const listener = ts.isCallExpression(registration) ? registration.arguments[1] : undefined;
  if (!listener || (ts.isCallExpression(listener) && lastName(listener.expression) !== 'bind')) return [];
  const names = [listener, functionNamed(listener)].map((node) => node && describe(node, settings));
  return names.flatMap((name) => (name ? `${registration.getSourceFile().fileName}:${name}` : []));
}

/** The same for the registrations that run the same function. */
export function identityOfListener(registration: TS.Node, settings: Settings): unknown {
  const listener = ts.isCallExpression(registration) ? registration.arguments[1] : undefined;
  if (!listener) return registration;
  const place = `${registration.getSourceFile().fileName}:${enclosingFunction(registration)?.pos}`;
  return `${place}:${describe(listener, settings)}:${callbacksIn(listener)}`;
}
