/** Guesses about conditions and loops whose values cannot be known. */
import { suggests } from '../../guesses/suggests.js';
import type { Machine } from '../../interpreter/machine.js';
import type { Branch, Choice } from '../../interpreter/seam.js';
import { ts, type TS } from '../../source/compiler.js';
import { memoise } from '../../source/memoise.js';
import { setOf } from '../../source/sets.js';
import { contains, dottedName, isFunction, lastName, runsAny } from '../../source/syntax.js';
import { LEADS } from '../program.js';

/**
 * Which way an unknown condition is taken. A `firm` preference overrides a default, and a `weak` one does not.
 * A `hopeful` one overrides only the default of being unset.
 * `polling` is for the condition of a loop that waits: `holds` is then what keeps the loop going.
 */
export interface BranchPreference {
  readonly holds: boolean;
  readonly strength: 'firm' | 'hopeful' | 'weak' | 'polling';
}

const EXITS = setOf('process.exit process.abort Deno.exit exit reject');

export function isExitCall(node: TS.Node): boolean {
  return ts.isCallExpression(node) && EXITS.has(dottedName(node.expression));
}

/** How a branch ends: by failing, by leaving early, or by going on. */
const endOf = memoise((branch: TS.Node): 'fails' | 'leaves' | 'goes-on' => {
  const statements: readonly TS.Node[] = ts.isBlock(branch) ? branch.statements : [branch];
  const isFailure = (node: TS.Node): boolean =>
    ts.isThrowStatement(node) || isExitCall((node as TS.ExpressionStatement).expression ?? node) || isExitCall(node);
  if (statements.some(isFailure)) return 'fails';
  return statements.some((node) => ts.isReturnStatement(node) || ts.isBreakOrContinueStatement(node))
    ? 'leaves'
    : 'goes-on';
});

export function fails(branch: TS.Node | undefined): boolean {
  return branch !== undefined && endOf(branch) === 'fails';
}

/** Whether a branch sets a failing status and leads to no handler, as a start-up that gives up does. */
export function givesUp({ program }: Machine, branch: TS.Node | undefined): boolean {
  const setsStatus = (node: TS.Node): boolean =>
    ts.isExpressionStatement(node) &&
    ts.isBinaryExpression(node.expression) &&
    dottedName(node.expression.left) === 'process.exitCode' &&
    Number(node.expression.right.getText()) > 0;
  return (
    branch !== undefined &&
    (ts.isBlock(branch) ? branch.statements : [branch]).some(setsStatus) &&
    !program.leadOf(branch)
  );
}

export const mayWaitIn = memoise((node: TS.Node): boolean =>
  runsAny(node, (inner) => ts.isAwaitExpression(inner) || inner.kind === ts.SyntaxKind.AwaitKeyword),
);

/** An arm that does nothing but wait, so that a switch in front of it can only take the wait away. */
function onlyWaits(branch: TS.Node): boolean {
  const statements: readonly TS.Node[] = ts.isBlock(branch) ? branch.statements : [branch];
  return (
    statements.length > 0 &&
    statements.every((node) => ts.isExpressionStatement(node) && ts.isAwaitExpression(node.expression))
  );
}

const endsPolling = memoise((branch: TS.Node): boolean =>
  runsAny(
    branch,
    (node) =>
      ts.isBreakStatement(node) ||
      (ts.isCallExpression(node) && ['clearInterval', 'resolve', 'exit'].includes(lastName(node.expression))),
  ),
);

/** A client or exporter that is made only if its address is configured is taken to be made. */
const makesSomething = memoise((branch: TS.Node): boolean => runsAny(branch, ts.isNewExpression));

const stopsSomething = memoise((branch: TS.Node): boolean =>
  runsAny(branch, (node) => ts.isCallExpression(node) && suggests('stopsPart', lastName(node.expression))),
);

const setsTimer = memoise((branch: TS.Node): boolean =>
  runsAny(branch, (node) => ts.isCallExpression(node) && lastName(node.expression) === 'setTimeout'),
);

/** Where the code after an `if` statement leads. */
function leadAfter({ program }: Machine, branch: TS.Node): number {
  const { statements = [] } = branch.parent.parent as Partial<TS.Block>;
  const after = [...statements].filter(({ pos }) => pos >= branch.parent.end);
  return Math.max(LEADS.nowhere, ...after.map((node) => program.leadOf(node)));
}

function pollingArm(machine: Machine, whenTrue: TS.Node, whenFalse: TS.Node | undefined): BranchPreference | undefined {
  const { loop } = machine.notes;
  const leavesLoop =
    loop && contains(loop.site.node, whenTrue) && (endsPolling(whenTrue) || runsAny(whenTrue, ts.isReturnStatement));
  const leavesTimer =
    machine.recorder.cause?.timer.repeats && machine.recorder.cause.tick === machine.run?.tick && endsPolling(whenTrue);
  if (leavesLoop || leavesTimer || (whenFalse && setsTimer(whenFalse) && endsPolling(whenTrue)))
    return { holds: false, strength: 'polling' };
  return whenFalse && setsTimer(whenTrue) && endsPolling(whenFalse) ? { holds: true, strength: 'polling' } : undefined;
}

/** A shutdown may exit, or throw once its time has run out. Any other failure would be a wrong guess of ours. */
function mayFail({ recorder: { cause }, context }: Machine, failing: TS.Node | undefined): boolean {
  return cause !== undefined || context.notes.loop !== undefined || !failing || !runsAny(failing, ts.isThrowStatement);
}

export function goesOn(branch: TS.Node | undefined): boolean {
  return branch === undefined || endOf(branch) === 'goes-on';
}

/** The shutdown takes the arm that keeps polling, or that waits. */
function waitingArm(machine: Machine, whenTrue: TS.Node, whenFalse: TS.Node | undefined): BranchPreference | undefined {
  const polling = pollingArm(machine, whenTrue, whenFalse);
  const waits = mayWaitIn(whenTrue);
  if (!polling && fails(whenFalse) && stopsSomething(whenTrue) && !stopsSomething(whenFalse as TS.Node))
    return { holds: true, strength: 'hopeful' };
  if (polling || fails(whenTrue) || waits === (whenFalse !== undefined && mayWaitIn(whenFalse))) return polling;
  return { holds: waits, strength: waits && (stopsSomething(whenTrue) || onlyWaits(whenTrue)) ? 'hopeful' : 'weak' };
}

/** Start-up takes the arm that leads to a handler. */
function leadingArm(machine: Machine, whenTrue: TS.Node, whenFalse: TS.Node | undefined): BranchPreference | undefined {
  const rest = goesOn(whenTrue) && goesOn(whenFalse) ? LEADS.nowhere : leadAfter(machine, whenTrue);
  const leadOf = (branch: TS.Node | undefined): number =>
    Math.max(branch ? machine.program.leadOf(branch) : LEADS.nowhere, goesOn(branch) ? rest : LEADS.nowhere);
  const [ifTrue, ifFalse] = [leadOf(whenTrue), leadOf(whenFalse)];
  if (ifTrue === ifFalse) return undefined;
  return { holds: ifTrue > ifFalse, strength: Math.max(ifTrue, ifFalse) === LEADS.toTarget ? 'firm' : 'weak' };
}

/** Where its phase has no reason of its own, code does not fail, and goes on. */
function usualArm({ whenTrue, whenFalse }: Branch): BranchPreference {
  if (fails(whenTrue) !== fails(whenFalse)) return { holds: fails(whenFalse), strength: 'firm' };
  if (whenFalse && !mayWaitIn(whenTrue) && onlyWaits(whenFalse)) return { holds: false, strength: 'weak' };
  return { holds: goesOn(whenTrue) || !goesOn(whenFalse), strength: 'weak' };
}

function isPaced(loop: TS.IterationStatement): boolean {
  return mayWaitIn(loop) && !isCountedLoop(loop);
}

/** A loop takes one turn. */
export function workPreference(choice: Choice): BranchPreference {
  if ('loop' in choice) return { holds: choice.turn === 0, strength: isPaced(choice.loop) ? 'weak' : 'firm' };
  return !choice.whenFalse && onlyWaits(choice.whenTrue) ? { holds: true, strength: 'hopeful' } : usualArm(choice);
}

/** As in `if (isReady) return listen();` with nothing after it, which leaves nothing out by returning. */
function isLastChance({ program }: Machine, { whenTrue, whenFalse }: Branch): boolean {
  const test = whenTrue.parent;
  const isLast = ts.isBlock(test.parent) && isFunction(test.parent.parent) && test.parent.statements.at(-1) === test;
  return isLast && !whenFalse && endOf(whenTrue) === 'leaves' && program.mayStartIntake(whenTrue);
}

export function startupPreference(machine: Machine, choice: Choice): BranchPreference {
  if ('loop' in choice) return workPreference(choice);
  const { whenTrue, whenFalse } = choice;
  const isOptionalPart =
    !fails(whenFalse) && goesOn(whenTrue) && makesSomething(whenTrue) && !(whenFalse && makesSomething(whenFalse));
  // An arm that starts intake is a configuration of its own.
  const isOptionalWait = !whenFalse && onlyWaits(whenTrue) && !machine.program.mayStartIntake(whenTrue);
  return (
    leadingArm(machine, whenTrue, whenFalse) ??
    (isLastChance(machine, choice) ? { holds: true, strength: 'weak' } : undefined) ??
    (isOptionalPart || isOptionalWait ? { holds: true, strength: 'hopeful' } : usualArm(choice))
  );
}

export function shutdownPreference(machine: Machine, choice: Choice): BranchPreference {
  if ('loop' in choice) return isPaced(choice.loop) ? { holds: true, strength: 'polling' } : workPreference(choice);
  const { whenTrue, whenFalse } = choice;
  const waiting = waitingArm(machine, whenTrue, whenFalse);
  if (waiting) return waiting;
  const usual = usualArm(choice);
  return mayFail(machine, usual.holds ? whenFalse : whenTrue) ? { ...usual, strength: 'weak' } : usual;
}

/** Whether an unknown in a polling loop's condition is the loop's limit, and not a look at the work. */
export const isAboutTime = memoise((condition: TS.Node): boolean => suggests('aboutTime', condition.getText()));

/** `for (let i = 0; i < n; i++)` ends by itself. */
export function isCountedLoop(node: TS.IterationStatement): boolean {
  const condition = ts.isForStatement(node) && node.incrementor && node.condition;
  return Boolean(
    condition &&
    ts.isBinaryExpression(condition) &&
    ts.isIdentifier(condition.left) &&
    ['<', '<=', '>', '>='].includes(condition.operatorToken.getText()),
  );
}

/** `while (!isReady())` at start-up waits for something that does come. */
export function awaitsReadiness(node: TS.IterationStatement): boolean {
  return (
    (ts.isWhileStatement(node) || ts.isDoStatement(node)) &&
    node.expression.getText().startsWith('!') &&
    suggests('ready', node.expression.getText())
  );
}

/** Whether a timer's callback decides anything, as one that polls must. One that does not only reports progress. */
export const decidesAnything = memoise((callback: TS.Node): boolean =>
  runsAny(callback, (node) => ts.isIfStatement(node) || ts.isConditionalExpression(node)),
);
