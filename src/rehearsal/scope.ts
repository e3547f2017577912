import { ts, type TS } from '../source/compiler.js';
import { memoise } from '../source/memoise.js';
import { descendants, isFunction } from '../source/syntax.js';
import type { Machine } from './machine.js';
import { Holder, type Closure, type ClassValue, type Thing, type Value } from './values.js';

export interface Module {
  readonly source: TS.SourceFile;
  readonly scope: Scope;
  /** What CommonJS code knows as `module`. */
  readonly record: Thing;
}

/** What a function's body knows about its call. Arrow functions share that of the code around them. */
export interface Frame {
  readonly self: Value;
  readonly args: readonly Value[];
  readonly callee: Closure | undefined;
  readonly home: ClassValue | undefined;
}

/**
 * The variables of one block. Nothing is hoisted: a name that has no slot yet is looked up among the block's
 * declarations and made on demand, so a scope also serves for code that start-up never reached.
 */
export class Scope extends Holder {
  /** What `using` declarations in this block have to dispose of. */
  disposables: readonly { readonly value: Value; readonly node: TS.Node; readonly isAsync: boolean }[] = [];

  constructor(
    readonly machine: Machine,
    readonly node: TS.Node,
    readonly parent: Scope | undefined,
    readonly frame: Frame,
  ) {
    super();
  }

  child(node: TS.Node, frame = this.frame): Scope {
    return new Scope(this.machine, node, this, frame);
  }

  /** The scope that declares a name. */
  owner(name: string): Scope | undefined {
    if (this.has(name) || declarationsOf(this.node).has(name)) return this;
    return this.parent?.owner(name);
  }
}

function isVar(list: TS.VariableDeclarationList): boolean {
  return (list.flags & ts.NodeFlags.BlockScoped) === 0;
}

function statementsOf(node: TS.Node): readonly TS.Node[] {
  if (ts.isCaseBlock(node)) return node.clauses.flatMap((clause) => clause.statements);
  if (ts.isSourceFile(node) || ts.isBlock(node) || ts.isModuleBlock(node)) return node.statements;
  const { initializer } = node as TS.ForStatement;
  return ts.isIterationStatement(node, false) && initializer ? [initializer] : [];
}

/** The names that a block, function, loop or file declares, each with the node that declares it. */
export const declarationsOf = memoise((node: TS.Node): ReadonlyMap<string, TS.Node> => {
  const found = new Map<string, TS.Node>();
  function add(name: TS.Node | undefined, declaration: TS.Node): void {
    if (!name) return;
    if (ts.isIdentifier(name)) found.set(name.text, declaration);
    else if (ts.isObjectBindingPattern(name) || ts.isArrayBindingPattern(name))
      for (const element of name.elements) if (ts.isBindingElement(element)) add(element.name, declaration);
  }
  function addVariables(list: TS.VariableDeclarationList): void {
    for (const declaration of list.declarations) add(declaration.name, declaration);
  }

  if (isFunction(node)) for (const parameter of node.parameters) add(parameter.name, parameter);
  if (ts.isCatchClause(node) && node.variableDeclaration) add(node.variableDeclaration.name, node.variableDeclaration);
  if (isFunction(node) || ts.isSourceFile(node)) {
    const holdsStatements = (inner: TS.Node): boolean =>
      !isFunction(inner) && !ts.isExpression(inner) && !ts.isClassLike(inner);
    for (const inner of descendants(node, holdsStatements))
      if (ts.isVariableDeclarationList(inner) && isVar(inner)) addVariables(inner);
  }
  for (const statement of statementsOf(node)) {
    const list = ts.isVariableStatement(statement) ? statement.declarationList : statement;
    if (ts.isVariableDeclarationList(list)) {
      if (!isVar(list)) addVariables(list);
    } else if (ts.isImportDeclaration(statement)) {
      const { name, namedBindings } = statement.importClause ?? {};
      if (statement.importClause) add(name, statement.importClause);
      if (namedBindings && ts.isNamespaceImport(namedBindings)) add(namedBindings.name, namedBindings);
      else for (const element of namedBindings?.elements ?? []) add(element.name, element);
    } else if (
      ts.isInterfaceDeclaration(statement) ||
      ts.isTypeAliasDeclaration(statement) ||
      ts.isModuleDeclaration(statement)
    ) {
      // `declare global` describes the global object, and must not hide it.
      if (statement.flags & ts.NodeFlags.GlobalAugmentation) continue;
      if (!found.has(statement.name.text)) add(statement.name, statement);
    } else if (
      isFunction(statement) ||
      ts.isClassDeclaration(statement) ||
      ts.isEnumDeclaration(statement) ||
      ts.isImportEqualsDeclaration(statement)
    )
      add(statement.name, statement);
  }
  return found;
});

/** A scope in which `node` can be evaluated though its function is not running. It shares all it can with `near`. */
export function scopeAround(node: TS.Node, near: Scope, self: Value = near.frame.self): Scope {
  const live = new Map<TS.Node, Scope>();
  for (let scope: Scope | undefined = near; scope; scope = scope.parent)
    if (!live.has(scope.node)) live.set(scope.node, scope);
  const missing: TS.Node[] = [];
  let outer = node.parent;
  for (; outer.parent && !live.has(outer); outer = outer.parent) missing.unshift(outer);
  const frame = { self, args: [], callee: undefined, home: undefined };
  return missing.reduce((scope, inner) => scope.child(inner, frame), live.get(outer) ?? near);
}
