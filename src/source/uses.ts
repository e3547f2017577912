import { ts, type TS } from './compiler.js';
import { descendants, hasModifier } from './syntax.js';

function isTestedOrSet(use: TS.Node): boolean {
  const { parent } = use;
  const isSet = ts.isBinaryExpression(parent) && parent.left === use;
  return isSet || ts.isIfStatement(parent) || ts.isPrefixUnaryExpression(parent);
}

/** Whether a call is the only use of a private field, which is otherwise just set and tested. */
export function isOnlyUseOfField(call: TS.Node): boolean {
  const callee = ts.isCallExpression(call) && call.expression;
  const field = callee && ts.isPropertyAccessExpression(callee) && callee.expression;
  const owner = ts.findAncestor(call, ts.isClassLike);
  if (!field || !ts.isPropertyAccessExpression(field) || !owner) return false;
  const { text } = field.name;
  const member = owner.members.find(({ name }) => name?.getText() === text);
  if (!member || !(text.startsWith('#') || hasModifier(member, ts.SyntaxKind.PrivateKeyword))) return false;
  return descendants(owner)
    .filter((node) => ts.isPropertyAccessExpression(node) && node.name.text === text && node !== field)
    .every(isTestedOrSet);
}
