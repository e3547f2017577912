// Who else runs the code that an edit would change.
import { ts, type TS } from '../../../src/source/compiler.js';
import { enclosingFunction, hasModifier, isFunction } from '../../../src/source/syntax.js';
import type { Handler } from '../../../src/timeline/timeline.js';
import { isCallOf, isListening } from './calls.js';
import { isExported, mentionsOf, usesOf } from './names.js';

function isPartOfShutdown(use: TS.Node, { registrations }: Handler): boolean {
  const isStop = (node: TS.Node): boolean =>
    registrations.includes(node) ||
    isCallOf(node, /^process\.(off|removeListener)$/) ||
    (isListening(node) && /SIG(TERM|INT)|uncaught|unhandled|\bexit\b/.test(node.arguments[0]?.getText() ?? ''));
  // In a chain of `.on()` calls, each one holds the earlier ones too.
  const isGiven = (node: TS.Node): boolean =>
    !ts.isCallExpression(node) || node === use || use.pos >= node.arguments.pos;
  return ts.findAncestor(use, (node) => isStop(node) && isGiven(node)) !== undefined;
}

/** Whether only its own file can name a declaration. */
function isPrivate(declaration: TS.Node, name: TS.MemberName): boolean {
  if (ts.isClassElement(declaration))
    return ts.isPrivateIdentifier(name) || hasModifier(declaration, ts.SyntaxKind.PrivateKeyword);
  if (!ts.isFunctionDeclaration(declaration) && !ts.isVariableDeclaration(declaration)) return false;
  return !isExported(declaration);
}

/** Whether code besides this shutdown may call the function that holds a node. What is exported may be called by anything. */
export function isShared(node: TS.Node, handler: Handler, seen: readonly TS.Node[] = []): boolean {
  const owner = ts.findAncestor(node, isFunction);
  if (!owner || seen.includes(owner) || isPartOfShutdown(owner.parent, handler)) return false;
  const holder = ts.isFunctionDeclaration(owner) || ts.isMethodDeclaration(owner) ? owner : owner.parent;
  if (ts.isCallOrNewExpression(holder) || ts.isParenthesizedExpression(holder)) return isShared(holder, handler, seen);
  const { name } = holder as TS.NamedDeclaration;
  if (!name || !ts.isMemberName(name) || !isPrivate(holder, name)) return true;
  const uses = ts.isClassElement(holder) || !ts.isIdentifier(name) ? mentionsOf(name.text, name) : usesOf(name);
  return uses.some(
    (use) =>
      use !== name &&
      !isPartOfShutdown(use, handler) &&
      (!enclosingFunction(use) || isShared(use, handler, [...seen, owner])),
  );
}
