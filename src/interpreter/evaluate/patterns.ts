import { ts, type TS } from '../../source/compiler.js';
import { unwrap } from '../../source/syntax.js';
import { bind, collect, each, type Outcome } from '../outcome.js';
import type { Scope } from '../scope.js';
import { List, Thing, Unknown, likely, probably, type Value } from '../values.js';
import { refineByType } from './declared-types.js';
import { evaluate, isAccess, keyOfAccess, keyOfName } from './expressions.js';
import { itemsOf } from './iteration.js';
import { copyProperties, getProperty, setProperty } from './properties.js';
import { writeVariable } from './variables.js';

/** One part of a destructuring, whether it declares or assigns. */
interface Part {
  readonly key: TS.PropertyName | undefined;
  readonly target: TS.Node | undefined;
  readonly fallback: TS.Expression | undefined;
  readonly isRest: boolean;
}

type Store = (target: TS.Node, value: Value) => Outcome<unknown>;

function partOf(node: TS.Node): Part {
  const part = { key: undefined, target: undefined, fallback: undefined, isRest: false };
  if (ts.isOmittedExpression(node)) return part;
  if (ts.isBindingElement(node)) {
    const key = node.propertyName ?? (node.name as TS.Identifier);
    return { key, target: node.name, fallback: node.initializer, isRest: node.dotDotDotToken !== undefined };
  }
  if (ts.isSpreadAssignment(node) || ts.isSpreadElement(node))
    return { ...part, target: node.expression, isRest: true };
  if (ts.isShorthandPropertyAssignment(node))
    return { ...part, key: node.name, target: node.name, fallback: node.objectAssignmentInitializer };
  if (ts.isPropertyAssignment(node)) return { ...partOf(node.initializer), key: node.name };
  return ts.isBinaryExpression(node) ? { ...part, target: node.left, fallback: node.right } : { ...part, target: node };
}

/** The value or, where it is undefined, the default. An unknown that nobody is seen to set takes the default too. */
export function withDefault(value: Value, fallback: TS.Expression | undefined, scope: Scope): Outcome {
  if (!fallback) return value;
  if (value === undefined) return evaluate(fallback, scope);
  if (!(value instanceof Unknown) || value.facts.isHidden || (value.facts.likely && likely(value) !== undefined))
    return value;
  return bind(evaluate(fallback, scope), (given) => (given instanceof Thing ? given : probably(given)));
}

function destructureObject(parts: readonly Part[], value: Value, scope: Scope, store: Store): Outcome<unknown> {
  const { machine } = scope;
  const keys = collect(parts, ({ key, isRest }) => (key && !isRest ? keyOfName(key, scope) : undefined));
  return bind(keys, (names) =>
    each(parts, ({ key, target, fallback, isRest }, index) => {
      const rest = isRest ? new Thing() : undefined;
      if (rest) copyProperties(machine, rest, value, names);
      const field = rest ?? withDefault(getProperty(machine, value, names[index], key), fallback, scope);
      return bind(field, (given) => destructure(target as TS.Node, given, scope, store));
    }),
  );
}

function destructureArray(parts: readonly Part[], value: Value, scope: Scope, store: Store): Outcome<unknown> {
  const items =
    value instanceof Unknown
      ? parts.map((_, index) => getProperty(scope.machine, value, String(index)))
      : itemsOf(scope.machine, value, parts.some((part) => part.isRest) ? undefined : parts.length);
  return bind(items, (all) =>
    each(parts, ({ target, fallback, isRest }, index) => {
      const item = isRest ? new List(all.slice(index)) : withDefault(all[index], fallback, scope);
      return target && bind(item, (given) => destructure(target, given, scope, store));
    }),
  );
}

function destructure(target: TS.Node, value: Value, scope: Scope, store: Store): Outcome<unknown> {
  if (ts.isIdentifier(target)) return store(target, value);
  if (ts.isObjectBindingPattern(target)) return destructureObject(target.elements.map(partOf), value, scope, store);
  if (ts.isObjectLiteralExpression(target))
    return destructureObject(target.properties.map(partOf), value, scope, store);
  if (ts.isArrayBindingPattern(target) || ts.isArrayLiteralExpression(target))
    return destructureArray(target.elements.map(partOf), value, scope, store);
  return store(target, value);
}

/** Gives the names of a variable or parameter their first values. */
export function declare(
  declaration: TS.VariableDeclaration | TS.ParameterDeclaration,
  value: Value,
  scope: Scope,
): Outcome<unknown> {
  const typed = value instanceof Unknown ? refineByType(value, declaration, scope) : value;
  return destructure(declaration.name, typed, scope, (target, given) => {
    const { text } = target as TS.Identifier;
    scope.machine.journal.put((scope.owner(text) ?? scope).slots, text, given);
  });
}

/** Stores a value where the left side of an assignment says. */
export function assign(left: TS.Expression, value: Value, scope: Scope, assignment: TS.Node): Outcome<unknown> {
  return destructure(left, value, scope, (node, given) => {
    const target = unwrap(node as TS.Expression);
    if (ts.isIdentifier(target)) return writeVariable(scope, target.text, given, assignment);
    if (!isAccess(target)) return undefined;
    return bind(evaluate(target.expression, scope), (receiver) =>
      bind(keyOfAccess(target, scope), (key) => setProperty(scope.machine, receiver, key, given, assignment)),
    );
  });
}
