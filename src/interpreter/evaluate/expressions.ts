import { ts, type TS } from '../../source/compiler.js';
import { enclosingFunction, isAsync, unwrap, type FunctionNode } from '../../source/syntax.js';
import { SIZE_LIMITS } from '../limits.js';
import type { Machine } from '../machine.js';
import { Abrupt, after, bind, collect, each, isControl, suspend, type Outcome } from '../outcome.js';
import type { Scope } from '../scope.js';
import {
  Accessor,
  Closure,
  isNullish,
  Lazy,
  likely,
  List,
  openRecord,
  settledUnknown,
  Thing,
  Unknown,
  type Stored,
  type Value,
} from '../values.js';
import { evaluateCall, evaluateNew } from './calls.js';
import { evaluateClass } from './classes.js';
import { chooseBranch } from './conditions.js';
import { cursorOver, itemsOf, walk } from './iteration.js';
import { isRequireCall } from './modules.js';
import { evaluateBinary, evaluateUnary, joinText, typeOf } from './operators.js';
import { awaitingAt } from './promises.js';
import { copyProperties, deleteProperty, getProperty, inheritedProperty, ownKeys, toKey } from './properties.js';
import { readVariable, unloadedFileOf, valueNow } from './variables.js';

type Access = TS.PropertyAccessExpression | TS.ElementAccessExpression;
type Evaluator = (node: never, scope: Scope) => Outcome;

export const SKIP = new Abrupt('skip');

export function isAccess(node: TS.Node): node is Access {
  return node.kind === ts.SyntaxKind.PropertyAccessExpression || node.kind === ts.SyntaxKind.ElementAccessExpression;
}

export function keyOfAccess(node: Access, scope: Scope): Outcome<string | undefined> {
  return ts.isPropertyAccessExpression(node) ? node.name.text : bind(evaluate(node.argumentExpression, scope), toKey);
}

export function keyOfName(name: TS.PropertyName, scope: Scope): Outcome<string | undefined> {
  return ts.isComputedPropertyName(name) ? bind(evaluate(name.expression, scope), toKey) : name.text;
}

/** An optional chain that met nothing is undefined where the chain ends. */
export function endChain(node: TS.Expression, outcome: Outcome): Outcome {
  if (!isControl(outcome) || !ts.isOptionalChain(node)) return outcome;
  const goesOn = ts.isOptionalChain(node.parent) && node.parent.expression === node;
  return goesOn ? outcome : after(outcome, (ending) => (ending === SKIP ? undefined : ending));
}

/** Whether a key is known only in part. */
function isVague(key: string): boolean {
  return key.includes('…');
}

function entryByUnknownKey(machine: Machine, node: Access, table: Value, key: string | undefined): Value {
  if (table instanceof List)
    return key === undefined
      ? machine.phase.entry(
          machine,
          node,
          table.items.filter((item) => item instanceof Thing),
        )
      : undefined;
  if (!(table instanceof Thing) || (key !== undefined && (!isVague(key) || table.has(key)))) return undefined;
  // What was stored under a key that could not be known is what such a key finds.
  const stored =
    key === undefined
      ? table.slots.get(ownKeys(table).findLast((name) => name.startsWith('@unknown')) ?? '')
      : undefined;
  if (stored instanceof Thing) return stored;
  return machine.phase.entry(
    machine,
    node,
    ownKeys(table)
      .map((name) => table.slots.get(name))
      .filter((entry) => entry instanceof Thing),
  );
}

/** Reads the member of `receiver` that an access names. */
export function readMember(node: Access, receiver: Value, scope: Scope): Outcome {
  if (node.questionDotToken && isNullish(receiver)) return SKIP;
  const failure = isNullish(receiver) && scope.machine.phase.readOfNothing(scope.machine, node, scope);
  if (failure) return failure;
  return bind(keyOfAccess(node, scope), (key) =>
    node.expression.kind === ts.SyntaxKind.SuperKeyword && key !== undefined
      ? inheritedProperty(scope, key)
      : (entryByUnknownKey(scope.machine, node, receiver, key) ?? getProperty(scope.machine, receiver, key, node)),
  );
}

function evaluateAccess(node: Access, scope: Scope): Outcome {
  return endChain(
    node,
    bind(evaluate(node.expression, scope), (receiver) => readMember(node, receiver, scope)),
  );
}

/** Evaluates arguments or array elements, spreading those that ask for it. */
export function evaluateAll(nodes: readonly TS.Expression[], scope: Scope): Outcome<Value[]> {
  if (!nodes.some(ts.isSpreadElement)) return collect(nodes, (node) => evaluate(node, scope));
  const groups = collect(nodes, (node) =>
    ts.isSpreadElement(node)
      ? bind(evaluate(node.expression, scope), (value) => itemsOf(scope.machine, value))
      : bind(evaluate(node, scope), (value) => [value]),
  );
  return bind(groups, (lists) => lists.flat().slice(0, SIZE_LIMITS.collectionSize));
}

export function defineAccessor(holder: Thing, key: string, closure: Closure): Accessor {
  const known = holder.slots.get(key);
  const { get, set } = known instanceof Accessor ? known : { get: undefined, set: undefined };
  return ts.isGetAccessor(closure.node) ? new Accessor(closure, set) : new Accessor(get, closure);
}

/** An object with more fields than this is a table of settings or schemas, of which very few are ever read. */
const LARGE_OBJECT = 16;

function evaluateField(node: TS.Expression, scope: Scope): Outcome<Stored> {
  // A barrel such as `module.exports = { a, b }` must not load all that it lists.
  if (unloadedFileOf(node, scope) || isRequireCall(node)) return new Lazy(() => valueNow(node, scope));
  const isInTable =
    ts.isCallExpression(node) &&
    (node.parent.parent as TS.ObjectLiteralExpression).properties.length > LARGE_OBJECT &&
    !enclosingFunction(node);
  return isInTable
    ? new Lazy(() => scope.machine.singleton(`${scope.born}:${node.pos}`, () => valueNow(node, scope)))
    : evaluate(node, scope);
}

function evaluateMember(
  member: Exclude<TS.ObjectLiteralElementLike, TS.SpreadAssignment>,
  thing: Thing,
  key: string,
  scope: Scope,
): Outcome<Stored> {
  if (ts.isPropertyAssignment(member)) return evaluateField(member.initializer, scope);
  if (ts.isShorthandPropertyAssignment(member)) return evaluateField(member.name, scope);
  const closure = new Closure(member, scope);
  return ts.isAccessor(member) ? defineAccessor(thing, key, closure) : closure;
}

function evaluateObject(node: TS.ObjectLiteralExpression, scope: Scope): Outcome {
  const { machine } = scope;
  const thing = new Thing();
  thing.origin = node;
  const filled = each(node.properties, (property) => {
    if (ts.isSpreadAssignment(property))
      return bind(evaluate(property.expression, scope), (source) => copyProperties(machine, thing, source));
    return bind(keyOfName(property.name, scope), (key) => {
      if (key === undefined) return machine.journal.set(thing, 'isOpen', true);
      const stored = evaluateMember(property, thing, key, scope);
      return bind(stored, (value) => machine.journal.put(thing.slots, key, value));
    });
  });
  return bind(filled, () => thing);
}

function evaluateTemplate(node: TS.TemplateExpression, scope: Scope): Outcome {
  const parts = collect(node.templateSpans, (span) =>
    bind(evaluate(span.expression, scope), (value) => [value, span.literal.text]),
  );
  return bind(parts, (pairs) => joinText([node.head.text, ...pairs.flat()]));
}

function evaluateAwait(node: TS.AwaitExpression, scope: Scope): Outcome {
  return bind(evaluate(node.expression, scope), (value) => awaitingAt(scope.machine, unwrap(node.expression), value));
}

function evaluateYield(node: TS.YieldExpression, scope: Scope): Outcome {
  const { machine } = scope;
  const give = (value: Value): Outcome => suspend('yield', value, machine.context);
  return bind(node.expression ? evaluate(node.expression, scope) : undefined, (value) => {
    if (!node.asteriskToken) return give(value);
    return walk(
      cursorOver(machine, value, isAsync(enclosingFunction(node) as FunctionNode) ? node : undefined),
      (item) => bind(give(item), () => true),
    );
  });
}

function evaluateDelete(node: TS.DeleteExpression, scope: Scope): Outcome {
  const target = unwrap(node.expression);
  if (!isAccess(target)) return true;
  return bind(evaluate(target.expression, scope), (receiver) =>
    bind(keyOfAccess(target, scope), (key) => deleteProperty(scope.machine, receiver, key)),
  );
}

function evaluateMeta(node: TS.MetaProperty, scope: Scope): Value {
  if (node.keywordToken !== ts.SyntaxKind.ImportKeyword) return settledUnknown();
  return openRecord({ main: node.getSourceFile().fileName === scope.machine.program.entry });
}

function evaluatorsByKind(): Evaluator[] {
  const kind = ts.SyntaxKind;
  const inner = (node: TS.ParenthesizedExpression, scope: Scope): Outcome => evaluate(node.expression, scope);
  const text = (node: TS.StringLiteral): Value => node.text;
  const closure = (node: FunctionNode, scope: Scope): Value => new Closure(node, scope);
  const self = (_: TS.Node, scope: Scope): Value => scope.frame.self;
  const evaluators: Record<number, Evaluator> = {
    [kind.Identifier]: (node: TS.Identifier, scope) =>
      scope.machine.phase.readOfName?.(node, scope) ?? readVariable(scope, node.text),
    [kind.ThisKeyword]: self,
    [kind.SuperKeyword]: self,
    [kind.TrueKeyword]: () => true,
    [kind.FalseKeyword]: () => false,
    [kind.NullKeyword]: () => null,
    [kind.OmittedExpression]: () => undefined,
    [kind.NumericLiteral]: (node: TS.NumericLiteral) => Number(node.text),
    [kind.BigIntLiteral]: (node: TS.BigIntLiteral) => Number(node.text.slice(0, -1)),
    [kind.StringLiteral]: text,
    [kind.NoSubstitutionTemplateLiteral]: text,
    [kind.TemplateExpression]: evaluateTemplate,
    [kind.TaggedTemplateExpression]: evaluateCall,
    [kind.RegularExpressionLiteral]: settledUnknown,
    [kind.PrivateIdentifier]: text,
    [kind.JsxElement]: settledUnknown,
    [kind.JsxSelfClosingElement]: settledUnknown,
    [kind.JsxFragment]: settledUnknown,
    [kind.MetaProperty]: evaluateMeta,
    [kind.ParenthesizedExpression]: inner,
    [kind.AsExpression]: inner,
    [kind.TypeAssertionExpression]: inner,
    [kind.SatisfiesExpression]: inner,
    [kind.NonNullExpression]: inner,
    [kind.ExpressionWithTypeArguments]: inner,
    [kind.ArrayLiteralExpression]: (node: TS.ArrayLiteralExpression, scope) =>
      bind(evaluateAll(node.elements, scope), (items) => new List(items)),
    [kind.ObjectLiteralExpression]: evaluateObject,
    [kind.FunctionExpression]: (node: TS.FunctionExpression, scope) => {
      if (!node.name) return new Closure(node, scope);
      const own = scope.child(node.name);
      const named = new Closure(node, own);
      own.slots.set(node.name.text, named);
      return named;
    },
    [kind.ArrowFunction]: closure,
    [kind.ClassExpression]: evaluateClass,
    [kind.PropertyAccessExpression]: evaluateAccess,
    [kind.ElementAccessExpression]: evaluateAccess,
    [kind.CallExpression]: evaluateCall,
    [kind.NewExpression]: evaluateNew,
    [kind.AwaitExpression]: evaluateAwait,
    [kind.YieldExpression]: evaluateYield,
    [kind.DeleteExpression]: evaluateDelete,
    [kind.VoidExpression]: (node: TS.VoidExpression, scope) => bind(evaluate(node.expression, scope), () => undefined),
    [kind.TypeOfExpression]: (node: TS.TypeOfExpression, scope) =>
      bind(evaluate(node.expression, scope), (value) =>
        value instanceof Unknown && value === likely(value) ? settledUnknown() : typeOf(likely(value)),
      ),
    [kind.PrefixUnaryExpression]: evaluateUnary,
    [kind.PostfixUnaryExpression]: evaluateUnary,
    [kind.BinaryExpression]: evaluateBinary,
    [kind.ConditionalExpression]: (node: TS.ConditionalExpression, scope) =>
      bind(chooseBranch(node.condition, node.whenTrue, node.whenFalse, scope), (holds) =>
        evaluate(holds ? node.whenTrue : node.whenFalse, scope),
      ),
  };
  return Object.assign([], evaluators);
}

let evaluators: Evaluator[] | undefined;

export function evaluate(node: TS.Expression, scope: Scope): Outcome {
  scope.machine.step();
  const evaluator = (evaluators ??= evaluatorsByKind())[node.kind];
  if (evaluator) return evaluator(node as never, scope);
  scope.machine.gap(node, `This syntax (${ts.SyntaxKind[node.kind]}) is not followed.`);
  return new Unknown();
}
