/** Finds where the promise of some work is let go, and hands it to the tracker. */
import { ts, type TS } from '../../../src/source/compiler.js';
import { type Site, nodesOf } from '../../../src/source/site.js';
import {
  descendants,
  isFunction,
  enclosingFunction,
  contains,
  declaredName,
  lastName,
} from '../../../src/source/syntax.js';
import { isCallOf, argumentsOf, receiverOf, standsAlone } from '../editing/calls.js';
import { insertAfter, insertion } from '../editing/edits.js';
import { isAlwaysSet } from '../editing/intakes.js';
import { isTypeScript } from '../editing/names.js';
import type { Change } from '../editing/proposal.js';
import { statementOf } from '../editing/statements.js';
import { literal } from '../editing/style.js';
import type { Tracker } from './tracker.js';

/** A promise, or a function that gives one at each call. */
export interface Handle {
  readonly node: TS.Node;
  readonly isFunction: boolean;
}

const CHAINING = /\.(then|catch|finally)$|^Promise\.(all|allSettled|resolve)$/;

/** The whole expression that a promise is a link or a member of. */
function chainAround(node: TS.Node): TS.Node {
  const { parent } = node;
  const isWrapper = ts.isParenthesizedExpression(parent) || ts.isAsExpression(parent) || ts.isNonNullExpression(parent);
  if (isWrapper || (isCallOf(parent, CHAINING) && parent.expression !== node)) return chainAround(parent);
  if (ts.isPropertyAccessExpression(parent) && isCallOf(parent.parent, CHAINING)) return chainAround(parent.parent);
  return ts.isArrayLiteralExpression(parent) && isCallOf(parent.parent, CHAINING) ? chainAround(parent) : node;
}

/** Whether the function around a promise does not settle before it. */
function isPassedOn({ parent }: TS.Node): boolean {
  return (
    ts.isAwaitExpression(parent) ||
    ts.isReturnStatement(parent) ||
    ts.isArrowFunction(parent) ||
    ts.isForOfStatement(parent)
  );
}

function asHandle(job: TS.Node): Handle | undefined {
  const usesThis = !ts.isArrowFunction(job) && descendants(job).some(({ kind }) => kind === ts.SyntaxKind.ThisKeyword);
  return usesThis && isFunction(job) ? undefined : { node: job, isFunction: true };
}

/** Whether a call is awaited for the sake of its callback, as a transaction is, and does not only register it. */
function settlesAfter(call: TS.Node, callback: TS.Node): boolean {
  const isGiven = argumentsOf(call).some((argument) => argument === callback);
  return isGiven && isPassedOn(chainAround(call)) && !isCallOf(call, /\.(consume|process|work|subscribe|listen|on)$/);
}

/** Follows a promise out through its callers. `outer` are the calls that led to it, innermost first. */
function letGo(promise: TS.Node, outer: readonly TS.Node[]): Handle | undefined {
  const chain = chainAround(promise);
  const owner = enclosingFunction(chain);
  const here = { node: chain, isFunction: false };
  if (!isPassedOn(chain) || !owner) return ts.isExpression(chain) ? here : undefined;
  const taker = owner.parent;
  if (isCallOf(taker, CHAINING) || isCallOf(taker, /\.map$/) || settlesAfter(taker, owner)) return letGo(taker, outer);
  if (ts.isCallOrNewExpression(taker) && taker.expression !== owner)
    return owner.body === chain ? here : asHandle(owner);
  const index = outer.findIndex((node) => !contains(owner, node));
  const caller = outer[index];
  const named = caller && argumentsOf(caller).find((argument) => argument.getText() === declaredName(owner));
  if (named) return asHandle(named);
  return caller && ts.isCallExpression(caller) && mayCall(caller, owner) ? letGo(caller, outer.slice(index + 1)) : here;
}

/** Whether a call is made for a function's own sake, and is not the one that gave it to a library long before. */
function mayCall(call: TS.CallExpression, callee: TS.Node): boolean {
  const givesFunctions = isCallOf(call, /(^|\.)(set(Interval|Timeout)|createServer|listen|on|emit|use|schedule)$/);
  return !givesFunctions || lastName(call.expression) === declaredName(callee);
}

/** Where the promise is that covers a wait, or a loop. */
export function handleOf(site: Site): Handle | undefined {
  const [node, ...outer] = [...nodesOf(site)] as [TS.Node, ...TS.Node[]];
  if (isCallOf(node, /^set(Timeout|Immediate)$|\.(push|add|set|on|once)$/)) {
    const promise = ts.findAncestor(node, (one) => ts.isNewExpression(one) && one.expression.getText() === 'Promise');
    return promise && letGo(promise, outer);
  }
  const executor = ts.findAncestor(node, (one) => ts.isNewExpression(one) && one.expression.getText() === 'Promise');
  return letGo(executor && !isPassedOn(chainAround(node)) ? executor : node, outer);
}

export function track({ node, isFunction }: Handle, tracker: Tracker): Change {
  const name = tracker.use(isFunction ? 'tracked' : 'trackWork', node);
  const isTracked = ts.isCallExpression(node.parent) && node.parent.expression.getText() === name;
  return { near: node, edits: isTracked ? [] : [insertion(node.getStart(), `${name}(`), insertion(node.end, ')')] };
}

/** Tracks the end of one of Node's servers, from the call that closes it. */
export function trackClose(close: TS.Node, tracker: Tracker): Change | undefined {
  const server = receiverOf(close);
  if (!server || !standsAlone(close) || !/^[\w.#]+$/.test(server.getText()) || ts.isOptionalChain(close))
    return undefined;
  // Inside a callback TypeScript forgets that a variable was checked.
  if (isTypeScript(close) && !isAlwaysSet(server)) return undefined;
  const closed = `new Promise((closed) => ${server.getText()}.once(${literal('close', close)}, closed))`;
  return { near: close, edits: insertAfter(statementOf(close), [`${tracker.use('trackWork', close)}(${closed});`]) };
}
