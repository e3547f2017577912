import { ts, type TS } from './compiler.js';
import { memoise } from './memoise.js';
import { descendants, isFunction } from './syntax.js';

type Declaration = TS.Node & { readonly name?: TS.Node };

function isVar(list: TS.VariableDeclarationList): boolean {
  return (list.flags & ts.NodeFlags.BlockScoped) === 0;
}

function statementsOf(node: TS.Node): readonly TS.Node[] {
  if (ts.isCaseBlock(node)) return node.clauses.flatMap((clause) => clause.statements);
  if (ts.isSourceFile(node) || ts.isBlock(node) || ts.isModuleBlock(node)) return node.statements;
  const { initializer } = node as TS.ForStatement;
  return ts.isIterationStatement(node, false) && initializer ? [initializer] : [];
}

function importsOf({ importClause }: TS.ImportDeclaration): readonly Declaration[] {
  if (!importClause?.namedBindings) return importClause ? [importClause] : [];
  const { namedBindings } = importClause;
  return [importClause, ...(ts.isNamespaceImport(namedBindings) ? [namedBindings] : namedBindings.elements)];
}

/** What a statement declares in its own block, other than types. */
function valuesDeclaredBy(statement: TS.Node): readonly Declaration[] {
  const list = ts.isVariableStatement(statement) ? statement.declarationList : statement;
  if (ts.isVariableDeclarationList(list)) return isVar(list) ? [] : list.declarations;
  if (ts.isImportDeclaration(statement)) return importsOf(statement);
  const isNamed =
    isFunction(statement) ||
    ts.isClassDeclaration(statement) ||
    ts.isEnumDeclaration(statement) ||
    ts.isImportEqualsDeclaration(statement);
  return isNamed ? [statement] : [];
}

const mayHoldVar = memoise((source: TS.SourceFile): boolean => /\bvar\b/.test(source.text));

/** A function's parameters, a `catch` clause's error, and each `var` that a function or file holds. */
function hoistedTo(node: TS.Node): readonly Declaration[] {
  if (ts.isCatchClause(node)) return node.variableDeclaration ? [node.variableDeclaration] : [];
  if (!isFunction(node) && !ts.isSourceFile(node)) return [];
  const holdsStatements = (inner: TS.Node): boolean =>
    !isFunction(inner) && !ts.isExpression(inner) && !ts.isClassLike(inner);
  const found: Declaration[] = isFunction(node) ? [...node.parameters] : [];
  for (const inner of mayHoldVar(node.getSourceFile()) ? descendants(node, holdsStatements) : [])
    if (ts.isVariableDeclarationList(inner) && isVar(inner)) found.push(...inner.declarations);
  return found;
}

function isTypeOrNamespace(
  node: TS.Node,
): node is TS.InterfaceDeclaration | TS.TypeAliasDeclaration | TS.ModuleDeclaration {
  // `declare global` describes the global object, and must not hide it.
  if (ts.isModuleDeclaration(node)) return !(node.flags & ts.NodeFlags.GlobalAugmentation);
  return ts.isInterfaceDeclaration(node) || ts.isTypeAliasDeclaration(node);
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
  for (const declaration of hoistedTo(node)) add(declaration.name, declaration);
  for (const statement of statementsOf(node)) {
    for (const declaration of valuesDeclaredBy(statement)) add(declaration.name, declaration);
    // A value of the same name matters more.
    if (isTypeOrNamespace(statement) && !found.has(statement.name.text)) add(statement.name, statement);
  }
  return found;
});
