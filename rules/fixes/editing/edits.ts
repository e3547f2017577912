// Inserts, removes and moves statements, with their comments and in the layout of their file.
import { ts, type TS } from '../../../src/source/compiler.js';
import type { Edit } from '../../../src/source/edit.js';
import type { FunctionNode } from '../../../src/source/syntax.js';
import { isConciseBody, neighbourOf, siblingIndex, siblingsOf } from './statements.js';
import { indentOf, lineStartOf, print, reindented, styleOf, type Code } from './style.js';

/** Undefined where the change cannot be made without harm. */
export type Edits = readonly Edit[] | undefined;

/** Writes the new text for the indentation that it will have. */
type Writer = (indent: string) => string;

/** Without a semicolon before it, such a line would continue the one above. */
const CONTINUES_LINE_ABOVE = /^[([`+\-/<*]/;

export function insertion(offset: number, text: string): Edit {
  return { start: offset, end: offset, text };
}

export function replacement(node: TS.Node, text: string): Edit {
  return { start: node.getStart(), end: node.end, text };
}

/** All the edits, or none if one of them cannot be made. */
export function together(...parts: Edits[]): Edits {
  return parts.every((part) => part !== undefined) ? parts.flat() : undefined;
}

function startsLine(text: string, offset: number): boolean {
  return text.slice(lineStartOf(text, offset), offset).trim() === '';
}

/** Where a statement starts, with the comments directly above it: they may be directives for that very line. */
function topOf(node: TS.Node): number {
  const { text } = node.getSourceFile();
  let top = node.getStart();
  for (const { pos, end } of (ts.getLeadingCommentRanges(text, node.pos) ?? []).toReversed()) {
    if (!startsLine(text, pos) || /\n\s*\n/.test(text.slice(end, top))) break;
    top = pos;
  }
  return top;
}

/** Where a statement ends, with the comments on the rest of its line. */
function bottomOf(node: TS.Node): number {
  return ts.getTrailingCommentRanges(node.getSourceFile().text, node.end)?.at(-1)?.end ?? node.end;
}

/** Replaces the white space that ends at an offset. */
function respace(text: string, offset: number, space: string): Edit {
  return { start: text.slice(0, offset).trimEnd().length, end: offset, text: space };
}

function endBefore(written: string, next: TS.Node | undefined): string {
  return next && CONTINUES_LINE_ABOVE.test(next.getText()) && !written.endsWith(';') ? `${written};` : written;
}

function writeInBlock(block: TS.Block, index: number, write: Writer): Edits {
  const { text } = block.getSourceFile();
  const { lineEnd, step } = styleOf(block);
  const { statements } = block;
  const outer = indentOf(block);
  const isOneLine = !block.getText().includes('\n');
  const indent = statements[0] && !isOneLine ? indentOf(statements[0]) : outer + step;
  const line = lineEnd + indent;
  if (!isOneLine) {
    const last = statements.at(-1);
    if (statements[index] || !startsLine(text, block.end - 1)) return undefined;
    return [insertion(last ? bottomOf(last) : text.slice(0, block.end - 1).trimEnd().length, line + write(indent))];
  }
  const added = line + endBefore(write(indent), statements[index]);
  return [
    ...statements.map((one, at) => respace(text, one.getStart(), (at === index ? added : '') + line)),
    respace(text, block.end - 1, (index === statements.length ? added : '') + lineEnd + outer),
  ];
}

/** Whether anything may use what a concise body gives. */
function isResultUsed(body: TS.Node): boolean {
  const call = body.parent.parent;
  const isIgnored =
    (body.parent as FunctionNode).type?.kind === ts.SyntaxKind.VoidKeyword ||
    (ts.isCallExpression(call) && /^(process\.\w+|Deno\.\w+|setTimeout|\w+\.close)$/.test(call.expression.getText()));
  return (!isIgnored && !ts.isVoidExpression(body)) || /^(\{|function\b|class\b|\()/.test(body.getText());
}

/** Puts braces round a concise body or a lone branch, with the lines that `write` gives in its place. */
function inBraces(node: TS.Node, write: (indent: string, own: string) => readonly string[]): Edits {
  const { text } = node.getSourceFile();
  const { lineEnd, step } = styleOf(node);
  const { parent } = node;
  const isBranch = ts.isIfStatement(parent) || ts.isIterationStatement(parent, false);
  if ((!isBranch && !isConciseBody(node)) || text.slice(node.pos, node.getStart()).trim() !== '') return undefined;
  const outer = indentOf(parent);
  const indent = outer + step;
  const own = isBranch
    ? reindented(node, indent)
    : print([`${isResultUsed(node) ? 'return ' : ''}${reindented(node, indent)};`], node, indent);
  const lines = write(indent, own).map((line) => lineEnd + indent + line);
  // A call that was broken over lines only for the body's sake closes straight after the brace.
  const isHugged = ts.isCallExpression(parent.parent) && !startsLine(text, parent.getStart());
  const end =
    isHugged && /^,?\s*$/.test(text.slice(node.end, parent.parent.end - 1)) ? parent.parent.end - 1 : node.end;
  return [{ start: node.pos, end, text: ` {${lines.join('')}${lineEnd}${outer}}` }];
}

function writeBefore(anchor: TS.Node, write: Writer): Edits {
  const index = siblingIndex(anchor);
  if (index < 0) return inBraces(anchor, (indent, own) => [endBefore(write(indent), anchor), own]);
  const top = topOf(anchor);
  const indent = indentOf(anchor);
  const { text } = anchor.getSourceFile();
  if (!startsLine(text, top)) return ts.isBlock(anchor.parent) ? writeInBlock(anchor.parent, index, write) : undefined;
  const written = endBefore(write(indent), anchor);
  // Before a new paragraph, several lines or a module's declaration make one of their own.
  const isParagraph =
    (written.includes('\n') || ts.isSourceFile(anchor.parent)) && /\n\s*\n/.test(text.slice(anchor.pos, top));
  return [insertion(top, written + styleOf(anchor).lineEnd.repeat(isParagraph ? 2 : 1) + indent)];
}

function writeAfter(anchor: TS.Node, write: Writer): Edits {
  const index = siblingIndex(anchor);
  if (index < 0) return writeAtEnd(anchor, write);
  if (!hasOwnLines(anchor))
    return ts.isBlock(anchor.parent) ? writeInBlock(anchor.parent, index + 1, write) : undefined;
  const indent = indentOf(anchor);
  const written = endBefore(write(indent), neighbourOf(anchor, 1));
  const text = styleOf(anchor).lineEnd + (/^\r?\n/.test(written) ? '' : indent) + written;
  return [insertion(bottomOf(anchor), text)];
}

function writeAtEnd(body: TS.Node, write: Writer): Edits {
  if (ts.isBlock(body)) return writeInBlock(body, body.statements.length, write);
  return isConciseBody(body) && isResultUsed(body) ? undefined : inBraces(body, (indent, own) => [own, write(indent)]);
}

function writing(code: Code, near: TS.Node): Writer {
  return (indent) => print(code, near, indent);
}

export function insertBefore(anchor: TS.Node, code: Code): Edits {
  return writeBefore(anchor, writing(code, anchor));
}

/** Inserts declarations ahead of a statement of a file's top level, with an empty line after them. */
export function insertParagraph(anchor: TS.Node, code: Code): Edits {
  const top = topOf(anchor);
  const text = endBefore(print(code, anchor, ''), anchor) + styleOf(anchor).lineEnd.repeat(2);
  return startsLine(anchor.getSourceFile().text, top) ? [insertion(top, text)] : undefined;
}

export function insertAfter(anchor: TS.Node, code: Code): Edits {
  return writeAfter(anchor, writing(code, anchor));
}

export function insertAtEnd(body: TS.Node, code: Code): Edits {
  return writeAtEnd(body, writing(code, body));
}

export function insertAtStart({ body }: FunctionNode, code: Code): Edits {
  if (!body || !ts.isBlock(body)) return body && insertBefore(body, code);
  const first = body.statements.find((one) => !ts.isExpressionStatement(one) || !ts.isStringLiteral(one.expression));
  return first ? insertBefore(first, code) : insertAtEnd(body, code);
}

function hasOwnLines(node: TS.Node): boolean {
  const { text } = node.getSourceFile();
  const rest = /[ \t]*(\r?\n|$)/y;
  rest.lastIndex = bottomOf(node);
  return startsLine(text, topOf(node)) && rest.test(text) && !/\n\s*;$/.test(node.getText());
}

/** Removes a statement with its comments. `offer` refuses a change that loses one. */
export function remove(node: TS.Node): Edits {
  if (siblingsOf(node).length === 0 || !hasOwnLines(node)) return undefined;
  if (CONTINUES_LINE_ABOVE.test(neighbourOf(node, 1)?.getText() ?? '')) return undefined;
  const { text } = node.getSourceFile();
  const [top, bottom] = [topOf(node), bottomOf(node)];
  const above = text.slice(0, top).trimEnd().length;
  const below = text.length - text.slice(bottom).trimStart().length;
  // Of the gaps above and below, the one that stays is the wider, or the one next to a brace.
  const isWider = text.slice(above, top).split('\n').length >= text.slice(bottom, below).split('\n').length;
  const keepsAbove = neighbourOf(node, 1) && (isWider || !neighbourOf(node, -1));
  return [keepsAbove ? { start: top, end: below, text: '' } : { start: above, end: bottom, text: '' }];
}

/** Moves a statement, with its comments, to where `place` writes it. */
function move(node: TS.Node, place: (write: Writer) => Edits): Edits {
  if (CONTINUES_LINE_ABOVE.test(node.getText())) return undefined;
  return together(
    remove(node),
    place((indent) => reindented(node, indent, topOf(node), bottomOf(node))),
  );
}

export function moveBefore(node: TS.Node, anchor: TS.Node): Edits {
  return CONTINUES_LINE_ABOVE.test(anchor.getText()) ? undefined : move(node, (write) => writeBefore(anchor, write));
}

export function moveAfter(node: TS.Node, anchor: TS.Node): Edits {
  return move(node, (write) => writeAfter(anchor, write));
}

export function moveToEnd(node: TS.Node, body: TS.Node): Edits {
  return move(node, (write) => writeAtEnd(body, write));
}

/** Indents a statement, with its comments, between lines that open and close a block. */
export function enclose(node: TS.Node, opening: Code, closing: Code): Edits {
  if (siblingsOf(node).length === 0 || !hasOwnLines(node)) return undefined;
  const { lineEnd, step } = styleOf(node);
  const indent = indentOf(node);
  const [start, end] = [topOf(node), bottomOf(node)];
  const inner = step + reindented(node, indent + step, start, end);
  const lines = [print(opening, node, indent), inner, print(closing, node, indent)];
  return [{ start, end, text: lines.join(lineEnd + indent) }];
}

/** Runs a statement only if a condition holds, and `otherwise` if it does not. */
export function underCondition(node: TS.Node, condition: string, otherwise?: Code): Edits {
  return enclose(node, [`if (${condition}) {`], otherwise ? ['} else {', otherwise, '}'] : ['}']);
}
