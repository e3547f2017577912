import { ts, type TS } from '../../src/source/compiler.js';
import { contains, isFunction, runsAny, type FunctionNode } from '../../src/source/syntax.js';
import type { Handler } from '../../src/timeline/timeline.js';
import { isBounded } from '../../src/timeline/worst-case.js';
import type { Remedy } from '../rule.js';
import { callbackOf, isListening } from './editing/calls.js';
import { insertAtStart, insertBefore, together } from './editing/edits.js';
import { declarationOf, freshName } from './editing/names.js';
import { offer } from './editing/proposal.js';
import { isShared } from './editing/sharing.js';

/** The function of this file that a listener calls, if that call is all it does. */
function calleeOf({ body }: FunctionNode): FunctionNode | undefined {
  const only = body && ts.isBlock(body) && body.statements.length === 1 ? body.statements[0] : body;
  const step = only && ts.isExpressionStatement(only) ? only.expression : only;
  const call = step && (ts.isVoidExpression(step) || ts.isAwaitExpression(step)) ? step.expression : step;
  if (!call || !ts.isCallExpression(call) || !ts.isIdentifier(call.expression)) return undefined;
  const declaration = declarationOf(call.expression.text, call);
  const callee = declaration && ts.isVariableDeclaration(declaration) ? declaration.initializer : declaration;
  return callee && isFunction(callee) ? callee : undefined;
}

/** The functions that the signals call. A guard any deeper would return early to a caller that then exits. */
function listenersOf({ registrations, entry }: Handler): FunctionNode[] | undefined {
  const listeners = registrations.map((node) => (isListening(node) ? (callbackOf(node) ?? entry) : undefined));
  const functions = listeners.flatMap((listener) => (listener && isFunction(listener) ? [listener] : []));
  if (functions.length < listeners.length) return undefined;
  const callees = new Set(functions.map(calleeOf));
  const [callee] = callees;
  return callee && callees.size === 1 ? [callee] : [...new Set(functions)];
}

/** A bare `return` would not type-check where the function gives a value, or promises never to return. */
function givesNothing({ type, body }: FunctionNode): boolean {
  const givesValue = (node: TS.Node): boolean => ts.isReturnStatement(node) && node.expression !== undefined;
  return (!type || /^(Promise<void>|void)$/.test(type.getText())) && !!body && !runsAny(body, givesValue);
}

export const noReentrantShutdown: Remedy = {
  fixable: true,
  messages: { guard: 'Ignore a second signal with a flag.' },

  propose({ site: { node } }, shutdown) {
    const { handler, runs } = shutdown;
    const homes = listenersOf(handler);
    const source = node.getSourceFile();
    // The flag comes before the registrations too: a top-level `await` after them would leave it undeclared.
    const top = source.statements.find((one) =>
      [...(homes ?? []), ...handler.registrations].some((part) => contains(one, part)),
    );
    // One flag for the module would keep all but the first of several such listeners from running.
    const isOnce = runs.clean.listeners.filter((listener) => listener.handler === handler).length === 1;
    if (!homes || !top || !isOnce || !homes.every((home) => contains(source, home) && givesNothing(home)))
      return undefined;
    const flag = freshName('isShuttingDown', node);
    const guards = homes.map((home) => insertAtStart(home, [`if (${flag}) return;`, `${flag} = true;`]));
    const edits = together(insertBefore(top, [`let ${flag} = false;`]), ...guards);
    // Without a bound, a second signal may be someone's only way out. A function that registers may also run again.
    const isModuleLevel = homes.every(
      (home) => !ts.findAncestor(home.parent, (one) => isFunction(one) || ts.isClassLike(one)),
    );
    const mayBeFix =
      isBounded(shutdown) && isModuleLevel && !homes.some((home) => isShared(home.body ?? home, handler));
    return offer({ near: node, edits, mayBeFix }, 'guard');
  },
};
