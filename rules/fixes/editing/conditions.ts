// Takes conditions apart, and turns them round.
import { ts, type TS } from '../../../src/source/compiler.js';
import { unwrap } from '../../../src/source/syntax.js';

const OPPOSITES: Readonly<Record<string, string>> = { '===': '!==', '!==': '===', '==': '!=', '!=': '==', '<': '>=' };

export function negated(condition: TS.Expression): string {
  const node = unwrap(condition);
  if (ts.isPrefixUnaryExpression(node) && node.operator === ts.SyntaxKind.ExclamationToken)
    return unwrap(node.operand).getText();
  if (!ts.isBinaryExpression(node) && !ts.isConditionalExpression(node)) return `!${node.getText()}`;
  if (/^[\w.#]+\.(length|size) > 0$/.test(node.getText())) return node.getText().replace('>', '===');
  const opposite = ts.isBinaryExpression(node) && OPPOSITES[node.operatorToken.getText()];
  return opposite ? `${node.left.getText()} ${opposite} ${node.right.getText()}` : `!(${node.getText()})`;
}

/** The sides of `a && b && c`. */
export function conjunctsOf(condition: TS.Expression): TS.Expression[] {
  const isBoth =
    ts.isBinaryExpression(condition) && condition.operatorToken.kind === ts.SyntaxKind.AmpersandAmpersandToken;
  return isBoth ? [...conjunctsOf(condition.left), ...conjunctsOf(condition.right)] : [condition];
}
