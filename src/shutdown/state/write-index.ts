/** An index of each file's assignments, for widening. */
import { ts, type TS } from '../../source/compiler.js';
import { memoise } from '../../source/memoise.js';
import { isBorrowed } from '../../source/site.js';
import { descendants, isAddition, isFunction, lastName, unwrap } from '../../source/syntax.js';

/** What the code of one file does to the variables, or the properties, of one name. */
export interface Writes {
  readonly rises: TS.Node[];
  readonly falls: TS.Node[];
  /** Assignments of something that is neither empty nor false. */
  readonly sets: TS.BinaryExpression[];
  readonly unsets: TS.Node[];
  /** Calls that put an element into it. */
  readonly additions: TS.CallExpression[];
  readonly removals: TS.Node[];
}

const REMOVING = new Set(['delete', 'splice', 'shift', 'pop']);

const EMPTY_VALUES = new Set(['false', 'null', 'undefined', '0', 'void 0', "''", '""']);

function isEmptyValue(node: TS.Expression): boolean {
  return EMPTY_VALUES.has(node.end - node.pos < 20 ? node.getText() : '');
}

/** The name of a variable, or of a property after a dot. */
function cellOf(node: TS.Expression): string | undefined {
  const target = unwrap(node);
  if (ts.isIdentifier(target)) return target.text;
  return ts.isPropertyAccessExpression(target) ? `.${target.name.text}` : undefined;
}

const indexOf = memoise((source: TS.SourceFile): ReadonlyMap<string, Writes> => {
  const index = new Map<string, Writes>();
  if (isBorrowed(source)) return index;
  function of(target: TS.Expression): Writes {
    const cell = cellOf(target) ?? '';
    const writes = index.get(cell) ?? { rises: [], falls: [], sets: [], unsets: [], additions: [], removals: [] };
    index.set(cell, writes);
    return writes;
  }
  /** A count in a table of them, such as `running[kind]`, is put down to the table. */
  function ofCount(target: TS.Expression): Writes {
    const count = unwrap(target);
    return of(ts.isElementAccessExpression(count) ? count.expression : count);
  }
  function addAssignment(node: TS.BinaryExpression): void {
    const operator = ts.tokenToString(node.operatorToken.kind) as string;
    if (operator === '+=') ofCount(node.left).rises.push(node);
    else if (operator === '-=') ofCount(node.left).falls.push(node);
    else if (operator === '=' || operator === '??=' || operator === '||=') {
      const right = unwrap(node.right);
      const own = node.left.getText();
      const text = isFunction(right) || right.end - right.pos > 200 ? '' : right.getText();
      if (text.includes(`${own} - 1`)) ofCount(node.left).falls.push(node);
      else if (text.includes(`${own} + 1`)) ofCount(node.left).rises.push(node);
      else if (text.startsWith(`${own}.filter`)) of(node.left).removals.push(node);
      else if (isEmptyValue(right)) of(node.left).unsets.push(node);
      else of(node.left).sets.push(node);
    }
  }
  for (const node of descendants(source)) {
    if (ts.isBinaryExpression(node)) addAssignment(node);
    else if (ts.isPrefixUnaryExpression(node) || ts.isPostfixUnaryExpression(node)) {
      if (node.operator === ts.SyntaxKind.PlusPlusToken) ofCount(node.operand).rises.push(node);
      if (node.operator === ts.SyntaxKind.MinusMinusToken) ofCount(node.operand).falls.push(node);
    } else if (ts.isCallExpression(node) && ts.isPropertyAccessExpression(node.expression)) {
      const method = lastName(node.expression);
      if (isAddition(node) && node.arguments.length > 0) of(node.expression.expression).additions.push(node);
      if (REMOVING.has(method)) of(node.expression.expression).removals.push(node);
    }
  }
  return index;
});

/** `cell` is a variable's name, or a dot and a property's name. */
export function writesOf(source: TS.SourceFile, cell: string): Writes | undefined {
  return indexOf(source).get(cell);
}

export function keepWrites(
  { rises, falls, sets, unsets, additions, removals }: Writes,
  keeps: (write: TS.Node) => boolean,
): Writes {
  return {
    rises: rises.filter(keeps),
    falls: falls.filter(keeps),
    sets: sets.filter(keeps),
    unsets: unsets.filter(keeps),
    additions: additions.filter(keeps),
    removals: removals.filter(keeps),
  };
}
