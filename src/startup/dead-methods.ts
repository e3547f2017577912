import { ts, type TS } from '../source/compiler.js';

/** The name of the method around a node, unless a decorator, a base class or an interface may have something call it. */
export function plainMethodAround(node: TS.Node): string | undefined {
  const method = ts.findAncestor(node, ts.isMethodDeclaration);
  const owner = method?.parent;
  if (!method || !owner || !ts.isClassLike(owner) || owner.heritageClauses || !ts.isIdentifier(method.name))
    return undefined;
  return (ts.getDecorators(owner) ?? ts.getDecorators(method)) ? undefined : method.name.text;
}

/** Whether a file reads a member of that name, or may. */
export function namesMember(text: string, name: string): boolean {
  return (
    text.includes(name) &&
    new RegExp(`[.'"\`]${name.replaceAll('$', '\\$')}\\b|\\b${name.replaceAll('$', '\\$')}\\s*[,}]`).test(text)
  );
}
