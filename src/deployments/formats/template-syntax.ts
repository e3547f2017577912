import type { Line } from '../../source/place.js';
import { BrokenFile } from './broken-file.js';
import { lineFinder } from './lines.js';

/** A token, or a bracketed pipeline with the fields that follow it. */
export type Term = string | { readonly pipeline: Pipeline; readonly fields: string };

/** Commands joined by `|`. */
export type Pipeline = readonly (readonly Term[])[];

export interface Action {
  readonly at: Line;
  /** The variables to the left of `:=` or `=`. */
  readonly variables: readonly string[];
  readonly declares: boolean;
  readonly pipeline: Pipeline;
}

export interface Block extends Action {
  readonly kind: 'if' | 'with' | 'range';
  readonly body: TemplateNode[];
  readonly otherwise: TemplateNode[];
}

interface TextNode {
  readonly kind: 'text';
  readonly text: string;
  readonly at: Line;
}

export type TemplateNode = TextNode | ({ readonly kind: 'action' } & Action) | Block;

const TOKEN = /"(?:[^"\\]|\\.)*"|`[^`]*`|:=|\)(?:\.\w+)*|[(|,=]|[^\s()|,=:"`]+/gs;

function pipelineOf(tokens: string[]): { pipeline: Pipeline; fields: string } {
  const pipeline: Term[][] = [[]];
  for (let token = tokens.shift(); token !== undefined; token = tokens.shift()) {
    if (token.startsWith(')')) return { pipeline, fields: token.slice(1) };
    if (token === '|') pipeline.push([]);
    else pipeline.at(-1)!.push(token === '(' ? pipelineOf(tokens) : token);
  }
  return { pipeline, fields: '' };
}

function actionOf(tokens: readonly string[], at: Line): Action {
  const split = tokens.findIndex((token) => token === ':=' || token === '=');
  const variables = tokens.slice(0, Math.max(split, 0)).filter((token) => token !== ',');
  return { at, variables, declares: tokens[split] === ':=', pipeline: pipelineOf(tokens.slice(split + 1)).pipeline };
}

type Piece = TextNode | { readonly kind: 'tokens'; readonly tokens: readonly string[]; readonly at: Line };

/** Cuts a template into text and the tokens of each `{{ }}`. Comments go, and so does the space that `-` trims. */
function* piecesOf(text: string, file: string): Generator<Piece> {
  const lineOf = lineFinder(text);
  for (let position = 0; position < text.length;) {
    const found = text.indexOf('{{', position);
    const start = found < 0 ? text.length : found;
    const literal = text.slice(position, start);
    const trimsBefore = /^\{\{-\s/.test(text.slice(start, start + 4));
    yield { kind: 'text', text: trimsBefore ? literal.trimEnd() : literal, at: { file, line: lineOf(position) } };
    if (found < 0) return;
    const at = { file, line: lineOf(start) };
    const isComment = /^\{\{-?\s*\/\*/.test(text.slice(start, start + 12));
    const end = text.indexOf('}}', isComment ? Math.max(text.indexOf('*/', start), start) : start);
    if (end < 0) throw new BrokenFile('a template action is not closed', at.line);
    const inner = text.slice(start + 2, end);
    position = end + 2;
    if (/\s-$/.test(inner)) while (/\s/.test(text.charAt(position))) position++;
    if (!isComment) yield { kind: 'tokens', tokens: inner.replace(/^-\s|\s-$/g, '').match(TOKEN) ?? [], at };
  }
}

/** A block or a definition whose `end` is still to come, or the file itself. */
interface Open {
  /** Where the next node goes. */
  nodes: TemplateNode[];
  readonly block?: Block;
  readonly at: Line;
}

/** Parses a Go template, as Helm uses. The named templates that it defines are added to `definitions`. */
export function parseTemplate(
  text: string,
  file: string,
  definitions: Map<string, readonly TemplateNode[]>,
): TemplateNode[] {
  const root: TemplateNode[] = [];
  const open: Open[] = [{ nodes: root, at: { file, line: 1 } }];

  function addAction(tokens: readonly string[], at: Line): void {
    const top = open.at(-1)!;
    const isElse = tokens[0] === 'else';
    const [keyword, ...rest] = tokens.slice(isElse ? 1 : 0);
    if ((isElse && !top.block) || (keyword === 'end' && open.length === 1))
      throw new BrokenFile(`this "${tokens[0]}" belongs to no block`, at.line);
    if (isElse) top.nodes = top.block!.otherwise;
    if (keyword === 'if' || keyword === 'with' || keyword === 'range') {
      const block: Block = { kind: keyword, ...actionOf(rest, at), body: [], otherwise: [] };
      top.nodes.push(block);
      // An `else if` shares the `end` of its `if`.
      if (isElse) open.pop();
      open.push({ nodes: block.body, block, at });
    } else if (keyword === 'define' || keyword === 'block') {
      open.push({ nodes: [], at });
      definitions.set(rest[0]?.slice(1, -1) ?? '', open.at(-1)!.nodes);
    } else if (keyword === 'end') open.pop();
    else if (keyword !== undefined) top.nodes.push({ kind: 'action', ...actionOf(tokens, at) });
  }

  for (const piece of piecesOf(text, file)) {
    if (piece.kind === 'text') open.at(-1)!.nodes.push(piece);
    else addAction(piece.tokens, piece.at);
  }
  if (open.length > 1) throw new BrokenFile('a template block has no "end"', open.at(-1)!.at.line);
  return root;
}
