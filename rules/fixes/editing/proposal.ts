import { ts, type TS } from '../../../src/source/compiler.js';
import type { Edit, Fix } from '../../../src/source/edit.js';
import type { Message, Proposal } from '../../rule.js';
import { together, type Edits } from './edits.js';

/** A change to the file that holds `near`. */
export interface Change {
  readonly near: TS.Node;
  readonly edits: Edits;
  /** See `Proposal`. Without it, the change is only ever suggested. */
  readonly mayBeFix?: boolean;
  readonly limitMs?: number;
}

/** A change to code, or to a file that is new or is not code. Undefined for one that cannot be made. */
export type Part = Change | Fix | undefined;

/** The comments that an edit writes over. */
function commentsUnder({ start, end }: Edit, source: TS.SourceFile): string[] {
  if (!/\/[/*]/.test(source.text.slice(start, end))) return [];
  const tokensOf = (node: TS.Node): TS.Node[] =>
    node.pos > end || node.end < start ? [] : [node, ...node.getChildren().flatMap(tokensOf)];
  return tokensOf(source)
    .flatMap(({ pos }) => [
      ...(ts.getLeadingCommentRanges(source.text, pos) ?? []),
      ...(ts.getTrailingCommentRanges(source.text, pos) ?? []),
    ])
    .filter(({ pos }) => pos >= start && pos < end)
    .map((comment) => source.text.slice(comment.pos, comment.end));
}

/** One file's share of the parts. */
function fixOf(file: string, parts: readonly (Change | Fix)[]): Fix | undefined {
  const edits = together(...parts.map((part) => part.edits));
  if (!edits) return undefined;
  const sorted = edits.toSorted((first, second) => first.start - second.start || first.end - second.end);
  if (sorted.some(({ start }, index) => start < (sorted[index - 1]?.end ?? 0))) return undefined;
  const source = parts.find((part) => 'near' in part)?.near.getSourceFile();
  const squeeze = (text: string): string => text.replace(/\s+/g, '');
  const written = squeeze(sorted.map(({ text }) => text).join(''));
  const comments = source ? sorted.flatMap((edit) => commentsUnder(edit, source)) : [];
  return comments.some((text) => !written.includes(squeeze(text))) ? undefined : { file, edits: sorted };
}

function fileOf(part: Change | Fix): string {
  return 'near' in part ? part.near.getSourceFile().fileName : part.file;
}

/** Undefined if a part cannot be made, or the edits would clash or lose a comment. */
export function offer(
  given: Part | readonly Part[],
  messageId: string,
  data: Message['data'] = {},
): Proposal | undefined {
  const parts = [given].flat();
  if (!parts.every((part) => part !== undefined)) return undefined;
  const fixes = [...new Set(parts.map(fileOf))].map((file) =>
    fixOf(
      file,
      parts.filter((part) => fileOf(part) === file),
    ),
  );
  if (!fixes.every((fix) => fix !== undefined)) return undefined;
  const [fix, ...also] = fixes.filter(({ edits }) => edits.length > 0);
  const changes = parts.filter((part) => 'near' in part);
  const mayBeFix = also.length === 0 && changes.length === parts.length && changes.every((change) => change.mayBeFix);
  return (
    fix && {
      messageId,
      data,
      fix,
      also,
      mayBeFix,
      isTentative: false,
      limitMs: firstOf(changes, ({ limitMs }) => limitMs),
    }
  );
}

/** Leaves a proposal to the command that rehearses it. */
export function tentative(proposal: Proposal | undefined): Proposal | undefined {
  return proposal && { ...proposal, mayBeFix: false, isTentative: true };
}

/** The first result that an attempt gives. */
export function firstOf<Item, Result>(
  items: Iterable<Item>,
  attempt: (item: Item) => Result | undefined,
): Result | undefined {
  for (const item of items) {
    const result = attempt(item);
    if (result !== undefined) return result;
  }
  return undefined;
}
