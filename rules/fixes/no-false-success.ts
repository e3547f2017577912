import { ts, type TS } from '../../src/source/compiler.js';
import { contains, descendants, enclosingFunction, runsAny } from '../../src/source/syntax.js';
import { eventsOf, waitsOf } from '../../src/timeline/shutdown.js';
import type { Handler, Runs, Timeline, Wait } from '../../src/timeline/timeline.js';
import { heldWorkOf } from '../../src/timeline/work.js';
import { quote, type Proposal, type Remedy } from '../rule.js';
import { argumentsOf, awaits, exitIn, isCallOf, mayLeave, standsAlone } from './editing/calls.js';
import { negated } from './editing/conditions.js';
import {
  insertAtEnd,
  insertBefore,
  insertion,
  moveToEnd,
  replacement,
  together,
  underCondition,
} from './editing/edits.js';
import { freshName, meansTheSameAt, usesOf, valueOf, variablesIn } from './editing/names.js';
import { isSeenIn, passesThrough, pathOf } from './editing/paths.js';
import { firstOf, offer, tentative } from './editing/proposal.js';
import { neighbourOf, siblingsOf, statementOf } from './editing/statements.js';
import { literal } from './editing/style.js';
import { logTimeout } from './editing/timeout-log.js';
import { waitFor } from './editing/waiting.js';

/** A false claim's statement, with the run in which it is false and the one in which it is true. */
interface Claim {
  readonly statement: TS.Node;
  readonly handler: Handler;
  readonly wait: Wait;
  /** The run in which the work is stuck, or fails. */
  readonly bad: Timeline;
  readonly clean: Timeline;
}

/** The statements that have run by the time of this one, in its function, latest first. */
function statementsBefore(statement: TS.Node): TS.Node[] {
  const before = siblingsOf(statement).filter(({ end }) => end <= statement.pos);
  const outer = ts.isBlock(statement.parent) ? statement.parent.parent : undefined;
  if (!outer || !ts.isTryStatement(outer)) return before.toReversed();
  return [
    ...before.toReversed(),
    ...(outer.finallyBlock === statement.parent ? [outer] : []),
    ...statementsBefore(outer),
  ];
}

/** Asks a condition again at the claim, if asking does nothing and the answer cannot have changed. */
function askAgain(condition: TS.Expression, isCleanWhen: boolean, { statement }: Claim): Proposal | undefined {
  const isWritten = (use: TS.Node): boolean =>
    use.pos > condition.end &&
    use.end < statement.pos &&
    /^\s*[-+|&?]*=[^=]/.test(use.getSourceFile().text.slice(use.end, use.end + 8));
  if (awaits(condition) || runsAny(condition, ts.isCallExpression) || !meansTheSameAt(condition, statement))
    return undefined;
  if (variablesIn(condition).some((name) => usesOf(name).some(isWritten))) return undefined;
  const edits = underCondition(statement, isCleanWhen ? condition.getText() : negated(condition));
  return offer({ near: statement, edits }, 'branch');
}

/** Moves the claim to the end of a branch that leads straight on to it, so that a clean run does just what it did. */
function moveOnto(branch: TS.Node, { statement }: Claim): Proposal | undefined {
  const jumps = mayLeave(branch) || runsAny(branch, ts.isBreakOrContinueStatement);
  const declared = descendants(branch)
    .filter(ts.isVariableDeclaration)
    .flatMap(({ name }) => name.getText().match(/[\w$]+/g) ?? []);
  const isCaptured = variablesIn(statement).some(({ text }) => declared.includes(text));
  if (jumps || isCaptured || !ts.isBlock(branch)) return undefined;
  // An empty `finally` would be left behind.
  if (siblingsOf(statement).length === 1) return undefined;
  return offer({ near: statement, edits: moveToEnd(statement, branch), mayBeFix: true }, 'branch');
}

function afterIf(choice: TS.IfStatement, claim: Claim): Proposal | undefined {
  const { bad, clean, statement } = claim;
  const { thenStatement, elseStatement, expression } = choice;
  const isOnlyIn = (run: Timeline, other: Timeline, branch: TS.Node | undefined): boolean =>
    branch !== undefined && isSeenIn(run, branch) && !isSeenIn(other, branch);
  const isThenClean = isOnlyIn(clean, bad, thenStatement) || isOnlyIn(bad, clean, elseStatement);
  const isElseClean = isOnlyIn(bad, clean, thenStatement) || isOnlyIn(clean, bad, elseStatement);
  if (isThenClean === isElseClean) return undefined;
  const branch = isThenClean ? thenStatement : elseStatement;
  const moved = branch && neighbourOf(choice, 1) === statement ? moveOnto(branch, claim) : undefined;
  return moved ?? askAgain(expression, isThenClean, claim);
}

/** Whether the failure that makes a claim false ends up in this `catch`, and a clean run never does. */
function catchesFailure(attempt: TS.TryStatement, { wait, handler, bad, clean }: Claim): boolean {
  const { tryBlock, catchClause } = attempt;
  if (catchClause && isSeenIn(clean, catchClause)) return false;
  if (catchClause && isSeenIn(bad, catchClause)) return true;
  // A `catch` that does nothing visible is taken to have run only if nothing on the way to the wait could have caught first.
  const mayCatch = (node: TS.Node): boolean | 'quit' =>
    node === attempt ? 'quit' : ts.isTryStatement(node) || isCallOf(node, /\.(catch|allSettled)$/);
  const isOnlyCatch = pathOf(wait.begin.site, handler).every((call) => !ts.findAncestor(call, mayCatch));
  const threw = bad.events.some(({ kind }) => kind === 'caught' || kind === 'uncaught');
  return threw && isOnlyCatch && !/\.catch\(/.test(tryBlock.getText());
}

function afterTry(attempt: TS.TryStatement, claim: Claim): Proposal | undefined {
  const { statement } = claim;
  const { tryBlock, finallyBlock } = attempt;
  if (!catchesFailure(attempt, claim) || !awaits(tryBlock) || mayLeave(tryBlock)) return undefined;
  const isNext = (finallyBlock ? finallyBlock.statements[0] : neighbourOf(attempt, 1)) === statement;
  const moved = isNext ? moveOnto(tryBlock, claim) : undefined;
  if (moved) return moved;
  const flag = freshName('drained', statement);
  const edits = together(
    insertBefore(attempt, [`let ${flag} = false;`]),
    insertAtEnd(tryBlock, [`${flag} = true;`]),
    underCondition(statement, flag),
  );
  return offer({ near: statement, edits }, 'branch');
}

/** For each drain after whose failure the claim is still made, the `try` that swallows it. Undefined for one further in. */
function swallowersOf(claim: Claim, failed: Runs['failed']): (TS.TryStatement | undefined)[] {
  const attempts = statementsBefore(claim.statement).filter(ts.isTryStatement);
  const swallowers = [...failed].flatMap(([key, bad]) => {
    const wait = waitsOf(bad, claim.handler).find((one) => one.key === key && !one.isUncertain);
    const log = eventsOf(bad, 'log').find(({ site }) => contains(claim.statement, site.node));
    if (!wait?.end || !log || log.order < wait.end.order) return [];
    const swallows = (attempt: TS.TryStatement): boolean =>
      passesThrough(wait.begin.site, attempt.tryBlock) && catchesFailure(attempt, { ...claim, wait, bad });
    return [attempts.find(swallows)];
  });
  return [...new Set(swallowers)];
}

/** Where several drains each have their own `catch`, any one of them takes the claim back. */
function afterEachCatch(
  attempts: readonly (TS.TryStatement | undefined)[],
  { statement }: Claim,
): Proposal | undefined {
  const flag = freshName('drained', statement);
  const first = statementsBefore(statement).findLast((step) => attempts.some((attempt) => attempt === step));
  const edits = together(
    first && insertBefore(first, [`let ${flag} = true;`]),
    ...attempts.map((attempt) => attempt?.catchClause && insertAtEnd(attempt.catchClause.block, [`${flag} = false;`])),
    underCondition(statement, flag),
  );
  return offer({ near: statement, edits }, 'branch');
}

/** Makes a race whose outcome is thrown away say which side won. */
function afterRace(step: TS.Node, { statement, wait, bad }: Claim): Proposal | undefined {
  const race = ts.isExpressionStatement(step) && ts.isAwaitExpression(step.expression) && step.expression.expression;
  const list = race && isCallOf(race, /^Promise\.race$/) ? race.arguments[0] : undefined;
  const timer = wait.left?.cause?.timer;
  if (!list || !timer || !ts.isArrayLiteralExpression(list) || list.elements.length !== 2) return undefined;
  const [work, ...others] = list.elements.filter((side) => !passesThrough(timer.armed.site, valueOf(side)));
  if (!work || others.length > 0 || !ts.isLeftHandSideExpression(work) || eventsOf(bad, 'caught').length > 0)
    return undefined;
  const [outcome, drained] = [freshName('outcome', step), literal('drained', step)];
  const warns = bad.events.some(
    ({ kind, site, cause }) =>
      kind === 'log' && cause?.timer === timer && !contains(statement, site.node) && site.node.pos < statement.pos,
  );
  const edits = together(
    [insertion(step.getStart(), `const ${outcome} = `), insertion(work.end, `.then(() => ${drained})`)],
    underCondition(statement, `${outcome} === ${drained}`, warns ? undefined : [logTimeout(statement)]),
  );
  return meansTheSameAt(work, step) && contains(step.parent, statement)
    ? offer({ near: statement, edits }, 'branch')
    : undefined;
}

/** `process.exit(timedOut ? 1 : 0)` after the claim shows what the outcome is called. */
function beforeExit(claim: Claim): Proposal | undefined {
  const status = exitIn(neighbourOf(claim.statement, 1))?.arguments[0];
  if (!status || !ts.isConditionalExpression(status)) return undefined;
  const [isThenClean, isElseClean] = [status.whenTrue, status.whenFalse].map((code) => code.getText() === '0');
  const differs = eventsOf(claim.bad, 'exit')[0]?.status !== eventsOf(claim.clean, 'exit')[0]?.status;
  return differs && isThenClean !== isElseClean ? askAgain(status.condition, !!isThenClean, claim) : undefined;
}

/** Where the outcome is out of reach, the words can at least be true of both. */
function* reword(log: TS.Node, { clean }: Runs, trouble: string): Generator<Proposal | undefined> {
  const texts = argumentsOf(log)
    .flatMap((argument) => descendants(argument, (node) => !ts.isTemplateExpression(node)))
    .filter((one) => ts.isStringLiteralLike(one) || ts.isTemplateExpression(one));
  // A level or a topic beside the message is one word.
  const words = texts.length > 1 ? texts.filter((one) => /\s/.test(one.getText())) : texts;
  const [text] = words;
  if (!text || words.length > 1) return;
  const isPlain = ts.isStringLiteral(text) && !text.text.includes('%');
  const isLast = eventsOf(clean, 'log').at(-1)?.site.node === log && eventsOf(clean, 'exit').length > 0;
  if (isPlain && (isLast || exitIn(neighbourOf(statementOf(log), 1))))
    yield offer({ near: log, edits: [replacement(text, literal('Exiting', log))] }, 'reword');
  const end = text.getStart() + text.getText().replace(/[.!\s]*.$/, '').length;
  yield tentative(
    offer({ near: log, edits: [insertion(end, `, or ${trouble}`)] }, 'qualify', {
      claim: quote({ node: log, caller: undefined }),
      trouble,
    }),
  );
}

export const noFalseSuccess: Remedy = {
  fixable: true,
  messages: {
    branch: 'Log this only when the drain finished.',
    reword: 'Log "Exiting" instead, which is true whatever the outcome.',
    qualify: 'Add "or {{trouble}}" to {{claim}}, as the outcome is not known there.',
    wait: 'Wait for {{wait}} first{{limit}}.',
  },

  *propose({ site, wait, event, messageId, data }, shutdown) {
    const { clean, stuckWork, stuckJobs = stuckWork, stuck, stuckAlone, failed } = shutdown.runs;
    const held = heldWorkOf(shutdown.runs).map((one) => one.stuck);
    const all = [stuckWork, stuckJobs, ...stuck.values(), ...stuckAlone.values(), ...failed.values(), ...held];
    const bad = event && all.find(({ events }) => events.includes(event));
    if (!wait || !bad) return;
    if (messageId === 'stillRunning') {
      const isAfter = (call: TS.Node): boolean =>
        enclosingFunction(call) === enclosingFunction(site.node) && call.end < site.node.pos;
      yield waitFor(wait, isAfter, shutdown, { messageId: 'wait', data });
      return;
    }
    if (!standsAlone(site.node)) return;
    const claim = { statement: statementOf(site.node), handler: shutdown.handler, wait, bad, clean };
    const swallowers = swallowersOf(claim, failed);
    const proposal = firstOf(statementsBefore(claim.statement), (step) => {
      if (ts.isIfStatement(step)) return afterIf(step, claim);
      if (!ts.isTryStatement(step)) return afterRace(step, claim);
      if (swallowers.length <= 1) return afterTry(step, claim);
      return messageId === 'failed' ? afterEachCatch(swallowers, claim) : undefined;
    });
    yield proposal ?? beforeExit(claim);
    yield* reword(site.node, shutdown.runs, messageId === 'failed' ? 'failed' : 'timed out');
  },
};
