import { ts, type TS } from './compiler.js';

export type FunctionNode = TS.FunctionLikeDeclaration;

export function isFunction(node: TS.Node): node is FunctionNode {
  return ts.isFunctionLike(node) && 'body' in node && node.body !== undefined;
}

export function enclosingFunction(node: TS.Node): FunctionNode | undefined {
  return ts.findAncestor(node.parent, isFunction);
}

export function hasModifier(node: TS.Node, kind: TS.SyntaxKind): boolean {
  return (node as TS.HasModifiers).modifiers?.some((modifier) => modifier.kind === kind) ?? false;
}

export function isAsync(node: TS.Node): boolean {
  return hasModifier(node, ts.SyntaxKind.AsyncKeyword);
}

/** The expression without the parentheses and type assertions around it. */
export function unwrap(node: TS.Expression): TS.Expression {
  let inner = node;
  while (
    ts.isParenthesizedExpression(inner) ||
    ts.isAssertionExpression(inner) ||
    ts.isNonNullExpression(inner) ||
    ts.isSatisfiesExpression(inner)
  )
    inner = inner.expression;
  return inner;
}

export function contains(outer: TS.Node, inner: TS.Node): boolean {
  return outer.pos <= inner.pos && inner.end <= outer.end && outer.getSourceFile() === inner.getSourceFile();
}

type Test = (node: TS.Node) => boolean;

/** Tests `root` and all below it in source order, until one passes. It keeps its own stack, so depth cannot overflow Node's. */
function anyBelow(root: TS.Node, enters: Test, test: Test): boolean {
  const stack = [root];
  const children: TS.Node[] = [];
  const collect = (child: TS.Node): void => void children.push(child);
  for (let node = stack.pop(); node; node = stack.pop()) {
    if (test(node)) return true;
    if (node !== root && !enters(node)) continue;
    ts.forEachChild(node, collect);
    for (let child = children.pop(); child; child = children.pop()) stack.push(child);
  }
  return false;
}

/** `root` and all below it, in source order. */
export function descendants(root: TS.Node, enters: Test = () => true): TS.Node[] {
  const found: TS.Node[] = [];
  anyBelow(root, enters, (node) => {
    found.push(node);
    return false;
  });
  return found;
}

/** Whether code that runs as part of `root` itself, and not in a function inside it, passes the test. */
export function runsAny(root: TS.Node, test: Test): boolean {
  return anyBelow(root, (inner) => !isFunction(inner), test);
}

/** The last name of an expression: `close` for `this.server.close`. Empty if it has none. */
export function lastName(node: TS.Expression): string {
  const inner = unwrap(node);
  if (ts.isPropertyAccessExpression(inner)) return inner.name.text;
  if (ts.isElementAccessExpression(inner) && ts.isStringLiteralLike(inner.argumentExpression))
    return inner.argumentExpression.text;
  return ts.isIdentifier(inner) ? inner.text : '';
}

/** Whether a node is a call that, by its name, adds to a list, set or map. */
export function isAddition(node: TS.Node): node is TS.CallExpression {
  return ts.isCallExpression(node) && /^(push|unshift|add|set)$/.test(lastName(node.expression));
}

/** The names of an expression joined by dots, without arguments: `this.db.close` for `this.db()?.close`. */
export function dottedName(node: TS.Expression): string {
  const names: string[] = [];
  // A loop, as a chain of calls may be longer than the stack is deep.
  for (let inner = unwrap(node); ; inner = unwrap(inner.expression)) {
    if (ts.isPropertyAccessExpression(inner)) names.push(inner.name.text);
    else if (!ts.isCallExpression(inner) && !ts.isNewExpression(inner) && !ts.isElementAccessExpression(inner))
      return [inner.kind === ts.SyntaxKind.ThisKeyword ? 'this' : lastName(inner), ...names.reverse()].join('.');
  }
}

/** Whether a call's name ends with a name from the settings: `lifecycle.onStop` matches `onStop`. */
export function isNamed(callee: TS.Expression, names: readonly string[]): boolean {
  if (names.length === 0) return false;
  const written = `.${dottedName(callee)}`;
  return names.some((name) => written.endsWith(`.${name}`));
}

/** The name under which a function or class is called: its own, or that of what it is assigned to. */
export function declaredName(node: TS.Node): string | undefined {
  const name = ts.getNameOfDeclaration((ts.isConstructorDeclaration(node) ? node.parent : node) as TS.Declaration);
  if (name && ts.isMemberName(name)) return name.text;
  return ts.isPropertyDeclaration(node.parent) ? declaredName(node.parent) : undefined;
}

export function isPromiseType(type: TS.TypeNode | undefined): boolean {
  return /^Promise\b/.test(type?.getText() ?? '');
}
