/** How a shutdown stops each kind of intake, and waits for what its library has in hand. */
import { ts, type TS } from '../../../src/source/compiler.js';
import { contains, enclosingFunction, unwrap, isFunction } from '../../../src/source/syntax.js';
import type { Intake } from '../../../src/timeline/timeline.js';
import { startsOwnJobs } from '../../../src/timeline/work.js';
import { awaits, isCallOf, argumentsOf, receiverOf } from '../editing/calls.js';
import {
  type Edits,
  insertion,
  insertAtEnd,
  replacement,
  insertAtStart,
  insertBefore,
  insertAfter,
  together,
} from '../editing/edits.js';
import { holdersOf, isAlwaysSet, holderOf } from '../editing/intakes.js';
import { globalAt, meansTheSameAt, freshName, declarationOf, isTypeScript } from '../editing/names.js';
import type { Part } from '../editing/proposal.js';
import { statementOf, siblingsOf } from '../editing/statements.js';
import { literal } from '../editing/style.js';
import type { Tracker } from './tracker.js';
import { track } from './tracking.js';

export interface Stopping {
  /** What the intake's own code needs. */
  readonly parts: readonly Part[];
  /** A statement that stops it at once. */
  readonly statement?: string;
  /** A promise that stops it, and settles when its work is done. */
  readonly promise?: string;
}

/** A statement that has an expression run when the shutdown begins, with no wait for it. */
export function whenStopping(expression: string, at: TS.Node, tracker: Tracker): string {
  return `${tracker.use('stopping', at)}.signal.addEventListener(${literal('abort', at)}, () => ${expression});`;
}

export function abort(at: TS.Node, tracker: Tracker): string {
  return `${tracker.use('stopping', at)}.abort();`;
}

/** The call that stops an intake under some name. */
export function stopExpression(
  { kind, stopCall, stopsByCallback, ownersStop }: Intake,
  name: string,
  at: TS.Node,
  mayBeUnset = false,
): string | undefined {
  if (kind === 'timer') return `${globalAt('clearInterval', at)}(${name})`;
  if (!stopCall || stopCall === 'create') return undefined;
  const stop = `${name}${mayBeUnset ? '?.' : '.'}${ownersStop ?? stopCall}`;
  if (ownersStop || !stopsByCallback) return `${stop}()`;
  const resolve = name === 'resolve' ? 'done' : 'resolve';
  return `new Promise((${resolve}) => ${mayBeUnset ? `(${name} ? ${name}.close(${resolve}) : ${resolve}(undefined))` : `${name}.close(${resolve})`})`;
}

/** The name that an intake has where it is started, with the edit that gives it one if it has none. */
export function nameAtStart(
  intake: Intake,
): { name: string; edits: Edits; statement: TS.Node; holder?: TS.Node } | undefined {
  const { node } = intake.site;
  const statement = statementOf(node);
  const holder = holdersOf(intake).find(
    (one) =>
      one.getSourceFile() === node.getSourceFile() && (contains(statement, one) || meansTheSameAt(one, statement)),
  );
  if (holder) return { name: holder.getText(), edits: [], statement, holder };
  const isResult = intake.kind === 'timer' || intake.stopsByCallback === true || intake.made?.node === node;
  if (
    !isResult ||
    intake.ownersStop ||
    !ts.isExpressionStatement(statement) ||
    unwrap(statement.expression) !== withoutUnref(node)
  )
    return undefined;
  const ofPuller = intake.isScheduler ? 'schedule' : 'consumer';
  const name = freshName(intake.kind === 'puller' ? ofPuller : intake.kind, node);
  return {
    name,
    edits: siblingsOf(statement).length > 0 ? [insertion(statement.getStart(), `const ${name} = `)] : undefined,
    statement,
  };
}

function withoutUnref(node: TS.Node): TS.Node {
  return isCallOf(node.parent.parent, /\.unref$/) ? node.parent.parent : node;
}

function stopLoop(loop: TS.Node, tracker: Tracker): Edits {
  const isStopping = `${tracker.use('stopping', loop)}.signal.aborted`;
  if (loop.getText().includes(isStopping)) return [];
  if (ts.isForOfStatement(loop)) return insertAtEnd(loop.statement, [`if (${isStopping}) break;`]);
  if (ts.isForStatement(loop) && !loop.initializer && !loop.condition && !loop.incrementor)
    return [{ start: loop.getStart(), end: loop.statement.pos, text: `while (!${isStopping})` }];
  const condition = ts.isForStatement(loop) ? loop.condition : (loop as TS.WhileStatement).expression;
  if (!ts.isIterationStatement(loop, false) || !condition) return undefined;
  if (condition.kind === ts.SyntaxKind.TrueKeyword) return [replacement(condition, `!${isStopping}`)];
  const needsBrackets = /\|\||\?|[^=!<>]=[^=]/.test(condition.getText().replaceAll('?.', ''));
  return [
    insertion(condition.getStart(), `!${isStopping} && ${needsBrackets ? '(' : ''}`),
    insertion(condition.end, needsBrackets ? ')' : ''),
  ];
}

/** A timer that sets itself again has a new handle each time, so its job looks at a flag. */
function stopChain(call: TS.Node, tracker: Tracker): Edits {
  const [given] = argumentsOf(call);
  const declared = given && ts.isIdentifier(given) ? declarationOf(given.text, given) : given;
  const job = declared && ts.isVariableDeclaration(declared) ? declared.initializer : declared;
  if (!job || !isFunction(job)) return undefined;
  const test = `${tracker.use('stopping', call)}.signal.aborted`;
  if (job.getText().includes(test)) return [];
  return job.body && !ts.isBlock(job.body)
    ? [insertion(job.body.getStart(), `!${test} && `)]
    : insertAtStart(job, [`if (${test}) return;`]);
}

/** Has the intake's own code stop it, where the shutdown cannot name it. */
function stopAtStart(intake: Intake, tracker: Tracker): Part {
  const named = nameAtStart(intake);
  if (!named) return undefined;
  const { name, edits, statement, holder } = named;
  const mayBeUnset = holder !== undefined && isTypeScript(holder) && !isAlwaysSet(holder);
  const stop = stopExpression(intake, name, statement, mayBeUnset);
  const line =
    intake.kind === 'timer'
      ? whenStopping(`${mayBeUnset ? `${name} && ` : ''}${stop}`, statement, tracker)
      : `${tracker.use('onStop', statement)}(() => ${stop});`;
  if (siblingsOf(statement).some((one) => one.getText().startsWith(line.slice(0, -1))))
    return { near: statement, edits: [] };
  const added = ts.isReturnStatement(statement) ? insertBefore(statement, [line]) : insertAfter(statement, [line]);
  return stop && !ts.isClassLike(statement) ? { near: statement, edits: together(edits, added) } : undefined;
}

/** An AMQP channel cancels a consumer by the tag that `consume()` gives, and does not wait for its handler. */
function cancelConsumer(call: TS.Node, tracker: Tracker): Part[] {
  const [channel, [, handler], statement] = [receiverOf(call)?.getText(), argumentsOf(call), statementOf(call)];
  const awaited = ts.isAwaitExpression(call.parent) ? call.parent : undefined;
  const result = awaited ?? call;
  const kept = awaited && ts.isVariableDeclaration(awaited.parent) ? awaited.parent.name.getText() : undefined;
  if (!handler || !/^[\w.#]+$/.test(channel ?? '') || (!kept && result.parent !== statement)) return [undefined];
  if (siblingsOf(statement).some((one) => one.getText().includes(`${channel}.cancel(`))) return [];
  const name = kept ?? freshName('consumer', call);
  const tag = name.startsWith('{') ? /\bconsumerTag(?:: (\w+))?/.exec(name) : undefined;
  if (tag === null) return [undefined];
  const tagOf = tag ? (tag[1] ?? tag[0]) : `${awaited ? name : `(await ${name})`}.consumerTag`;
  const line = `${tracker.use('onStop', call)}(${awaited ? '' : 'async '}() => ${channel}.cancel(${tagOf}));`;
  const naming = kept ? [] : [insertion(statement.getStart(), `const ${name} = `)];
  return [
    { near: statement, edits: together(naming, insertAfter(statement, [line])) },
    track({ node: handler, isFunction: true }, tracker),
  ];
}

/** The type of a variable for a server, as the top level of its file can say it. */
function typeOf({ site: { node } }: Intake): string | undefined {
  const isNameable =
    isCallOf(node, /^\w+\.listen$/) && meansTheSameAt(node.expression, node.getSourceFile().endOfFileToken);
  return isNameable ? `ReturnType<typeof ${node.expression.getText()}>` : undefined;
}

/** Names an intake that has no name, so that the code at some place can see it. */
function newNameFor(intake: Intake, at: TS.Node): { name: string; edits: Edits; mayBeUnset?: boolean } | undefined {
  const named = nameAtStart(intake);
  if (!named || named.holder) return undefined;
  const { name, statement } = named;
  // A listener runs no sooner than the next `await`.
  const isInTime = !siblingsOf(statement).some((one) => one.end > at.pos && one.pos < statement.end && awaits(one));
  const isDeferred = enclosingFunction(at) !== enclosingFunction(statement);
  if (contains(statement.parent, at) && (statement.end <= at.pos || (isDeferred && isInTime))) return named;
  const source = statement.getSourceFile();
  const top = source.statements.find((one) => contains(one, statement) || contains(one, at));
  const type = isTypeScript(at) ? typeOf(intake) : '';
  if (!top || source !== at.getSourceFile() || type === undefined || intake.kind !== 'server') return undefined;
  const declaration = insertBefore(top, [`let ${name}${type && `: ${type} | undefined`};`]);
  return { name, mayBeUnset: true, edits: together(declaration, [insertion(statement.getStart(), `${name} = `)]) };
}

/** `first` is where the shutdown begins, and `at` where it waits. */
export function stoppingOf(intake: Intake, first: TS.Node, at: TS.Node, tracker: Tracker): Stopping {
  const { node } = intake.site;
  const byFlag = (edits: Edits): Stopping => ({ parts: [{ near: node, edits }], statement: abort(first, tracker) });
  if (intake.kind === 'loop') return byFlag(stopLoop(node, tracker));
  if (intake.kind === 'timer' && !isCallOf(node, /setInterval$/)) return byFlag(stopChain(node, tracker));
  if (!intake.stopCall && isCallOf(node, /\.consume$/))
    return { parts: cancelConsumer(node, tracker), statement: abort(first, tracker) };
  const stopsAtOnce = startsOwnJobs(intake);
  const place = stopsAtOnce ? first : at;
  const holder = holderOf(intake, place);
  const named = holder
    ? { name: holder.getText(), edits: [], mayBeUnset: !isAlwaysSet(holder) }
    : newNameFor(intake, place);
  if (!named) return { parts: [stopAtStart(intake, tracker)], statement: abort(first, tracker) };
  const { name, edits } = named;
  const isSet = !named.mayBeUnset;
  const parts = holder ? [] : [{ near: node, edits }];
  const stop = stopExpression(intake, name, place, !isSet);
  if (!stop) return { parts: [undefined] };
  if (!stopsAtOnce) return { parts, promise: stop };
  return { parts, statement: `${isSet || intake.kind !== 'timer' ? '' : `if (${name}) `}${stop};` };
}
