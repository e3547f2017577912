// Edits that await work which was started and left running.
import { ts, type TS } from '../../../src/source/compiler.js';
import type { Edit } from '../../../src/source/edit.js';
import {
  contains,
  enclosingFunction,
  isAsync,
  isFunction,
  lastName,
  type FunctionNode,
} from '../../../src/source/syntax.js';
import type { Shutdown } from '../../../src/timeline/shutdown.js';
import type { Handler, Intake, Wait } from '../../../src/timeline/timeline.js';
import type { Message, Proposal } from '../../rule.js';
import { offerBounded } from './bounding.js';
import { callbackOf, isCallOf, isListening, isNewPromise, receiverOf, standsAlone } from './calls.js';
import { insertAfter, insertion, replacement, together, type Edits } from './edits.js';
import { isAlwaysSet, mayHoldStreams } from './intakes.js';
import { freshName, isTypeScript, mentionsOf, valueOf } from './names.js';
import { pathOf } from './paths.js';
import { firstOf, tentative } from './proposal.js';
import { isShared } from './sharing.js';
import { statementOf, statementsIn } from './statements.js';
import { literal } from './style.js';

/** Lets a function use `await`. */
export function makeAsync(owner: FunctionNode | undefined): Edits {
  if (!owner || isAsync(owner)) return owner && [];
  const isPlain = ts.isArrowFunction(owner) || ts.isFunctionExpression(owner) || ts.isFunctionDeclaration(owner);
  if (
    (!isPlain && !ts.isMethodDeclaration(owner)) ||
    owner.asteriskToken ||
    // What an asynchronous executor throws is lost.
    isNewPromise(owner.parent) ||
    (owner.type && owner.type.getText() !== 'void')
  )
    return undefined;
  const type = owner.type ? [insertion(owner.type.getStart(), 'Promise<'), insertion(owner.type.end, '>')] : [];
  const first = owner
    .getChildren()
    .find((child) => child.pos >= (owner.modifiers?.end ?? owner.pos) && !ts.isJSDoc(child));
  return [insertion((first ?? owner).getStart(), 'async '), ...type];
}

/** Whether a function can be left to finish later, as no caller relies on its having finished when it returns. */
export function mayFinishLater(owner: FunctionNode | undefined, handler: Handler): boolean {
  if (!owner || isAsync(owner) || isListening(owner.parent) || isCallOf(owner.parent, /\.(close|then|finally)$/))
    return true;
  const name = ts.getNameOfDeclaration(owner);
  const isLastStep = (use: TS.Node): boolean => {
    const step = statementOf(use);
    const outer = enclosingFunction(use);
    const isLast = outer && (outer.body === step || statementsIn(outer).at(-1) === step);
    return use === name || isListening(use.parent) || (!!isLast && isListening(outer.parent));
  };
  return !!name && ts.isIdentifier(name) && !isShared(owner, handler) && mentionsOf(name.text, name).every(isLastStep);
}

/** Writes text in place of whatever stands before a call in its statement, such as `void`. */
function leadWith(call: TS.Node, text: string): Edit {
  return { start: statementOf(call).getStart(), end: call.getStart(), text };
}

/** Awaits the `close` of one of Node's servers, which gives no promise. */
function awaitClose(call: TS.CallExpression, server: TS.Expression): Edits {
  const resolve = mentionsOf('resolve', call).some((use) => use.parent === server)
    ? freshName('resolve', call)
    : 'resolve';
  const start = `await new Promise((${resolve}) => `;
  // Inside a callback TypeScript forgets that a variable was checked, and an unset one would never settle the promise.
  if (ts.isOptionalChain(call) || (isTypeScript(call) && !isAlwaysSet(server))) return undefined;
  if (call.arguments.length > 0)
    return insertAfter(statementOf(call), [
      `${start}${server.getText()}.once(${literal('close', call)}, ${resolve}));`,
    ]);
  return [leadWith(call, start), { start: call.end - 1, end: call.end, text: `${resolve}))` }];
}

/** Whether awaiting a call would wait for the work that the step inside it started. */
function givesPromise(call: TS.Node, inner: TS.Node | undefined): boolean {
  if (!inner) return ts.isCallExpression(call) && !callbackOf(call);
  const callee = enclosingFunction(inner);
  const isPassedOn =
    ts.isAwaitExpression(inner.parent) || ts.isReturnStatement(inner.parent) || isFunction(inner.parent);
  return !!callee && callee.parent !== call && isPassedOn;
}

/** `list.forEach(async …)` drops its promises, which `map` keeps. Only an array is sure to have `map`. */
function awaitEach(call: TS.CallExpression): Edits {
  const callback = callbackOf(call);
  if (!ts.isPropertyAccessExpression(call.expression) || !callback || !isAsync(callback)) return undefined;
  const { expression: list, name } = call.expression;
  const value = valueOf(list);
  if (!ts.isArrayLiteralExpression(value) && !isCallOf(value, /\.(map|filter)$|^Object\.(values|entries|keys)$/))
    return undefined;
  return [leadWith(call, 'await Promise.all('), replacement(name, 'map'), insertion(call.end, ')')];
}

/** The server that a wait is for, if the call that begins the wait is its `close`. */
function serverClosedBy(
  call: TS.Node,
  { intake }: Wait,
): { holder: TS.Expression | undefined; intake: Intake } | undefined {
  return intake?.kind === 'server' && isCallOf(call, /\.close$/) ? { holder: receiverOf(call), intake } : undefined;
}

/** Whether a call only reports through a callback, and no `new Promise` around it listens for that. */
function lacksCallback({ needsCallback, begin }: Wait): boolean {
  return needsCallback === true && !ts.findAncestor(begin.site.node, ts.isNewExpression);
}

function awaitCall(call: TS.Node, path: readonly TS.Node[], wait: Wait): Edits {
  if (!ts.isCallExpression(call) || !standsAlone(call)) return undefined;
  if (lastName(call.expression) === 'forEach') return awaitEach(call);
  const index = path.indexOf(call);
  const server = serverClosedBy(path[0] ?? call, wait);
  if (server?.holder && server.intake.stopsByCallback) {
    const exits = callbackOf(call)?.getText().includes('.exit(');
    return index === 0 && !exits ? awaitClose(call, server.holder) : undefined;
  }
  const isAwaitable =
    !lacksCallback(wait) && path.slice(0, index + 1).every((step, at) => givesPromise(step, path[at - 1]));
  return isAwaitable && !ts.isAwaitExpression(call.parent) ? [leadWith(call, 'await ')] : undefined;
}

/** Awaits a helper that itself awaits something. Whether that covers the wait is for a rehearsal to tell. */
function awaitHelper(call: TS.Node, path: readonly TS.Node[]): Edits {
  const inner = path[path.indexOf(call) - 1];
  const helper = inner && ts.findAncestor(inner, (node) => isFunction(node) && isAsync(node));
  const isLetGo = standsAlone(call) && !ts.isAwaitExpression(call.parent);
  return helper && !contains(helper, call) && !contains(call, helper) && isLetGo
    ? [leadWith(call, 'await ')]
    : undefined;
}

/** Suggests awaiting the call on a wait's path that `isPlace` picks. */
export function waitFor(
  wait: Wait,
  isPlace: (call: TS.Node) => boolean,
  shutdown: Shutdown,
  message: Message,
): Proposal | undefined {
  const { site } = wait.begin;
  const path = pathOf(site, shutdown.handler);
  return firstOf(path.filter(isPlace), (call) => {
    const owner = enclosingFunction(call);
    const sure = awaitCall(call, path, wait);
    const edits = together(makeAsync(owner), sure ?? (wait.isAwaited ? awaitHelper(call, path) : undefined));
    const proposal = offerBounded([{ near: call, edits }], site, shutdown, message);
    return sure && mayFinishLater(owner, shutdown.handler) && !(wait.intake && mayHoldStreams(wait.intake))
      ? proposal
      : tentative(proposal);
  });
}
