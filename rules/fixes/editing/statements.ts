// Finds the statement that holds a node, and those around it.
import { ts, type TS } from '../../../src/source/compiler.js';
import { isFunction, type FunctionNode } from '../../../src/source/syntax.js';

/** The statements among which a node stands. Empty for a branch without braces, or an arrow's concise body. */
export function siblingsOf(node: TS.Node): readonly TS.Statement[] {
  const { parent } = node;
  const isList = ts.isBlock(parent) || ts.isSourceFile(parent) || ts.isCaseOrDefaultClause(parent);
  return isList && ts.isStatement(node) ? parent.statements : [];
}

/** The statements in a function's braces. Empty for a concise body. */
export function statementsIn({ body }: FunctionNode): readonly TS.Statement[] {
  return body && ts.isBlock(body) ? body.statements : [];
}

/** A node's place among its siblings, or -1. */
export function siblingIndex(node: TS.Node): number {
  return siblingsOf(node).findIndex((sibling) => sibling === node);
}

export function neighbourOf(node: TS.Node, distance: number): TS.Statement | undefined {
  return siblingsOf(node)[siblingIndex(node) + distance];
}

export function isConciseBody(node: TS.Node): boolean {
  return ts.isArrowFunction(node.parent) && node.parent.body === node && !ts.isBlock(node);
}

/** The innermost statement, or concise body, that runs a node. */
export function statementOf(node: TS.Node): TS.Node {
  const isStatement = (part: TS.Node): boolean => ts.isStatement(part) && !isFunction(part.parent);
  return ts.findAncestor(node, (part) => !ts.isSourceFile(part) && (isStatement(part) || isConciseBody(part))) ?? node;
}
