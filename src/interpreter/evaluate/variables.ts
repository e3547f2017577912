import { ts, type TS } from '../../source/compiler.js';
import { declarationsOf } from '../../source/declarations.js';
import { isFunction, unwrap } from '../../source/syntax.js';
import type { Context } from '../context.js';
import { Abrupt, after, bind, type Outcome } from '../outcome.js';
import type { Scope } from '../scope.js';
import { Closure, Lazy, openRecord, Thing, Unknown, type Value } from '../values.js';
import { evaluateClass } from './classes.js';
import { ofDeclaredType } from './declared-types.js';
import { evaluate } from './expressions.js';
import { importBinding, importOf, isImportBinding, isRequireCall } from './modules.js';
import { declare } from './patterns.js';
import { startAsync } from './promises.js';
import { executeAll } from './statements.js';

/** The result of code that is run out of turn. Unknown if it throws or never ends. */
export function resultNow(scope: Scope, compute: () => Outcome, context?: Context): Value {
  const { machine } = scope;
  let result: Value = new Unknown();
  const keep = (ending: Value | Abrupt): undefined => void (result = ending instanceof Abrupt ? result : ending);
  machine.phase.catchUp(machine, () => void startAsync(machine, () => after(compute(), keep)), context);
  return result;
}

export function valueNow(node: TS.Expression, scope: Scope, context?: Context): Value {
  return resultNow(scope, () => evaluate(node, scope), context);
}

function evaluateEnum(node: TS.EnumDeclaration, scope: Scope): Thing {
  const members = scope.child(node);
  const thing = new Thing();
  let next: Value = 0;
  for (const { name, initializer } of node.members) {
    const value: Value = initializer ? valueNow(initializer, members) : next;
    const key = (name as TS.Identifier).text;
    members.slots.set(key, value);
    thing.slots.set(key, value);
    if (typeof value === 'number') thing.slots.set(String(value), key);
    next = typeof value === 'number' ? value + 1 : new Unknown();
  }
  return thing;
}

function evaluateNamespace(node: TS.ModuleDeclaration, scope: Scope): Value {
  const { body } = node;
  if (body && ts.isModuleDeclaration(body)) return openRecord({ [body.name.text]: evaluateNamespace(body, scope) });
  if (!body || !ts.isModuleBlock(body)) return new Unknown();
  const inner = scope.child(body);
  resultNow(scope, () => executeAll(body.statements, inner));
  return Object.assign(new Thing(), { inherited: (name: string) => readVariable(inner, name) });
}

/** Gives a declared name its value, the first time that it is needed. */
function materialise(scope: Scope, name: string, declaration: TS.Node): void {
  const { journal } = scope.machine;
  const put = (value: Value | Lazy): void => journal.put(scope.slots, name, value);
  scope.machine.tell({ kind: 'needed', scope, name });
  if (isFunction(declaration)) return put(new Closure(declaration, scope));
  // What stands here while the value is worked out is what a cycle sees.
  put(ts.isVariableDeclaration(declaration) ? undefined : new Unknown());
  if (isImportBinding(declaration)) put(importBinding(declaration, scope));
  else if (ts.isClassDeclaration(declaration)) put(resultNow(scope, () => evaluateClass(declaration, scope)));
  else if (ts.isEnumDeclaration(declaration)) put(evaluateEnum(declaration, scope));
  else if (ts.isModuleDeclaration(declaration)) put(evaluateNamespace(declaration, scope));
  else if (ts.isParameter(declaration) || ts.isVariableDeclaration(declaration)) {
    const { initializer, parent } = declaration;
    const isUnset =
      ts.isVariableDeclarationList(parent) &&
      ts.isVariableStatement(parent.parent) &&
      !(parent.flags & ts.NodeFlags.Const);
    if (!initializer && isUnset) return;
    const value = initializer ? valueNow(initializer, scope) : ofDeclaredType(declaration, scope);
    resultNow(scope, () => bind(declare(declaration, value, scope), () => undefined));
  }
}

/** The file that reading the name would load, if nothing has needed it yet. */
export function unloadedFileOf(node: TS.Expression, scope: Scope): string | undefined {
  if (!ts.isIdentifier(node)) return undefined;
  const owner = scope.owner(node.text);
  if (!owner || owner.has(node.text)) return undefined;
  const declaration = declarationsOf(owner.node).get(node.text) as TS.Node;
  const initializer =
    ts.isVariableDeclaration(declaration) && declaration.initializer && unwrap(declaration.initializer);
  const required = initializer && isRequireCall(initializer) && initializer.arguments[0];
  const specifier = isImportBinding(declaration)
    ? importOf(declaration).specifier
    : required && ts.isStringLiteralLike(required) && required.text;
  const { program, modules } = scope.machine;
  const file = specifier && program.resolve(specifier, declaration.getSourceFile().fileName);
  return file && !modules.has(file) ? file : undefined;
}

export function readVariable(scope: Scope, name: string): Value {
  const { machine } = scope;
  const owner = scope.owner(name);
  if (!owner) return name === 'undefined' ? undefined : machine.host.global(machine, name);
  if (!owner.has(name)) materialise(owner, name, declarationsOf(owner.node).get(name) as TS.Node);
  const stored = owner.slots.get(name) as Value | Lazy;
  if (stored instanceof Lazy) return stored.compute();
  return machine.phase.read(machine, owner, name, stored, scope);
}

export function writeVariable(scope: Scope, name: string, value: Value, node: TS.Node): void {
  const { machine } = scope;
  const owner = scope.owner(name);
  if (!owner) return machine.journal.put(machine.singletons, name, value);
  machine.observer.writes(machine, owner, name, value, node);
  machine.journal.put(owner.slots, name, value);
}

/** Runs a `const`, `let` or `var` declaration. */
export function runDeclaration(declaration: TS.VariableDeclaration, scope: Scope): Outcome<unknown> {
  const { initializer, name } = declaration;
  if (!initializer) return undefined;
  const isBlockScoped = (declaration.parent.flags & ts.NodeFlags.BlockScoped) !== 0;
  // Something needed it before its turn came, and it must not be made twice.
  if (isBlockScoped && ts.isIdentifier(name) && scope.slots.get(name.text) instanceof Thing) return undefined;
  return bind(evaluate(initializer, scope), (value) => {
    const { flags } = declaration.parent;
    if (flags & ts.NodeFlags.Using)
      scope.machine.journal.append(scope, 'disposables', {
        value,
        node: declaration,
        isAsync: (flags & ts.NodeFlags.Const) !== 0,
      });
    return declare(declaration, value, scope);
  });
}
