// Recognises calls, and what code does, by syntax alone.
import { purposeOf } from '../../../src/guesses/calls.js';
import { ts, type TS } from '../../../src/source/compiler.js';
import { dottedName, isFunction, runsAny, unwrap, type FunctionNode } from '../../../src/source/syntax.js';
import type { Handler } from '../../../src/timeline/timeline.js';

export function isCallOf(node: TS.Node, name: RegExp): node is TS.CallExpression {
  return ts.isCallExpression(node) && name.test(dottedName(node.expression));
}

export function isNewPromise(node: TS.Node): boolean {
  return ts.isNewExpression(node) && node.expression.getText() === 'Promise';
}

export function isExit(node: TS.Node): node is TS.CallExpression {
  return isCallOf(node, /(^|\.)(process|Deno)\.exit$/);
}

/** A signal that the process sends itself. It ends any but process 1, so a rehearsal may not show it as an exit. */
export function isSelfKill(node: TS.Node): node is TS.CallExpression {
  return isCallOf(node, /^process\.kill$/) && node.arguments[0]?.getText() === 'process.pid';
}

/** The exit that a statement consists of. */
export function exitIn(statement: TS.Node | undefined): TS.CallExpression | undefined {
  const call = statement && ts.isExpressionStatement(statement) ? statement.expression : undefined;
  return call && isExit(call) ? call : undefined;
}

export function isLog(node: TS.Node): boolean {
  return (
    ts.isExpressionStatement(node) &&
    ts.isCallExpression(node.expression) &&
    purposeOf(dottedName(node.expression.expression)) === 'logs'
  );
}

export function awaits(code: TS.Node): boolean {
  return runsAny(code, (node) => ts.isAwaitExpression(node) || (ts.isForOfStatement(node) && !!node.awaitModifier));
}

/** Whether the code after this may be skipped. */
export function mayLeave(code: TS.Node): boolean {
  return runsAny(code, (node) => ts.isReturnStatement(node) || ts.isThrowStatement(node) || isExit(node));
}

/** Whether a node is all that its statement does, apart from awaiting it or ignoring its result. */
export function standsAlone(node: TS.Node): boolean {
  const { parent } = node;
  if (ts.isAwaitExpression(parent) || ts.isVoidExpression(parent)) return standsAlone(parent);
  return ts.isExpressionStatement(parent);
}

export function argumentsOf(call: TS.Node): TS.Expression[] {
  return ts.isCallExpression(call) ? call.arguments.map(unwrap) : [];
}

export function callbackOf(call: TS.Node): FunctionNode | undefined {
  const given: readonly TS.Node[] = argumentsOf(call);
  return given.findLast(isFunction);
}

/** What a method is called on. */
export function receiverOf(call: TS.Node): TS.Expression | undefined {
  const callee = ts.isCallExpression(call) ? call.expression : undefined;
  return callee && ts.isPropertyAccessExpression(callee) ? callee.expression : undefined;
}

/** The listeners that a handler's registrations write in place. */
export function inlineListenersOf({ registrations }: Handler): FunctionNode[] {
  return registrations.filter(isListening).flatMap((registration) => callbackOf(registration) ?? []);
}

/** The call with which code listens to the process: for a signal, or for a crash. */
export function isListening(node: TS.Node): node is TS.CallExpression {
  return isCallOf(
    node,
    /(^|\.)process\.(on|once|addListener|prepend\w*Listener)(\.on|\.once)*$|^Deno\.addSignalListener$/,
  );
}
