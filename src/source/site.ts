import { ts, type TS } from './compiler.js';
import { memoise } from './memoise.js';
import { packageAround } from './parse.js';
import type { Place } from './place.js';
import { dottedName, isFunction } from './syntax.js';

/** A piece of code and the calls that led to it. */
export interface Site {
  readonly node: TS.Node;
  readonly caller: Site | undefined;
}

const MAX_LABEL_LENGTH = 60;

/** The part of a node that a report underlines: a loop's head, a method's name, a call without its callback's body. */
function rangeOf(node: TS.Node): [start: number, end: number] {
  if (ts.isMethodDeclaration(node)) return [node.name.getStart(), node.name.end];
  if (ts.isDoStatement(node)) return [node.expression.getStart(), node.expression.end];
  if (ts.isIterationStatement(node, false)) return [node.getStart(), node.statement.pos];
  const hasCallback = (ts.isCallExpression(node) || ts.isNewExpression(node)) && node.arguments?.some(isFunction);
  const callee = ts.isCallExpression(node) && ts.isPropertyAccessExpression(node.expression) && node.expression;
  // In a chain that is written a call to a line, each call starts on its own line.
  const isLink =
    callee &&
    ts.isCallExpression(callee.expression) &&
    node.getSourceFile().text.slice(callee.expression.end, callee.name.pos).includes('\n');
  return [isLink ? callee.name.getStart() : node.getStart(), hasCallback ? node.expression.end : node.end];
}

export const placeOf = memoise((node: TS.Node): Place => {
  const source = node.getSourceFile();
  const [start, end] = rangeOf(node);
  const from = source.getLineAndCharacterOfPosition(start);
  const to = source.getLineAndCharacterOfPosition(end);
  return {
    file: source.fileName,
    line: from.line + 1,
    column: from.character + 1,
    endLine: to.line + 1,
    endColumn: to.character + 1,
    start,
    end,
  };
});

/** Stands for a command that runs a file, such as `next start`. It has no code, and is placed at the top of that file. */
export function commandIn(source: TS.SourceFile, command: string): TS.Node {
  return Object.assign(ts.factory.createIdentifier(command), { parent: source, pos: 0, end: 0 });
}

/** The code of a node on one short line, such as `server.close(…)`. */
export function labelOf(node: TS.Node): string {
  if (ts.isIdentifier(node)) return node.text;
  const isCall = ts.isCallExpression(node) || ts.isNewExpression(node);
  const [start, end] = rangeOf(node);
  const oneLine = (to: number): string =>
    node
      .getSourceFile()
      .text.slice(start, Math.min(to, start + 10 * MAX_LABEL_LENGTH))
      .replace(/\s*\n\s*(?=\??\.)/g, '')
      .replace(/\s+/g, ' ');
  let label = oneLine(end);
  if (isCall && (end !== node.end || label.length > MAX_LABEL_LENGTH)) label = `${oneLine(node.expression.end)}(…)`;
  // The last names say what is called, and a long cast before them would push them out.
  if (isCall && label.length > MAX_LABEL_LENGTH && / as /.test(label)) label = `${dottedName(node.expression)}(…)`;
  if (ts.isMethodDeclaration(node)) label += '()';
  return label.length > MAX_LABEL_LENGTH ? `${label.slice(0, MAX_LABEL_LENGTH - 1)}…` : label;
}

/** The last names of the function that a call runs, as a setting would name it. */
export function calleeOf(node: TS.Node): string | undefined {
  return ts.isCallExpression(node)
    ? /([$\w]+\.)?[$\w]+$/.exec(dottedName(node.expression).replace('this.', ''))?.[0]
    : undefined;
}

/** The site's own node, then each call that led to it. */
export function* nodesOf(site: Site | undefined): Generator<TS.Node> {
  for (let step = site; step; step = step.caller) yield step.node;
}

/** The innermost of a site's calls that is in the project's own code. */
export function ownNodeOf(site: Site | undefined): TS.Node | undefined {
  return [...nodesOf(site)].find((node) => !packageAround(node));
}

let lastId = 0;
const idOf = memoise<TS.Node, number>(() => ++lastId);

/** Tells sites apart by their innermost calls. It is the same for the same code in every run. */
export function keyOf(site: Site | undefined, depth: number): string {
  return site && depth > 0 ? `${idOf(site.node)}<${keyOf(site.caller, depth - 1)}` : '';
}

const borrowed = new WeakSet<TS.SourceFile>();

/** Marks code that is interpreted like the project's own, but in which no report may be placed. */
export function borrow(source: TS.SourceFile): TS.SourceFile {
  borrowed.add(source);
  return source;
}

export const isBorrowed = memoise((node: TS.Node): boolean => borrowed.has(node.getSourceFile()));

/** What borrowed code does is put down to the project's call that led to it. */
export function siteAt(node: TS.Node, caller: Site | undefined): Site {
  return caller && isBorrowed(node) ? caller : { node, caller };
}
