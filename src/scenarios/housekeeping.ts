/** Tells the intakes that bring work from those that only look after the process, by what their work does. */

import { isInLoopOverItems } from '../guesses/calls.js';
import { areProbePaths, isNamedForProbes, namesAround } from '../guesses/intakes.js';
import { suggests } from '../guesses/suggests.js';
import type { Machine } from '../interpreter/machine.js';
import { Closure, Unknown } from '../interpreter/values.js';
import type { Fork } from '../shutdown/choices.js';
import { closureOf } from '../shutdown/handlers.js';
import type { Work } from '../shutdown/work/intake.js';
import type { Course, Piece, WorkWait } from '../shutdown/work/piece.js';
import { ts, type TS } from '../source/compiler.js';
import { declarationsOf } from '../source/declarations.js';
import { nodesOf } from '../source/site.js';
import { contains, descendants, dottedName, enclosingFunction, runsAny } from '../source/syntax.js';
import type { Intake } from '../timeline/timeline.js';

/** `named` is for one that only its names speak for, which settles nothing. */
export type Purpose = 'work' | 'housekeeping' | 'named';

const ADDRESS_DEPTH = 3;

function describe({ site, text }: WorkWait): string {
  return `${ts.isCallExpression(site.node) ? dottedName(site.node.expression) : ''} ${text ?? ''}`;
}

/** Whether a call is made for each item of a list, within the job. */
function isForEachItem({ site }: WorkWait, { site: start }: Intake): boolean {
  const outside = new Set(nodesOf(start));
  return [...nodesOf(site)].some(
    (node) => !outside.has(node) && isInLoopOverItems(node) && !isInLoopOverItems(start.node),
  );
}

/** The address may be written where a helper is called, and reach the call itself by way of an object. */
function reportsFigure(call: WorkWait): boolean {
  const written = [...nodesOf(call.site)]
    .slice(1, ADDRESS_DEPTH)
    .flatMap((node) => (ts.isCallExpression(node) ? node.arguments.slice(0, 1) : []))
    .filter(ts.isStringLiteralLike);
  return suggests('reportsFigure', [describe(call), ...written.map(({ text }) => text)].join(' '));
}

function isRead(call: WorkWait): boolean {
  return suggests('readsOnly', call.text?.split(' ')[0] ?? describe(call).split('.').at(-1) ?? '');
}

function isResultUsed({ site: { node } }: WorkWait): boolean {
  return ts.isAwaitExpression(node.parent) && !ts.isExpressionStatement(node.parent.parent);
}

function writtenName(node: TS.Node): string | undefined {
  if (ts.isPostfixUnaryExpression(node)) return node.operand.getText();
  const { FirstAssignment, LastAssignment } = ts.SyntaxKind;
  const assigns =
    ts.isBinaryExpression(node) &&
    node.operatorToken.kind >= FirstAssignment &&
    node.operatorToken.kind <= LastAssignment;
  return assigns ? node.left.getText() : undefined;
}

/** Whether a loop's condition tests a variable that its own turns write, and nothing else does: a cursor or a count of tries. */
function isEndedByItself(loop: TS.Node, condition: TS.Node): boolean {
  return descendants(condition)
    .filter(ts.isIdentifier)
    .some(({ text }) => {
      const scope = ts.findAncestor(loop, (outer) => declarationsOf(outer).has(text));
      const writes = scope ? descendants(scope).filter((node) => writtenName(node) === text) : [];
      const isInTurn = (write: TS.Node): boolean => contains(loop, write) && !contains(condition, write);
      return (
        writes.some(isInTurn) &&
        writes.every((write) => contains(loop, write) || enclosingFunction(write) === enclosingFunction(loop))
      );
    });
}

/** Whether a loop ends once its own calls bring nothing more, as one that pages through a table does. */
function endsWithItsData({ site: { node } }: Intake, forks: readonly Fork[]): boolean {
  const condition = ts.isForStatement(node) ? node.condition : (node as TS.WhileStatement).expression;
  const leaves = (inner: TS.Node): boolean => ts.isBreakStatement(inner) || ts.isReturnStatement(inner);
  const decidesEnd = (fork: Fork): boolean => {
    const choice = ts.findAncestor(fork.node, ts.isIfStatement);
    return (
      choice !== undefined &&
      ts.findAncestor(choice, (outer) => ts.isIterationStatement(outer, false)) === node &&
      runsAny(choice, leaves)
    );
  };
  if (condition && condition.kind !== ts.SyntaxKind.TrueKeyword) return isEndedByItself(node, condition);
  return forks.some(decidesEnd);
}

/** Whether the code lets the process end under a timer. */
function isUnreferenced({ site: { node } }: Intake): boolean {
  return ts.isPropertyAccessExpression(node.parent) && node.parent.name.text === 'unref';
}

/** Whether a timer belongs to one turn of a loop, as one that extends a job's lock does. Start-up runs the first turn. */
export function isPartOfJob({ kind, site }: Intake, others: readonly Intake[]): boolean {
  const loops = kind === 'timer' ? others.filter((other) => other.kind === 'loop') : [];
  return loops.some((loop) => [...nodesOf(site)].some((node) => contains(loop.site.node, node)));
}

/** What one turn of a loop, tick of a timer or scheduled job is for. */
export function purposeOfJob({ intake, choices, isPartlyUnseen }: Piece, course: Course): Purpose {
  const { calls, hasWork } = course;
  if (!hasWork || (intake.kind === 'loop' && endsWithItsData(intake, choices.forks))) return 'housekeeping';
  if (calls.length > 0 && calls.every(reportsFigure)) return 'housekeeping';
  const isPerItem = calls.slice(1).some((call) => isForEachItem(call, intake));
  const onlyReads = calls.length > 0 && !isPartlyUnseen && calls.every(isRead);
  if (onlyReads && course.hasStoredUnknown && !isPerItem) return 'housekeeping';
  if (onlyReads && calls.length === 1 && calls.every(isResultUsed)) return 'named';
  const mayBeChore = !isPerItem || isUnreferenced(intake);
  return mayBeChore && suggests('housekeeping', namesAround(intake.site.node)) ? 'named' : 'work';
}

/** Whether work that goes on after its response only reports a figure. */
export function isHousekeepingCall(wait: WorkWait | undefined): boolean {
  return wait?.kind === 'call' && reportsFigure(wait);
}

/** Whether a call hands something on that would be missed. */
export function sendsWork(call: WorkWait): boolean {
  return !reportsFigure(call) && !isRead(call);
}

/** The paths that a server is seen to answer. */
function pathsOf(work: readonly Work[]): string[] {
  const routed = work.flatMap(({ path, callback }) =>
    path && !(callback instanceof Closure) ? `${path}/*` : (path ?? []),
  );
  const pathless = work.filter(({ path }) => path === undefined).map(({ callback }) => callback);
  const own = pathless.filter((callback) => callback instanceof Closure);
  // A router that cannot be seen, or more middleware than a probe needs, stands for routes of its own.
  if (
    own.length > 1 ||
    pathless.some((callback) => callback instanceof Unknown && !callback.facts.isForeign && !callback.facts.isSettled)
  )
    return ['/*'];
  return routed;
}

/** The paths that a server's handlers compare. Others may be answered too. */
function mentionedPathsOf(work: readonly Work[]): string[] {
  const handlers = work.flatMap(({ callback }) => closureOf(callback)?.node ?? []);
  const texts = handlers.length > 1 ? [] : handlers.flatMap((node) => descendants(node).filter(ts.isStringLiteralLike));
  return texts.map(({ text }) => text).filter((text) => text.startsWith('/'));
}

export function purposeOfServer({ intakes }: Machine, server: Intake): Purpose {
  const work = intakes.withAttached(server).flatMap((one) => intakes.stateOf(one).work);
  if (areProbePaths(pathsOf(work))) return 'housekeeping';
  const signs = [isNamedForProbes(server.site), areProbePaths(mentionedPathsOf(work))];
  if (signs.every(Boolean)) return 'housekeeping';
  return signs.some(Boolean) ? 'named' : 'work';
}
