/** Guesses about what a call of unseen code does. */
import type { Settings } from '../settings/settings.js';
import { ts, type TS } from '../source/compiler.js';
import { memoise } from '../source/memoise.js';
import { setOf } from '../source/sets.js';
import type { Site } from '../source/site.js';
import {
  contains,
  dottedName,
  enclosingFunction,
  isNamed,
  isPromiseType,
  lastName,
  runsAny,
  unwrap,
} from '../source/syntax.js';
import { suggests } from './suggests.js';

const LOG_LEVELS = setOf(
  'log info warn warning error debug trace fatal verbose silly notice success crit critical http',
);
const INSTANT_METHODS = setOf(
  'removeListener removeAllListeners removeEventListener off on once emit unref ref abort kill clear toString',
);
const READY_EVENTS = setOf('ready connect connected open listening online');
const END_EVENTS = setOf('close closed end exit finish drain drained idle stopped disconnect disconnected');

const looksLikeLogging = memoise((call: TS.CallExpression): boolean => {
  const callee = unwrap(call.expression);
  if (!LOG_LEVELS.has(lastName(callee))) return false;
  if (ts.isPropertyAccessExpression(callee)) return suggests('logger', dottedName(callee.expression));
  const [first] = call.arguments;
  return (
    ['log', 'debug'].includes(lastName(callee)) &&
    first !== undefined &&
    (ts.isStringLiteralLike(first) || ts.isTemplateExpression(first))
  );
});

export function isLoggingCall(call: TS.CallExpression, settings: Settings): boolean {
  return looksLikeLogging(call) || isNamed(call.expression, settings.loggers);
}

/** What a call of unseen code does, going by its dotted name. */
export function purposeOf(name: string): 'logs' | 'measures' | 'returns-at-once' | 'unknown' {
  const [method = '', owner = ''] = name.split('.').reverse();
  const isOutput = method === 'write' && (owner === 'stdout' || owner === 'stderr');
  if (LOG_LEVELS.has(method) || isOutput || suggests('logFunction', method)) return 'logs';
  if (suggests('measures', method) || (method === 'add' && suggests('counter', name))) return 'measures';
  const isInstant = INSTANT_METHODS.has(method) || suggests('logger', owner) || suggests('synchronous', method);
  return isInstant ? 'returns-at-once' : 'unknown';
}

/** Whether a function of the project's that cannot be seen may stop, drain or exit. One that only reads does not. */
export function mayMatter(name: string): boolean {
  const [method = '', owner] = name.split('.').reverse();
  return owner === undefined
    ? !suggests('onlyReads', method)
    : !suggests('resource', owner) && suggests('takesPart', method);
}

/** Whether a call of unseen code closes a database or cache. */
export function closesStore(name: string): boolean {
  const [method = '', owner = ''] = name.split('.').reverse();
  if (method === '$disconnect') return true;
  if (method === 'quit') return suggests('resource', owner) && !suggests('subscriber', name);
  return (
    ['close', 'end', 'destroy', 'disconnect'].includes(method) &&
    suggests('store', owner) &&
    !suggests('subscriber', name)
  );
}

/** Whether a call of unseen code may stop or drain intake. */
export function mayStopIntake(name: string): boolean {
  const [method = '', owner = ''] = name.split('.').reverse();
  return suggests('intake', owner) && suggests('endsSomething', method);
}

/** Whether a call of unseen code may end long-lived clients. With `isAnyOwner`, only the method's name has to say so. */
export function mayEndClients(name: string, isAnyOwner: boolean): boolean {
  const [method = '', owner = ''] = name.split('.').reverse();
  return suggests('endsClient', method) && owner !== '' && (isAnyOwner || suggests('client', owner));
}

/** Whether a function that unseen code is given is called when a close has finished. */
export function takesCompletionCallback(method: string): boolean {
  return suggests('closes', method) || suggests('stops', method);
}

/** Whether a call that is given a class returns its instance, as `app.get(Service)` does. */
export function asksContainer(method: string): boolean {
  return method === 'get' || method === 'resolve';
}

/** Whether a call is a `listen(port)`. One that is awaited gives something other than the server. */
export function listensOnPort(call: TS.Node): boolean {
  if (!ts.isCallExpression(call) || lastName(call.expression) !== 'listen') return false;
  const [first, second] = call.arguments;
  // A wrapper is given the application first.
  const port = first && ts.isIdentifier(first) && suggests('application', first.text) ? second : first;
  if (!port || ts.isFunctionLike(port) || ts.isObjectLiteralExpression(port)) return false;
  // One whose result is dropped may be called on the server itself, which is then of some other kind.
  const isOnServer =
    ts.isExpressionStatement(call.parent) &&
    !suggests('application', dottedName(call.expression).slice(0, -'listen'.length));
  return (
    !isOnServer && !ts.isAwaitExpression(call.parent) && (ts.isNumericLiteral(port) || suggests('port', port.getText()))
  );
}

export function isReadyEvent(event: unknown): boolean {
  return READY_EVENTS.has(event);
}

export function isEndEvent(event: unknown): boolean {
  return END_EVENTS.has(event);
}

/** An unknown that is awaited where it is made is a promise. One that a callback merely returns is often not. */
export function isLikelyAsync(
  call: { readonly site: Site; readonly name: string },
  at: TS.Node,
  isAwaited: boolean,
): boolean {
  const maker = enclosingFunction(call.site.node);
  if (
    isAwaited &&
    contains(enclosingFunction(at) ?? at.getSourceFile(), call.site.node) &&
    (maker === enclosingFunction(at) || contains(at, call.site.node))
  )
    return true;
  return suggests('closes', call.name) || isPromiseType(maker?.type);
}

/** Whether an option may limit how long a call takes. `wait: true` asks for more waiting, and the delay of a message only puts off its delivery. */
export function isTimeoutOption(method: string, name: string, value: unknown): boolean {
  const isDeliveryDelay = name.toLowerCase().startsWith('delay') && suggests('sendsMessage', method);
  return suggests('timeLimit', name) && !isDeliveryDelay && !(value === true && name.startsWith('wait'));
}

export function isInLoopOverItems(call: TS.Node): boolean {
  const isLoop = (node: TS.Node): boolean =>
    ts.isForOfStatement(node) ||
    (ts.isCallExpression(node) && node !== call && ['forEach', 'map'].includes(lastName(node.expression)));
  return ts.findAncestor(call, isLoop) !== undefined;
}

/** A socket that is destroyed only under a condition, inside the loop over all of them, is an idle one. */
export function sparesBusySockets(destroy: TS.Node): boolean {
  const loop = ts.findAncestor(
    destroy.parent,
    (node) => ts.isIterationStatement(node, false) || ts.isFunctionLike(node),
  );
  return (
    loop !== undefined &&
    runsAny(loop, (node) => ts.isIfStatement(node) && suggests('idleTest', node.expression.getText()))
  );
}

export function mayBeBoundedByDecorator(method: TS.Node): boolean {
  return (
    ts.isMethodDeclaration(method) &&
    (ts.getDecorators(method) ?? []).some(
      (decorator) => suggests('timeLimitDecorator', decorator.getText()) || runsAny(decorator, ts.isNumericLiteral),
    )
  );
}
