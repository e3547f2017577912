// Writes code as its file is written: indentation, quotes, semicolons and line ends.
import { ts, type TS } from '../../../src/source/compiler.js';
import { memoise } from '../../../src/source/memoise.js';
import { descendants } from '../../../src/source/syntax.js';

/** Lines to write, with semicolons. A nested list is indented one step further. */
export type Code = readonly (string | Code)[];

interface Style {
  readonly lineEnd: string;
  /** One step of indentation. */
  readonly step: string;
  readonly quote: string;
  readonly hasSemicolons: boolean;
}

function commonest<Item>(items: readonly Item[], fallback: Item): Item {
  const counts = new Map<Item, number>([[fallback, 0]]);
  for (const item of items) counts.set(item, (counts.get(item) ?? 0) + 1);
  return [...counts].reduce((best, entry) => (entry[1] > best[1] ? entry : best))[0];
}

export function lineStartOf(text: string, offset: number): number {
  return offset === 0 ? 0 : text.lastIndexOf('\n', offset - 1) + 1;
}

/** The indentation of the line on which a node starts. */
export function indentOf(node: TS.Node): string {
  const { text } = node.getSourceFile();
  const start = node.getStart();
  return /^[ \t]*/.exec(text.slice(lineStartOf(text, start), start))?.[0] ?? '';
}

const styleIn = memoise((source: TS.SourceFile): Style => {
  const steps: string[] = [];
  const quotes: string[] = [];
  const semicolons: boolean[] = [];
  for (const node of descendants(source)) {
    if (ts.isStringLiteral(node) && !ts.isJsxAttribute(node.parent)) quotes.push(source.text.charAt(node.end - 1));
    if (ts.isExpressionStatement(node) || ts.isVariableStatement(node) || ts.isImportDeclaration(node))
      semicolons.push(source.text[node.end - 1] === ';');
    if (ts.isBlock(node) && node.statements[0]) steps.push(indentOf(node.statements[0]).slice(indentOf(node).length));
  }
  return {
    lineEnd: commonest(source.text.match(/\r?\n/g) ?? [], '\n'),
    step: commonest(steps.filter(Boolean), '  '),
    quote: commonest(quotes, "'"),
    hasSemicolons: commonest(semicolons, true),
  };
});

/** How the file that holds a node is written. */
export function styleOf(node: TS.Node): Style {
  return styleIn(node.getSourceFile());
}

/** A string literal in the file's quotes. `words` are our own, and need no escapes. */
export function literal(words: string, near: TS.Node): string {
  const { quote } = styleOf(near);
  return quote + words + quote;
}

/** The text of some code whose first line is already indented. */
export function print(code: Code, near: TS.Node, indent: string): string {
  const { lineEnd, step, hasSemicolons } = styleOf(near);
  const linesOf = (lines: Code, margin: string): string[] =>
    lines.flatMap((line) =>
      typeof line === 'string'
        ? line && margin + (hasSemicolons ? line : line.replace(/;$/, ''))
        : linesOf(line, margin + step),
    );
  return linesOf(code, indent)
    .join(lineEnd)
    .slice(code[0] === '' ? 0 : indent.length);
}

/** The text in and around a node, for a place with another indentation. The lines inside a string are its value, and stay. */
export function reindented(node: TS.Node, indent: string, start = node.getStart(), end = node.end): string {
  const old = indentOf(node);
  const strings = descendants(node).filter((part) => ts.isTemplateLiteral(part) || ts.isStringLiteral(part));
  return node
    .getSourceFile()
    .text.slice(start, end)
    .replace(/\n([ \t]*)(?=\S)/g, (whole, margin: string, offset: number) =>
      !margin.startsWith(old) || strings.some((part) => part.getStart() < start + offset && start + offset < part.end)
        ? whole
        : `\n${indent}${margin.slice(old.length)}`,
    );
}
