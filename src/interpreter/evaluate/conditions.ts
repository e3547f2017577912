import { ts, type TS } from '../../source/compiler.js';
import { unwrap } from '../../source/syntax.js';
import type { Machine } from '../machine.js';
import { bind, type Outcome } from '../outcome.js';
import type { Scope } from '../scope.js';
import type { Choice } from '../seam.js';
import { likely, Unknown, type Value } from '../values.js';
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

/** Tests a condition. The phase answers for each unknown in it. */
export function test(condition: TS.Expression, scope: Scope, choice: Choice, isNegated = false): Outcome<boolean> {
  const { machine } = scope;
  const node = unwrap(condition);
  if (ts.isPrefixUnaryExpression(node) && node.operator === ts.SyntaxKind.ExclamationToken)
    return bind(test(node.operand, scope, choice, !isNegated), (holds) => !holds);
  const operator = ts.isBinaryExpression(node) && node.operatorToken.kind;
  if (operator === ts.SyntaxKind.AmpersandAmpersandToken || operator === ts.SyntaxKind.BarBarToken) {
    const { left, right } = node as TS.BinaryExpression;
    const decisive = operator === ts.SyntaxKind.BarBarToken;
    return bind(test(left, scope, choice, isNegated), (holds) =>
      holds === decisive ? holds : test(right, scope, choice, isNegated),
    );
  }
  return bind(evaluate(node, scope), (value) =>
    value instanceof Unknown ? machine.phase.answer(machine, { value, node, choice, isNegated }) : Boolean(value),
  );
}

export function chooseBranch(
  condition: TS.Expression,
  whenTrue: TS.Node,
  whenFalse: TS.Node | undefined,
  scope: Scope,
): Outcome<boolean> {
  const { machine } = scope;
  const branch = { whenTrue, whenFalse };
  return bind(test(condition, scope, branch), (holds) => machine.phase.branch(machine, branch, holds));
}
