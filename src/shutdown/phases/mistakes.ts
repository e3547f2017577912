/**
 * The errors that shutdown code is sure to throw. A value that is missing is far more often one that we failed to see
 * being set, so each of these needs a proof from the code itself.
 */
import type { CallSyntax } from '../../interpreter/evaluate/call-syntax.js';
import { isAccess } from '../../interpreter/evaluate/expressions.js';
import { hasProperty } from '../../interpreter/evaluate/properties.js';
import type { Machine } from '../../interpreter/machine.js';
import { throwing, type Abrupt } from '../../interpreter/outcome.js';
import type { Scope } from '../../interpreter/scope.js';
import { makeError, Thing, Unknown, type Value } from '../../interpreter/values.js';
import { ts, type TS } from '../../source/compiler.js';
import { declarationsOf } from '../../source/declarations.js';
import { memoise } from '../../source/memoise.js';
import { mixesIn, testsFor } from '../../source/setters.js';
import { labelOf, nodesOf } from '../../source/site.js';
import { contains, descendants, enclosingFunction, unwrap } from '../../source/syntax.js';
import { writesOf } from '../state/write-index.js';

/** A deadline branch is judged by what it is meant to do. */
function isJudged({ run, recorder: { cause } }: Machine): boolean {
  return run !== undefined && !run.scenario.forgivesMistakes && (!cause || cause.timer.isSleep || cause.timer.polls);
}

function fail(machine: Machine, node: TS.Node, type: string, mistake: string): Abrupt | undefined {
  if (!isJudged(machine)) return undefined;
  machine.run?.note({ kind: 'throw', text: type, mistake }, { node, caller: machine.context.site });
  return throwing(makeError(mistake, type));
}

/** The compiler would have refused the mistake, so what looks like one rests on a declaration that we have not seen. */
function isTypeChecked(node: TS.Node): boolean {
  return (node.flags & ts.NodeFlags.JavaScriptFile) === 0;
}

const declaredAnywhere = memoise(
  (source: TS.SourceFile): ReadonlySet<string> =>
    new Set(descendants(source).flatMap((node) => (ts.isVariableDeclaration(node) ? node.name.getText() : []))),
);

function isUndeclared({ machine }: Scope, node: TS.Identifier): boolean {
  const { text } = node;
  const source = node.getSourceFile();
  if (text === 'undefined' || text === 'arguments' || writesOf(source, text)?.sets.some((set) => isImplicit(set, text)))
    return false;
  const global = machine.host.global(machine, text);
  // Start-up has read it without failing, or Node has it.
  if (!(global instanceof Unknown) || global.facts.isForeign || global.born < (machine.run?.born ?? 0)) return false;
  if (testsFor(source.text, text)) return false;
  return !isTypeChecked(node) && (declaredAnywhere(source).has(text) || !machine.program.maySet(text, 'global'));
}

/** Outside strict mode, an assignment to a name that nothing declares makes a global. */
function isImplicit(set: TS.Node, name: string): boolean {
  return !ts.isExternalModule(set.getSourceFile()) && !ts.findAncestor(set, (outer) => declarationsOf(outer).has(name));
}

/** Whether the signal has interrupted the code that declares a name, before it got that far. */
function isUninitialised(owner: Scope, name: string): boolean {
  const step = owner.machine.run?.scenario.interrupts;
  const declaration = step && !owner.has(name) ? declarationsOf(owner.node).get(name) : undefined;
  if (!declaration || !ts.isVariableDeclaration(declaration) || !(declaration.parent.flags & ts.NodeFlags.BlockScoped))
    return false;
  return [...nodesOf(step)].some(
    (node) =>
      contains(owner.node, node) &&
      enclosingFunction(node) === enclosingFunction(declaration) &&
      ts.isAwaitExpression(node.parent) &&
      node.end <= declaration.end,
  );
}

export function readOfName(node: TS.Identifier, scope: Scope): Abrupt | undefined {
  const owner = scope.owner(node.text);
  if (owner ? !isUninitialised(owner, node.text) : !isUndeclared(scope, node)) return undefined;
  const why = owner ? 'is not yet initialised' : 'is not defined here';
  return fail(scope.machine, node, 'ReferenceError', `\`${node.text}\` ${why}`);
}

function isOmitted(node: TS.Node, scope: Scope): boolean {
  const owner = ts.isIdentifier(node) ? scope.owner(node.text) : undefined;
  if (!owner || owner.omitted.length === 0) return false;
  const name = node.getText();
  return (
    owner.omitted.some((parameter) => parameter.name.getText() === name && !parameter.initializer) &&
    owner.slots.get(name) === undefined &&
    !writesOf(node.getSourceFile(), name)?.sets.some((set) => contains(owner.node, set))
  );
}

/** The error of using a value that has turned out to be nothing, if it is known why it is. */
export function useOfNothing(value: TS.Expression, use: TS.Node, scope: Scope): Abrupt | undefined {
  const { machine } = scope;
  const name = `\`${labelOf(unwrap(value))}\``;
  if (!machine.isShuttingDown) return undefined;
  if (isOmitted(unwrap(value), scope))
    return fail(machine, use, 'TypeError', `the caller gives no argument for ${name}`);
  return machine.run?.scenario.interrupts && fail(machine, use, 'TypeError', `${name} is not yet set`);
}

/** Whether an object of the project's is seen in full, and nothing anywhere gives it such a member. */
function lacks(machine: Machine, self: Value, name: string): boolean {
  // A library's model says so where it has no such member.
  if (self instanceof Thing && self.isOpen && !self.origin) return self.listeners !== undefined && !self.has(name);
  if (!(self instanceof Thing) || !self.origin || self.inherited || hasProperty(machine, self, name) !== false)
    return false;
  const homes = new Set([self.origin.getSourceFile()]);
  for (let thing = self.prototype; thing; thing = thing.prototype)
    if (thing.origin) homes.add(thing.origin.getSourceFile());
  return [...homes].every(({ text }) => !mixesIn(text)) && !machine.program.maySet(name, 'property');
}

export function callOfNothing({ node, target, name }: CallSyntax, self: Value, scope: Scope): Abrupt | undefined {
  const { machine } = scope;
  if (!ts.isPropertyAccessExpression(target)) return useOfNothing(target, node, scope);
  return !isTypeChecked(node) && !mixesIn(enclosingFunction(node)?.getText() ?? '') && lacks(machine, self, name)
    ? fail(machine, node, 'TypeError', `\`${labelOf(target.expression)}\` has no method \`${name}\``)
    : undefined;
}

/** Whether the code around a use of `this.name` tests it first. */
function isTested(access: TS.Node): boolean {
  const isBare = (other: TS.Node): boolean =>
    other !== access &&
    ts.isPropertyAccessExpression(other) &&
    other.getText() === access.getText() &&
    !(isAccess(other.parent) && !other.parent.questionDotToken);
  const owner = enclosingFunction(access);
  return (
    (access.parent as TS.PropertyAccessExpression).questionDotToken !== undefined ||
    !owner ||
    descendants(owner).some(isBare)
  );
}

/**
 * The error of a call whose callee need not be evaluated to show it: that of a logger, which is not evaluated at all,
 * or of a method that was registered without its object, and so has `process` for `this`.
 */
export function failureOfCallee({ target }: CallSyntax, scope: Scope): Abrupt | undefined {
  const { machine, frame } = scope;
  let first: TS.Expression = target;
  while (isAccess(first) && isAccess(first.expression)) first = first.expression;
  if (!ts.isPropertyAccessExpression(first) || first.questionDotToken) return undefined;
  const { expression: root, name } = first;
  if (ts.isIdentifier(root))
    return readOfName(root, scope) ?? (isOmitted(root, scope) ? useOfNothing(root, first, scope) : undefined);
  const isOfProcess = root.kind === ts.SyntaxKind.ThisKeyword && frame.self === machine.signals.process;
  if (!isOfProcess || name.text in process || isTested(first)) return undefined;
  return machine.signals.process.slots.get(name.text) instanceof Thing
    ? undefined
    : fail(machine, first, 'TypeError', `in a listener \`this\` is \`process\`, which has no \`${name.text}\``);
}
