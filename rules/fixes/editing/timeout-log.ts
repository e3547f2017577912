import { suggests } from '../../../src/guesses/suggests.js';
import { ts, type TS } from '../../../src/source/compiler.js';
import { descendants, isFunction, lastName } from '../../../src/source/syntax.js';
import { isCallOf } from './calls.js';
import { globalAt, meansTheSameAt } from './names.js';
import { literal } from './style.js';

export const TIMED_OUT = 'Shutdown timed out, abandoning unfinished work';

/** A statement that logs the deadline: with the logger that the function around `at` uses for plain text, or the console. */
export function logTimeout(at: TS.Node): string {
  const logger = descendants(ts.findAncestor(at, isFunction) ?? at)
    .filter((node) => isCallOf(node, /\.(error|warn|info|log)$/))
    .filter(({ arguments: [first] }) => first && (ts.isStringLiteralLike(first) || ts.isTemplateExpression(first)))
    .flatMap(({ expression }) => (ts.isPropertyAccessExpression(expression) ? [expression] : []))
    .filter(({ expression }) => lastName(expression) !== 'console' && suggests('logger', lastName(expression)))
    .find((method) => /^[\w.]+$/.test(method.getText()) && hasErrorLevel(method) && meansTheSameAt(method, at));
  return `${logger?.expression.getText() ?? globalAt('console', at)}.error(${literal(TIMED_OUT, at)});`;
}

function hasErrorLevel({ expression }: TS.PropertyAccessExpression): boolean {
  const call = `${expression.getText().replaceAll('.', '\\.')}\\.error\\(\\s*['"\`][^\\n]*`;
  return new RegExp(`(?<![\\w.])${call}`).test(expression.getSourceFile().text);
}
