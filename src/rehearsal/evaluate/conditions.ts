import { ts, type TS } from '../../source/compiler.js';
import { unwrap } from '../../source/syntax.js';
import { fails, givesUp, isAboutTime, leaningOf, type Leaning } from '../guesses/branches.js';
import type { Machine } from '../machine.js';
import { bind, type Outcome } from '../outcome.js';
import { noteGauge } from '../polling.js';
import type { Run } from '../runs/run.js';
import type { Scope } from '../scope.js';
import { Unknown, likely, type Value } from '../values.js';
import { evaluate } from './expressions.js';

/** Whether a value is truthy. Undefined if that is not known. */
export function truthOf(value: Value): boolean | undefined {
  return value instanceof Unknown ? value.assumed : Boolean(value);
}

export function assume(machine: Machine, value: Value, truth: boolean): boolean {
  if (value instanceof Unknown) machine.journal.set(value, 'assumed', truth);
  return truth;
}

/** Whether a value is truthy, or else probably is. */
export function seemsTrue(value: Value): boolean {
  return truthOf(value) ?? Boolean(likely(value));
}

/** An unknown in a polling loop's condition keeps the loop going while there is work or, if it is the limit, at first. */
function keepsPolling(machine: Machine, run: Run, node: TS.Node): boolean {
  if (isAboutTime(node)) {
    const isReached = machine.cause?.timer.polls ?? false;
    run.hasAssumedTime ||= isReached;
    return !isReached;
  }
  noteGauge(run, undefined, '');
  return run.isBusy;
}

function decide(machine: Machine, node: TS.Node, value: Value, lean: () => Leaning, wanted: boolean): boolean {
  if (!(value instanceof Unknown)) return Boolean(value);
  const { holds, strength } = lean();
  const hasDefault = likely(value) !== value;
  if (strength === 'polling' && !hasDefault)
    return (keepsPolling(machine, machine.run as Run, node) === holds) === wanted;
  if (strength === 'firm' || (strength === 'hopeful' && likely(value) === undefined))
    return assume(machine, value, holds === wanted);
  if (strength === 'hopeful' && value.facts.isSwitchedOff) return holds === wanted;
  if (value.assumed === undefined && !hasDefault) machine.guesses++;
  return value.assumed ?? assume(machine, value, hasDefault ? Boolean(likely(value)) : holds === wanted);
}

/**
 * Tests a condition. Each unknown in it is taken for whatever gives the outcome that the guess leans to.
 * `wanted` is false under an odd number of negations.
 */
export function test(condition: TS.Expression, scope: Scope, lean: () => Leaning, wanted = true): Outcome<boolean> {
  const node = unwrap(condition);
  if (ts.isPrefixUnaryExpression(node) && node.operator === ts.SyntaxKind.ExclamationToken)
    return bind(test(node.operand, scope, lean, !wanted), (holds) => !holds);
  const operator = ts.isBinaryExpression(node) && node.operatorToken.kind;
  if (operator === ts.SyntaxKind.AmpersandAmpersandToken || operator === ts.SyntaxKind.BarBarToken) {
    const { left, right } = node as TS.BinaryExpression;
    const decisive = operator === ts.SyntaxKind.BarBarToken;
    return bind(test(left, scope, lean, wanted), (holds) =>
      holds === decisive ? holds : test(right, scope, lean, wanted),
    );
  }
  return bind(evaluate(node, scope), (value) => decide(scope.machine, node, value, lean, wanted));
}

export function chooseBranch(
  condition: TS.Expression,
  whenTrue: TS.Node,
  whenFalse: TS.Node | undefined,
  scope: Scope,
): Outcome<boolean> {
  const { machine } = scope;
  const holds = test(condition, scope, () => leaningOf(machine, whenTrue, whenFalse));
  const isFailure = (branch: TS.Node | undefined): boolean => fails(branch) || givesUp(machine, branch);
  // A program that is deployed does start, so a check of its configuration passes whatever we made of the values.
  return bind(holds, (truth) =>
    machine.context.phase === 'startup' &&
    isFailure(truth ? whenTrue : whenFalse) &&
    !isFailure(truth ? whenFalse : whenTrue)
      ? !truth
      : truth,
  );
}
