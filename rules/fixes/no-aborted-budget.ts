import { suggests } from '../../src/guesses/suggests.js';
import { ts, type TS } from '../../src/source/compiler.js';
import { contains, descendants, enclosingFunction, isFunction, lastName, runsAny } from '../../src/source/syntax.js';
import { formatDuration } from '../../src/timeline/messages.js';
import type { Shutdown } from '../../src/timeline/shutdown.js';
import type { Handler } from '../../src/timeline/timeline.js';
import type { Proposal, Remedy } from '../rule.js';
import { budgetFor } from './editing/budget.js';
import { argumentsOf, isCallOf } from './editing/calls.js';
import { moveBefore, replacement } from './editing/edits.js';
import { meansTheSameAt, usesOf, valueOf, variablesIn } from './editing/names.js';
import { pathOf } from './editing/paths.js';
import { firstOf, offer, type Change } from './editing/proposal.js';
import { isShared } from './editing/sharing.js';
import { statementOf } from './editing/statements.js';

/** Whether a timeout is made on the way to the wait, with no `await` in between that could use it up. */
function isFresh(timeout: TS.Node, any: TS.Node, path: readonly TS.Node[]): boolean {
  const owner = enclosingFunction(any);
  if (!isCallOf(timeout, /^AbortSignal\.timeout$/) || enclosingFunction(timeout) !== owner) return false;
  const use = path.find((node) => enclosingFunction(node) === owner) ?? any;
  const isBetween = (node: TS.Node): boolean =>
    ts.isAwaitExpression(node) && timeout.end < node.pos && node.end <= use.pos;
  return !runsAny(owner ?? any.getSourceFile(), isBetween);
}

/** Whether a signal can only ever be aborted here: no other caller could lose its cancellation with it. */
function isAlwaysAborted(signal: TS.Expression, handler: Handler): boolean {
  const owner = enclosingFunction(signal);
  if (!owner || !isShared(signal, handler)) return true;
  const name = signal.getText();
  const abortsIt = (node: TS.Node): boolean => {
    if (!ts.isCallExpression(node)) return false;
    const awaitsAbort = lastName(node.expression) === 'once' && ts.isAwaitExpression(node.parent);
    if (awaitsAbort && node.arguments[0]?.getText() === name) return true;
    return `${node.expression.getText().replace(/\.abort$/, '')}.signal` === name;
  };
  return descendants(owner).some(
    (node) => node.end < signal.pos && abortsIt(node) && statementOf(node).parent === owner.body,
  );
}

/** Whether dropping some code leaves each of its variables in use. */
function leavesNoneUnused(code: TS.Node): boolean {
  return variablesIn(code).every((name) => usesOf(name).some((use) => !contains(code, use)));
}

/** `AbortSignal.any([aborted, timeout])` becomes the timeout alone, never an `any` of one: that can be collected unfired. */
function keepTimeout(any: TS.Node, path: readonly TS.Node[], handler: Handler): Change | undefined {
  const list = isCallOf(any, /^AbortSignal\.any$/) ? any.arguments[0] : undefined;
  if (!list || !ts.isArrayLiteralExpression(list)) return undefined;
  const timeout = list.elements.find((one) => isFresh(valueOf(one), any, path));
  const [dropped, ...others] = list.elements.filter((one) => one !== timeout);
  if (!timeout || !dropped) return undefined;
  // Under a name, the same signal may also be what cancels the work.
  const name = ts.isVariableDeclaration(any.parent) && ts.isIdentifier(any.parent.name) ? any.parent.name : undefined;
  const isOnlyBudget = !name || usesOf(name).filter((use) => !ts.isPropertyAccessExpression(use.parent)).length <= 1;
  const mayBeFix =
    others.length === 0 && isOnlyBudget && isAlwaysAborted(dropped, handler) && leavesNoneUnused(dropped);
  return { near: any, edits: [replacement(any, timeout.getText())], mayBeFix };
}

function signalOption(options: TS.Node | undefined): TS.ObjectLiteralElementLike | undefined {
  if (!options || !ts.isObjectLiteralExpression(options) || options.properties.some(ts.isSpreadAssignment))
    return undefined;
  return options.properties.find(({ name }) => name?.getText() === 'signal');
}

/** `sleep(ms, value, { signal })` keeps its delay. Unref'd, it cannot hold the process after a clean drain. */
function keepSleep(sleep: TS.Node): Change | undefined {
  const options = ts.isCallExpression(sleep) && sleep.arguments.length === 3 ? sleep.arguments[2] : undefined;
  const option =
    ts.isCallExpression(sleep) && suggests('sleepHelper', lastName(sleep.expression))
      ? signalOption(options)
      : undefined;
  if (!option || /\bref\b/.test(option.parent.getText())) return undefined;
  return { near: sleep, edits: [replacement(option, 'ref: false')] };
}

function isSleep(node: TS.Node): boolean {
  return ts.isCallExpression(node) && ts.isIdentifier(node.expression) && suggests('sleepHelper', node.expression.text);
}

/** A clock that is declared at start-up, and read only by the shutdown, is started there instead. */
function startAtShutdown(path: readonly TS.Node[]): Change | undefined {
  const names = path.flatMap((node) => variablesIn(ts.isIterationStatement(node, false) ? node : statementOf(node)));
  return firstOf(names, (name) => {
    const value = valueOf(name);
    const declaration = statementOf(value);
    const startsClock = descendants(value, (node) => !isFunction(node) || ts.isNewExpression(node.parent)).some(
      (node) => isCallOf(node, /^AbortSignal\.timeout$|^(Date|performance)\.now$/) || isSleep(node),
    );
    const home = enclosingFunction(name);
    if (!startsClock || isFunction(value) || !home || contains(home, value) || !ts.isVariableStatement(declaration))
      return undefined;
    const uses = usesOf(name);
    const anchor = ts.findAncestor(uses[0], ({ parent }) => parent === home.body);
    const isPlain = !declaration.modifiers && declaration.declarationList.declarations.length === 1;
    return anchor && isPlain && uses.every((use) => contains(home, use)) && meansTheSameAt(declaration, anchor)
      ? { near: anchor, edits: moveBefore(declaration, anchor) }
      : undefined;
  });
}

/** Hands the wait a new timeout in place of the signal that its outermost caller gives it. */
function freshTimeout(path: readonly TS.Node[], shutdown: Shutdown): Proposal | undefined {
  const budget = budgetFor(shutdown);
  if (!budget) return undefined;
  const fresh = `AbortSignal.timeout(${budget.ms})`;
  const isSignal = (node: TS.Expression): boolean =>
    ts.isPropertyAccessExpression(valueOf(node)) && lastName(valueOf(node)) === 'signal';
  const given = path.toReversed().flatMap(argumentsOf);
  const change = firstOf(given, (argument) => {
    const option = signalOption(argument);
    const spent = option ?? (isSignal(argument) ? argument : undefined);
    return spent && leavesNoneUnused(spent)
      ? { near: spent, edits: [replacement(spent, option ? `signal: ${fresh}` : fresh)], limitMs: budget.ms }
      : undefined;
  });
  return offer(change, 'freshBudget', { budget: formatDuration(budget.ms) });
}

export const noAbortedBudget: Remedy = {
  fixable: true,
  messages: {
    dropSignal: 'Drop the aborted signal and keep the timeout.',
    startLater: 'Start this clock at shutdown.',
    freshBudget: 'Give the wait a fresh budget of {{budget}}.',
  },

  propose({ site, event }, shutdown) {
    if (event?.kind !== 'spent-budget') return undefined;
    const { origin, how } = event;
    const path = pathOf(site, shutdown.handler);
    if (how === 'started-early') return offer(startAtShutdown(path), 'startLater');
    // An `any` that was made before the abort is not the origin, but the wait is given it.
    const given = path.flatMap((node) =>
      argumentsOf(node)
        .map(valueOf)
        .filter((value) => enclosingFunction(value) === enclosingFunction(node)),
    );
    const dropped =
      firstOf([...(origin ? [origin.node] : []), ...given], (any) => keepTimeout(any, path, shutdown.handler)) ??
      keepSleep(site.node);
    return dropped ? offer(dropped, 'dropSignal') : freshTimeout(path, shutdown);
  },
};
