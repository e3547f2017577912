// Where a shutdown's events lie in the code.
import { ts, type TS } from '../../../src/source/compiler.js';
import { nodesOf, type Site } from '../../../src/source/site.js';
import {
  contains,
  dottedName,
  enclosingFunction,
  hasModifier,
  isFunction,
  lastName,
  runsAny,
  unwrap,
  type FunctionNode,
} from '../../../src/source/syntax.js';
import type { Handler, Timeline } from '../../../src/timeline/timeline.js';
import { isExported, meansTheSameAt, mentionsOf, usesOf } from './names.js';
import { siblingsOf, statementOf } from './statements.js';

/** `timer = undefined`, which often follows a stop and belongs with it. */
const CLEARS_HOLDER = /^[\w.#$]+ = (null|undefined);?$/;

/** The calls from a handler's registration to a site, innermost first. */
export function pathOf(site: Site, { registrations }: Handler): TS.Node[] {
  const nodes = [...nodesOf(site)];
  const end = nodes.findIndex((node) => registrations.includes(node));
  return end < 0 ? nodes : nodes.slice(0, end);
}

export function passesThrough(site: Site, code: TS.Node): boolean {
  return [...nodesOf(site)].some((node) => contains(code, node));
}

/** Whether a run was seen to do anything in some code. */
export function isSeenIn({ events, waits }: Timeline, code: TS.Node): boolean {
  return [...events, ...waits.map(({ begin }) => begin)].some(({ site }) => passesThrough(site, code));
}

/** Whether a run has an event at this very call. */
export function hasEventAt({ events }: Timeline, call: TS.Node): boolean {
  return events.some(({ site }) => site.node === call);
}

export function isCallOf(node: TS.Node, name: RegExp): node is TS.CallExpression {
  return ts.isCallExpression(node) && name.test(dottedName(node.expression));
}

export function isExit(node: TS.Node): node is TS.CallExpression {
  return isCallOf(node, /(^|\.)(process|Deno)\.exit$/);
}

/** The exit that a statement consists of. */
export function exitIn(statement: TS.Node | undefined): TS.CallExpression | undefined {
  const call = statement && ts.isExpressionStatement(statement) ? statement.expression : undefined;
  return call && isExit(call) ? call : undefined;
}

export function isLog(node: TS.Node): boolean {
  return ts.isExpressionStatement(node) && isCallOf(node.expression, /(^|\.)(console|\w*log(ger)?|debug)(\.\w+)?$/i);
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

function isPartOfShutdown(use: TS.Node, { registrations }: Handler): boolean {
  const isStop = (node: TS.Node): boolean =>
    registrations.includes(node) ||
    isCallOf(node, /^process\.(off|removeListener)$/) ||
    (isListening(node) && /SIG(TERM|INT)|uncaught|unhandled|\bexit\b/.test(node.arguments[0]?.getText() ?? ''));
  // In a chain of `.on()` calls, each one holds the earlier ones too.
  const isGiven = (node: TS.Node): boolean =>
    !ts.isCallExpression(node) || node === use || use.pos >= node.arguments.pos;
  return ts.findAncestor(use, (node) => isStop(node) && isGiven(node)) !== undefined;
}

/** Whether only its own file can name a declaration. */
function isPrivate(declaration: TS.Node, name: TS.MemberName): boolean {
  if (ts.isClassElement(declaration))
    return ts.isPrivateIdentifier(name) || hasModifier(declaration, ts.SyntaxKind.PrivateKeyword);
  if (!ts.isFunctionDeclaration(declaration) && !ts.isVariableDeclaration(declaration)) return false;
  return !isExported(declaration);
}

/** Whether code besides this shutdown may call the function that holds a node. What is exported may be called by anything. */
export function isShared(node: TS.Node, handler: Handler, seen: readonly TS.Node[] = []): boolean {
  const owner = ts.findAncestor(node, isFunction);
  if (!owner || seen.includes(owner) || isPartOfShutdown(owner.parent, handler)) return false;
  const holder = ts.isFunctionDeclaration(owner) || ts.isMethodDeclaration(owner) ? owner : owner.parent;
  if (ts.isCallOrNewExpression(holder) || ts.isParenthesizedExpression(holder)) return isShared(holder, handler, seen);
  const { name } = holder as TS.NamedDeclaration;
  if (!name || !ts.isMemberName(name) || !isPrivate(holder, name)) return true;
  const uses = ts.isClassElement(holder) || !ts.isIdentifier(name) ? mentionsOf(name.text, name) : usesOf(name);
  return uses.some(
    (use) =>
      use !== name &&
      !isPartOfShutdown(use, handler) &&
      (!enclosingFunction(use) || isShared(use, handler, [...seen, owner])),
  );
}

/** The statement that does what a node does and nothing else, with the `if` or loop that only serves it. */
export function stepOf(node: TS.Node): TS.Node | undefined {
  let step = statementOf(node);
  if (!ts.isExpressionStatement(step) && !ts.isCallExpression(step)) return undefined;
  for (;;) {
    const isOnly =
      ts.isBlock(step.parent) && siblingsOf(step).every((one) => one === step || CLEARS_HOLDER.test(one.getText()));
    const outer = isOnly ? step.parent.parent : step.parent;
    if ((ts.isIfStatement(outer) && !outer.elseStatement) || ts.isForOfStatement(outer)) step = outer;
    else if (isFunction(outer) && ts.isCallExpression(outer.parent) && lastName(outer.parent.expression) === 'forEach')
      step = statementOf(outer.parent);
    else return siblingsOf(step).length > 0 ? step : undefined;
  }
}

/** A step that comes too late, and the statement of the wait that it should come before. */
export interface LateStep {
  readonly step: TS.Node;
  readonly anchor: TS.Node;
}

/** Whether a step would take an `await` out of its function, to one that may not allow it. */
export function wouldStrandAwait({ step, anchor }: LateStep): boolean {
  return awaits(step) && enclosingFunction(step) !== enclosingFunction(anchor);
}

/** Finds where a step follows a wait in one function, or in the wait's callback, and could stand before it instead. */
export function findLateStep(steps: readonly TS.Node[], wait: Site, handler: Handler): LateStep | undefined {
  const isBranch = (node: TS.Node): boolean =>
    ts.isIfStatement(node) || ts.isCatchClause(node) || ts.isCaseBlock(node) || ts.isIterationStatement(node, false);
  for (const step of steps.flatMap((node) => stepOf(node) ?? [])) {
    if (passesThrough(wait, step)) continue;
    for (const call of pathOf(wait, handler)) {
      const anchor = ts.findAncestor(
        statementOf(call),
        (node) => !ts.isSourceFile(node) && contains(node.parent, step),
      );
      if (!anchor || !ts.isStatement(anchor) || ts.isFunctionDeclaration(anchor)) continue;
      const start = ts.isBlock(anchor) && ts.isTryStatement(anchor.parent) ? anchor.parent : anchor;
      const barrier = ts.findAncestor(step.parent, (node) => node === start.parent || isBranch(node));
      const isOnPath = enclosingFunction(start) !== undefined || enclosingFunction(call) === undefined;
      if (barrier === start.parent && isOnPath && start.pos < step.pos && meansTheSameAt(step, start))
        return { step, anchor: start };
    }
  }
  return undefined;
}
