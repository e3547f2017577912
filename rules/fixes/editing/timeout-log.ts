// The line that says that the time has run out.
import { suggests } from '../../../src/guesses/suggests.js';
import { ts, type TS } from '../../../src/source/compiler.js';
import type { Site } from '../../../src/source/site.js';
import { descendants, lastName } from '../../../src/source/syntax.js';
import { isCallOf, argumentsOf } from './calls.js';
import { conjunctsOf } from './conditions.js';
import { meansTheSameAt, valueOf, globalAt } from './names.js';
import { literal } from './style.js';

export const TIMED_OUT = 'Shutdown timed out';

const LEVELS = /\.(error|warn|info|log)$/;

function lacksErrorLevel(logger: TS.Expression): boolean {
  const value = valueOf(logger);
  return ts.isObjectLiteralExpression(value) && !value.properties.some(({ name }) => name?.getText() === 'error');
}

/** The logger that the code around `at` gives plain text, nearest first. */
function loggerAt(at: TS.Node): string | undefined {
  const distance = (node: TS.Node): number => Math.abs(node.pos - at.pos);
  const methods = descendants(at.getSourceFile())
    .filter((node) => isCallOf(node, LEVELS))
    .flatMap(({ expression }) => (ts.isPropertyAccessExpression(expression) ? [expression] : []))
    .filter(({ expression }) => lastName(expression) !== 'console' && suggests('logger', lastName(expression)))
    .filter((method) => /^[\w.]+$/.test(method.getText()) && meansTheSameAt(method, at));
  // One that is given a topic first, takes only fields, or only has `log`, is of the project's own design.
  const isUsual = ({ name, parent }: TS.PropertyAccessExpression): boolean => {
    const [first, second] = argumentsOf(parent);
    const isText = (node: TS.Node | undefined): boolean =>
      !!node && (ts.isStringLiteralLike(node) || ts.isTemplateExpression(node));
    const isLikePino = first && ts.isObjectLiteralExpression(first) && isText(second);
    return name.text !== 'log' && (isLikePino || (isText(first) && (!second || /\s/.test(first?.getText() ?? ''))));
  };
  const takesTopic = ({ parent }: TS.Node): boolean => /^[^(]*\(\s*['"]\w+['"],\s*['"`]/.test(parent.getText());
  const peculiar = methods.filter(takesTopic).map(({ expression }) => expression.getText());
  return methods
    .filter(
      (method) =>
        isUsual(method) && !peculiar.includes(method.expression.getText()) && !lacksErrorLevel(method.expression),
    )
    .sort((one, other) => distance(one) - distance(other))[0]
    ?.expression.getText();
}

function sizeOf(collection: TS.Expression): string | undefined {
  const value = valueOf(collection);
  if (!ts.isIdentifier(collection)) return undefined;
  if (ts.isNewExpression(value) && /^(Set|Map)$/.test(value.expression.getText())) return `${collection.text}.size`;
  return undefined;
}

/** The code that tells how much work a wait is for, as in `while (active > 0)` or `Promise.all(jobs)`. */
export function countOf({ node }: Site, at: TS.Node): string | undefined {
  const tests = ts.isWhileStatement(node) ? conjunctsOf(node.expression) : [];
  const counter = tests.filter(ts.isBinaryExpression).find((test) => /^[\w.#]+ > 0$/.test(test.getText()));
  if (counter) return meansTheSameAt(counter, at) ? counter.left.getText() : undefined;
  const [all] = isCallOf(node, /^Promise\.all(Settled)?$/) ? argumentsOf(node) : [];
  return all && meansTheSameAt(all, at) ? sizeOf(all) : undefined;
}

/** A statement that logs the deadline, with the project's logger where one is in reach. */
export function logTimeout(at: TS.Node, count?: string): string {
  const text = count
    ? `\`${TIMED_OUT}, abandoning \${${count}} unfinished jobs\``
    : literal(`${TIMED_OUT}, abandoning unfinished work`, at);
  return `${loggerAt(at) ?? globalAt('console', at)}.error(${text});`;
}
