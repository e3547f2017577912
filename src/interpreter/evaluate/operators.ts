import { ts, type TS } from '../../source/compiler.js';
import { SIZE_LIMITS } from '../limits.js';
import { bind, type Outcome } from '../outcome.js';
import { render } from '../render.js';
import type { Scope } from '../scope.js';
import {
  Callable,
  ClassValue,
  isNullish,
  isPrimitive,
  isHidden,
  likely,
  List,
  Native,
  probably,
  PromiseObject,
  settledUnknown,
  Table,
  Thing,
  Unknown,
  type Primitive,
  type Value,
} from '../values.js';
import { assume, truthOf } from './conditions.js';
import { evaluate } from './expressions.js';
import { assign } from './patterns.js';
import { getProperty, hasProperty, toKey } from './properties.js';

export function typeOf(value: Value): string {
  return value instanceof Callable ? 'function' : typeof value;
}

export function joinText(parts: readonly Value[]): Value {
  const text = parts.map((part) => render(part)).join('');
  if (text.length > SIZE_LIMITS.stringLength) return settledUnknown();
  return parts.some((part) => part instanceof Unknown) ? probably(text) : text;
}

// The operands are whatever primitives the program has: `number` only tells the compiler to let JavaScript coerce them.
const ON_PRIMITIVES: Readonly<Record<string, (left: number, right: number) => Primitive>> = {
  '+': (left, right) => left + right,
  '-': (left, right) => left - right,
  '*': (left, right) => left * right,
  '/': (left, right) => left / right,
  '%': (left, right) => left % right,
  '**': (left, right) => left ** right,
  '&': (left, right) => left & right,
  '|': (left, right) => left | right,
  '^': (left, right) => left ^ right,
  '<<': (left, right) => left << right,
  '>>': (left, right) => left >> right,
  '>>>': (left, right) => left >>> right,
  '<': (left, right) => left < right,
  '<=': (left, right) => left <= right,
  '>': (left, right) => left > right,
  '>=': (left, right) => left >= right,
};

const COMPARISONS: ReadonlySet<string> = new Set(['<', '<=', '>', '>=']);

/** A date counts as its time. */
function primitiveOf(value: Value): Value {
  return value instanceof Thing && value.has('@@time') ? (value.slots.get('@@time') as Value) : likely(value);
}

function areEqual(left: Value, right: Value, isStrict: boolean): Value {
  if (left === right) return true;
  if (left instanceof Unknown || right instanceof Unknown) {
    const [unknown, other] = (left instanceof Unknown ? [left, right] : [right, left]) as [Unknown, Value];
    if (unknown.facts.isText && likely(unknown) === undefined && (other === 'true' || other === '1'))
      return new Unknown({ likely: { value: false }, isSettled: true, isSwitchedOff: true });
    if (unknown.facts.likely) return probably(areEqual(likely(unknown), other, isStrict), unknown);
    if (!isNullish(other)) return settledUnknown();
    return unknown.assumed ? false : probably(false);
  }
  return !isStrict && isPrimitive(left) && isPrimitive(right) && left == right;
}

export function negate(value: Value): Value {
  const truth = truthOf(value);
  if (truth !== undefined) return !truth;
  return likely(value) === value ? settledUnknown() : probably(!likely(value), value);
}

function isInstance(scope: Scope, value: Value, type: Value): Value {
  if (isPrimitive(value)) return false;
  if (value instanceof Unknown || value.isOpen || !(type instanceof Callable)) return settledUnknown();
  if (type instanceof Native) {
    const name = type.slots.get('name');
    if (typeof name !== 'string') return settledUnknown();
    if (name === 'Error' || name === 'DOMException') return value.has('@@error');
    if (value instanceof Table) return name === (value.isSet ? 'Set' : 'Map');
    if (value instanceof PromiseObject) return name === 'Promise';
    return name === (value instanceof List ? 'Array' : value.slots.get('name'));
  }
  const wanted = type instanceof ClassValue ? type.instancePrototype : getProperty(scope.machine, type, 'prototype');
  for (let thing = value.prototype; thing; thing = thing.prototype) if (thing === wanted) return true;
  return false;
}

function operate(operator: string, left: Value, right: Value, node: TS.Node, scope: Scope): Value {
  const { machine } = scope;
  if (operator === '===' || operator === '==') return areEqual(left, right, operator === '===');
  if (operator === '!==' || operator === '!=') return negate(areEqual(left, right, operator === '!=='));
  if (operator === 'instanceof') return isInstance(scope, left, right);
  if (operator === 'in') return hasProperty(machine, right, toKey(left)) ?? settledUnknown();
  if (operator === ',') return right;
  const [first, second] = [primitiveOf(left), primitiveOf(right)];
  if (operator === '+' && (typeof first === 'string' || typeof second === 'string')) return joinText([left, right]);
  if (!isPrimitive(first) || !isPrimitive(second)) return settledUnknown();
  if (COMPARISONS.has(operator))
    machine.tell({ kind: 'compared', node, distance: Math.abs(Number(first) - Number(second)) });
  const result = ON_PRIMITIVES[operator]?.(first as number, second as number);
  return left instanceof Unknown || right instanceof Unknown ? probably(result) : result;
}

/** Whether `&&`, `||` or `??` is decided by its left side alone. Undefined if that is not known. */
function stopsAt(operator: string, left: Value): boolean | undefined {
  if (operator === '??') return left instanceof Unknown ? left.assumed : !isNullish(left);
  const truth = truthOf(left);
  return truth === undefined ? undefined : truth === (operator === '||');
}

function evaluateLogical(
  operator: string,
  node: TS.BinaryExpression,
  scope: Scope,
  store: (value: Value) => Outcome,
): Outcome {
  return bind(evaluate(node.left, scope), (left) => {
    const stops = stopsAt(operator, left);
    if (stops !== undefined) return stops ? left : bind(evaluate(node.right, scope), store);
    if (operator !== '&&' && isHidden(left)) return left;
    // The fallback shows that the setting may be missing, and `??` never replaces the NaN that it then gives.
    if (operator === '??' && Number.isNaN(likely(left))) return NaN;
    const hasDefault = likely(left) !== left;
    if (hasDefault && stopsAt(operator, likely(left))) return left;
    if (operator === '&&' && !hasDefault) assume(scope.machine, left, true);
    // With an unknown on the left, a fallback on the right is the best knowledge there is.
    return bind(evaluate(node.right, scope), (right) => {
      if (right instanceof Thing)
        return operator === '&&' || hasDefault || !isEmptyStandIn(right) ? store(right) : left;
      // Nor does a fallback to nothing or to zero.
      if (!hasDefault && operator !== '&&' && (isNullish(right) || right === 0)) return left;
      return store(isPrimitive(right) ? probably(right) : right);
    });
  });
}

/** `[]` or `{}` after `??` only spares the code a test, and says nothing of what is usually there. */
function isEmptyStandIn(value: Thing): boolean {
  return value instanceof List
    ? value.items.length === 0
    : !(value instanceof Callable) && value.slots.size === 0 && !value.prototype && !value.inherited;
}

export function evaluateBinary(node: TS.BinaryExpression, scope: Scope): Outcome {
  const { kind } = node.operatorToken;
  const written = ts.tokenToString(kind) as string;
  const assigns = kind >= ts.SyntaxKind.FirstAssignment && kind <= ts.SyntaxKind.LastAssignment;
  const operator = assigns ? written.slice(0, -1) : written;
  const store = (value: Value): Outcome => (assigns ? bind(assign(node.left, value, scope, node), () => value) : value);
  if (operator === '') return bind(evaluate(node.right, scope), store);
  if (operator === '&&' || operator === '||' || operator === '??') return evaluateLogical(operator, node, scope, store);
  return bind(evaluate(node.left, scope), (left) =>
    bind(evaluate(node.right, scope), (right) => store(operate(operator, left, right, node, scope))),
  );
}

export function evaluateUnary(node: TS.PrefixUnaryExpression | TS.PostfixUnaryExpression, scope: Scope): Outcome {
  const operator = ts.tokenToString(node.operator) as string;
  return bind(evaluate(node.operand, scope), (value) => {
    if (operator === '!') return negate(value);
    if (operator === '~') return operate('^', value, -1, node, scope);
    if (operator.length === 1) return operate('*', value, operator === '-' ? -1 : 1, node, scope);
    const changed = operate('-', value, operator === '++' ? -1 : 1, node, scope);
    return bind(assign(node.operand, changed, scope, node), () => (ts.isPrefixUnaryExpression(node) ? changed : value));
  });
}
