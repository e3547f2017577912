/** Finds where the promise of some work is let go, and hands it to the tracker. */
import { ts, type TS } from '../../../src/source/compiler.js';
import { type Site, nodesOf } from '../../../src/source/site.js';
import {
  descendants,
  isAsync,
  isFunction,
  enclosingFunction,
  contains,
  declaredName,
  lastName,
} from '../../../src/source/syntax.js';
import { isCallOf, isNewPromise, argumentsOf, receiverOf, standsAlone } from '../editing/calls.js';
import { insertAfter, insertion } from '../editing/edits.js';
import { isAlwaysSet } from '../editing/intakes.js';
import { freshName, isTypeScript } from '../editing/names.js';
import type { Change } from '../editing/proposal.js';
import { statementOf, statementsIn } from '../editing/statements.js';
import { indentOf, literal, print } from '../editing/style.js';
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
export function isPassedOn({ parent }: TS.Node): boolean {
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
    const promise = ts.findAncestor(node, isNewPromise);
    return promise && letGo(promise, outer);
  }
  const executor = ts.findAncestor(node, isNewPromise);
  return letGo(executor && !isPassedOn(chainAround(node)) ? executor : node, outer);
}

/** The calls by which a function on the way to a site has a timer run it again. Each later turn is let go there. */
export function laterTurnsOf(site: Site): Handle[] {
  return [...nodesOf(site)]
    .flatMap((node) => enclosingFunction(node) ?? [])
    .filter((owner) => isAsync(owner))
    .flatMap((owner) => {
      const name = declaredName(owner);
      const jobs = descendants(owner).flatMap((node) =>
        isCallOf(node, /^set(Timeout|Immediate)$/) ? argumentsOf(node).slice(0, 1) : [],
      );
      return jobs.flatMap((job): Handle[] => {
        if (!isFunction(job)) return lastName(job) === name ? [{ node: job, isFunction: true }] : [];
        const calls = descendants(job).filter(
          (node) => ts.isCallExpression(node) && lastName(node.expression) === name,
        );
        return calls.map((call) => ({ node: chainAround(call), isFunction: false }));
      });
    });
}

export function track({ node, isFunction }: Handle, tracker: Tracker): Change {
  const name = tracker.use(isFunction ? 'tracked' : 'trackWork', node);
  const isTracked = [node, node.parent].some((one) => ts.isCallExpression(one) && one.expression.getText() === name);
  return { near: node, edits: isTracked ? [] : [insertion(node.getStart(), `${name}(`), insertion(node.end, ')')] };
}

/** Tracks each run of a method that a framework calls. A body of several statements becomes a method of its own. */
export function trackMethod(method: TS.MethodDeclaration, tracker: Tracker): Change | undefined {
  const [only, other] = statementsIn(method);
  const value = only && !other && (ts.isReturnStatement(only) || ts.isExpressionStatement(only)) && only.expression;
  const call = value && (ts.isAwaitExpression(value) ? value.expression : value);
  if (call && ts.isCallExpression(call) && isPassedOn(call)) return track({ node: call, isFunction: false }, tracker);
  if (!method.body || method.parameters.length > 0 || !isAsync(method) || !ts.isIdentifier(method.name))
    return undefined;
  const name = freshName(`run${method.name.text.replace(/^./, (first) => first.toUpperCase())}`, method);
  const head = `${isTypeScript(method) ? 'private ' : ''}async ${name}()${method.type ? `: ${method.type.getText()}` : ''} `;
  const code = ['{', [`return await ${tracker.use('trackWork', method)}(this.${name}());`], '}', '', head];
  return { near: method, edits: [insertion(method.body.getStart(), print(code, method, indentOf(method)))] };
}

/** Tracks the end of one of Node's servers, from the call that closes it. */
export function trackClose(close: TS.Node, tracker: Tracker): Change | undefined {
  const server = receiverOf(close);
  if (!server || !standsAlone(close) || !/^[\w.#]+$/.test(server.getText())) return undefined;
  const listening = `${server.getText()}.once(${literal('close', close)}, closed)`;
  // Inside a callback TypeScript forgets that a variable was checked.
  const mayBeUnset = ts.isOptionalChain(close) || (isTypeScript(close) && !isAlwaysSet(server));
  const closed = `new Promise((closed) => ${mayBeUnset ? `(${server.getText()} ? ${listening} : closed(undefined))` : listening})`;
  return { near: close, edits: insertAfter(statementOf(close), [`${tracker.use('trackWork', close)}(${closed});`]) };
}
