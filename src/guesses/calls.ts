/** Guesses about what a call of unseen code does. */
import type { Settings } from '../settings/settings.js';
import { ts, type TS } from '../source/compiler.js';
import { memoise } from '../source/memoise.js';
import type { Site } from '../source/site.js';
import { contains, dottedName, enclosingFunction, isNamed, lastName, runsAny, unwrap } from '../source/syntax.js';
import type { Value } from '../interpreter/values.js';
import { isResourceName } from './names.js';

const LOG_LEVEL = /^(log|info|warn|warning|error|debug|trace|fatal|verbose|silly|notice|success|crit|critical|http)$/;

export const looksLikeLogging = memoise((call: TS.CallExpression): boolean => {
  const callee = unwrap(call.expression);
  if (!LOG_LEVEL.test(lastName(callee))) return false;
  if (ts.isPropertyAccessExpression(callee))
    return /log|console|pino|winston|consola/i.test(dottedName(callee.expression));
  const [first] = call.arguments;
  return (
    /^(log|debug)$/.test(lastName(callee)) &&
    first !== undefined &&
    (ts.isStringLiteralLike(first) || ts.isTemplateExpression(first))
  );
});

export function isLoggingCall(call: TS.CallExpression, settings: Settings): boolean {
  return looksLikeLogging(call) || isNamed(call.expression, settings.loggers);
}

/** What a call of unseen code does, going by its dotted name. */
export function purposeOf(name: string): 'logs' | 'measures' | 'returns-at-once' | 'unknown' {
  const [method = '', ...owners] = name.split('.').reverse();
  if (LOG_LEVEL.test(method) || /^(log|print)([A-Z]|$)/.test(method) || /(stdout|stderr)\.write$/.test(name))
    return 'logs';
  if (
    /^(inc|incr|increment|observe|record\w*|capture\w*|track\w*|count|gauge|histogram|timing|writeReport|report\w*|notify|noticeError)$/.test(
      method,
    )
  )
    return 'measures';
  if (method === 'add' && /count|metric/i.test(owners.join())) return 'measures';
  if (/logg(er|ing)|\blog\b|winston|pino|stdout|stderr/i.test(owners[0] ?? '') || /^flush\w*Log/i.test(method))
    return 'returns-at-once';
  return /Sync$|^(remove\w*Listeners?|off|on|once|emit|unref|ref|abort|kill|clear|toString)$/.test(method)
    ? 'returns-at-once'
    : 'unknown';
}

/** Whether a function of the project's that cannot be seen may stop, drain or exit. One that only reads does not. */
export function mayMatter(name: string): boolean {
  const [method = '', owner] = name.split('.').reverse();
  if (owner === undefined) return !/^(get|is|has|to|format|parse)[A-Z]/.test(method);
  return (
    !isResourceName(owner) &&
    /close|stop|shut|destroy|dispos|drain|terminat|clean|exit|finish|wait|^(end|handler|hook|fn|callback|cb|run|call|apply|execute)$/i.test(
      method,
    )
  );
}

export function mayExit(name: string): boolean {
  return /^(die|quit|crash|bail|panic)$|exit\w*$/i.test(name);
}

const CLOSES_SLOWLY = /^\$?(close|quit|end|disconnect|shutdown|drain|flush|forceFlush|terminate)/i;

/** Whether a function that unseen code is given is called when a close has finished. */
export function takesCompletionCallback(method: string): boolean {
  return CLOSES_SLOWLY.test(method) || /^(stop|destroy|dispose|tryShutdown|graceful\w*)$/.test(method);
}

/** Whether a function that unseen code is given during start-up is called once that code is ready. */
export function callsBackWhenReady(method: string): boolean {
  return /^(listen|ready|after|connect|open|start|init\w*|bindAsync|sync|prepare|load|p?[rR]etry|startActiveSpan)$/.test(
    method,
  );
}

/** Whether a call that is given a class returns its instance, as `app.get(Service)` does. */
export function asksContainer(method: string): boolean {
  return method === 'get' || method === 'resolve';
}

/** Whether unseen code that is given a function returns one that does the same. */
export function wrapsFunction(method: string): boolean {
  return /^(once|onetime|memoi[sz]e|pMemoize)$/.test(method);
}

/** Whether a call is a `listen(port)`. One that is awaited gives something other than the server. */
export function listensOnPort(call: TS.Node): boolean {
  if (!ts.isCallExpression(call) || lastName(call.expression) !== 'listen') return false;
  const [first, second] = call.arguments;
  // A wrapper is given the application first.
  const port = first && /^\w*app$/i.test(first.getText()) ? second : first;
  if (!port || ts.isFunctionLike(port) || ts.isObjectLiteralExpression(port)) return false;
  // One whose result is dropped may be called on the server itself, which is then of some other kind.
  const isOnServer = ts.isExpressionStatement(call.parent) && !/app\.listen$/i.test(dottedName(call.expression));
  return !isOnServer && !ts.isAwaitExpression(call.parent) && /^\d+$|port\b/i.test(port.getText());
}

export function isReadyEvent(event: Value): boolean {
  return typeof event === 'string' && /^(ready|connect|connected|open|listening|online)$/.test(event);
}

export function isEndEvent(event: Value): boolean {
  return (
    typeof event === 'string' &&
    /^(close|closed|end|exit|finish|drain|drained|idle|stopped|disconnect|disconnected)$/.test(event)
  );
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
  return CLOSES_SLOWLY.test(call.name) || /^Promise\b/.test(maker?.type?.getText() ?? '');
}

/** Whether the argument of a call of unseen code may be a limit on how long that call takes. */
export function isTimeoutLike(name: string): boolean {
  return /timeout|deadline|grace|signal|wait|delay|Ms$/i.test(name);
}

/** The same, for an option. `wait: true` asks for more waiting, and the delay of a message only puts off its delivery. */
export function isTimeoutOption(method: string, name: string, value: unknown): boolean {
  const isDeliveryDelay = /^delay/i.test(name) && /^(send|publish|enqueue|add|schedule)/.test(method);
  return isTimeoutLike(name) && !isDeliveryDelay && !(value === true && /^wait/i.test(name));
}

export function isInLoopOverItems(call: TS.Node): boolean {
  const isLoop = (node: TS.Node): boolean =>
    ts.isForOfStatement(node) ||
    (ts.isCallExpression(node) && node !== call && /^(forEach|map)$/.test(lastName(node.expression)));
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
    runsAny(
      loop,
      (node) =>
        ts.isIfStatement(node) && /idle|busy|active|request|flight|_httpMessage/i.test(node.expression.getText()),
    )
  );
}

export function mayBeBoundedByDecorator(method: TS.Node): boolean {
  return (
    ts.isMethodDeclaration(method) &&
    (ts.getDecorators(method) ?? []).some((decorator) => /time|bound|deadline|limit|\(\d/i.test(decorator.getText()))
  );
}
