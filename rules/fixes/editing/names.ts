// What names mean in one file, worked out from its syntax alone.
import { ts, type TS } from '../../../src/source/compiler.js';
import { memoise } from '../../../src/source/memoise.js';
import { contains, descendants, isFunction, unwrap } from '../../../src/source/syntax.js';

const identifiersIn = memoise((source: TS.SourceFile): ReadonlyMap<string, readonly TS.MemberName[]> => {
  const byName = new Map<string, TS.MemberName[]>();
  for (const node of descendants(source)) {
    if (!ts.isMemberName(node)) continue;
    const alike = byName.get(node.text) ?? [];
    alike.push(node);
    byName.set(node.text, alike);
  }
  return byName;
});

/** Every place where a file spells a name, as a variable or as a property. */
export function mentionsOf(name: string, near: TS.Node): readonly TS.MemberName[] {
  return identifiersIn(near.getSourceFile()).get(name) ?? [];
}

/** A name that the file does not use, so that it can neither shadow nor be shadowed. */
export function freshName(wanted: string, near: TS.Node): string {
  let name = wanted;
  for (let count = 2; mentionsOf(name, near).length > 0; count++) name = `${wanted}${count}`;
  return name;
}

/** The code in which a name can be seen, if this mention of it declares it. */
function scopeOf(name: TS.Node): TS.Node | undefined {
  const { parent } = name;
  if ((parent as TS.NamedDeclaration).name !== name) return undefined;
  if (ts.isImportClause(parent) || ts.isImportSpecifier(parent) || ts.isNamespaceImport(parent))
    return name.getSourceFile();
  if (ts.isFunctionExpression(parent)) return parent;
  if (ts.isFunctionDeclaration(parent) || ts.isClassDeclaration(parent) || ts.isImportEqualsDeclaration(parent))
    return parent.parent;
  const root = ts.isBindingElement(parent) ? ts.walkUpBindingElementsAndPatterns(parent) : parent;
  if (ts.isParameter(root)) return root.parent;
  if (!ts.isVariableDeclaration(root)) return undefined;
  if (ts.isCatchClause(root.parent)) return root.parent;
  if (!(root.parent.flags & ts.NodeFlags.BlockScoped)) return ts.findAncestor(root, isFunction) ?? name.getSourceFile();
  return ts.isVariableStatement(root.parent.parent) ? root.parent.parent.parent : root.parent.parent;
}

/** What a name means at some place. Undefined for a global. */
export function declarationOf(name: string, at: TS.Node): TS.Node | undefined {
  const byScope = new Map(mentionsOf(name, at).map((mention) => [scopeOf(mention), mention.parent]));
  return byScope.get(ts.findAncestor(at, (node) => byScope.has(node)) ?? at);
}

function isVariable(node: TS.Node): node is TS.Identifier {
  if (!ts.isIdentifier(node)) return false;
  return (node.parent as TS.NamedDeclaration).name !== node || ts.isShorthandPropertyAssignment(node.parent);
}

/** The variables that some code uses and does not itself declare. */
export function variablesIn(code: TS.Node): TS.Identifier[] {
  return descendants(code)
    .filter(isVariable)
    .filter((use) => {
      const declaration = declarationOf(use.text, use);
      return !declaration || !contains(code, declaration);
    });
}

/** The uses of a declared name. */
export function usesOf(name: TS.Identifier): TS.Identifier[] {
  const declaration = declarationOf(name.text, name);
  return mentionsOf(name.text, name)
    .filter(isVariable)
    .filter((use) => declarationOf(use.text, use) === declaration);
}

function ownerOfThis(node: TS.Node): TS.Node | undefined {
  const owner = ts.findAncestor(
    node,
    (part) => (isFunction(part) && !ts.isArrowFunction(part)) || ts.isPropertyDeclaration(part),
  );
  return owner && ts.isClassElement(owner) ? owner.parent : owner;
}

/** Whether some code would mean the same if it ran just before `at`. */
export function meansTheSameAt(code: TS.Node, at: TS.Node): boolean {
  if (code.getSourceFile() !== at.getSourceFile()) return false;
  const usesThis = descendants(code).some(({ kind }) => kind === ts.SyntaxKind.ThisKeyword);
  if (usesThis && ownerOfThis(code) !== ownerOfThis(at)) return false;
  return variablesIn(code).every((use) => {
    const declaration = declarationOf(use.text, use);
    if (declaration !== declarationOf(use.text, at)) return false;
    const isLater = declaration && !ts.isFunctionDeclaration(declaration) && declaration.end > at.getStart();
    return !isLater || ts.findAncestor(declaration, isFunction) !== ts.findAncestor(at, isFunction);
  });
}

/** The expression behind a constant's name, or else the expression itself. */
export function valueOf(expression: TS.Expression): TS.Expression {
  const node = unwrap(expression);
  const declaration = ts.isIdentifier(node) ? declarationOf(node.text, node) : undefined;
  const isConstant =
    declaration && ts.isVariableDeclaration(declaration) && declaration.parent.flags & ts.NodeFlags.Const;
  return isConstant && declaration.initializer ? unwrap(declaration.initializer) : node;
}

/** The module that a name is imported or required from, without `node:`. */
export function moduleOf(name: string, at: TS.Node): string | undefined {
  const origin = ts.findAncestor(
    declarationOf(name, at),
    (node) => ts.isImportDeclaration(node) || ts.isVariableDeclaration(node) || ts.isFunctionLike(node),
  );
  if (!origin || ts.isFunctionLike(origin)) return undefined;
  return /(?:from\s*|=\s*require\()['"](?:node:)?([^'"]+)['"]/.exec(origin.getText())?.[1];
}

/** How to reach one of Node's globals from a place where its name may be taken. */
export function globalAt(name: 'process' | 'console' | 'setTimeout' | 'clearInterval', at: TS.Node): string {
  const home = name === 'process' || name === 'console' ? name : 'timers';
  return !declarationOf(name, at) || moduleOf(name, at) === home ? name : `globalThis.${name}`;
}

/** Whether a file is written for Deno, and may have no `process` global. */
export function isDeno(near: TS.Node): boolean {
  return mentionsOf('Deno', near).length > 0 && mentionsOf('process', near).length === 0;
}

export function isTypeScript(near: TS.Node): boolean {
  return /\.[cm]?tsx?$/.test(near.getSourceFile().fileName);
}

export function isExported(declaration: TS.Declaration): boolean {
  return (ts.getCombinedModifierFlags(declaration) & ts.ModifierFlags.Export) !== 0;
}

/** Whether a node is in a module that other programs may load too. */
export function isInExportingFile(node: TS.Node): boolean {
  return /^export |\bexports\b/m.test(node.getSourceFile().text);
}
