import { ts, type TS } from '../../../src/source/compiler.js';
import type { Edit, Fix } from '../../../src/source/edit.js';
import type { Handler } from '../../../src/timeline/timeline.js';
import type { Message, Proposal } from '../../rule.js';
import { inlineListenersOf } from './calls.js';
import type { Edits } from './edits.js';

/** A change to the file that holds `near`. */
export interface Change {
  readonly near: TS.Node;
  readonly edits: Edits;
  /** See `Proposal`. Without it, the change is only ever suggested. */
  readonly mayBeFix?: boolean;
  readonly limitMs?: number;
}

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

function fixOf({ near, edits }: Change): Fix | undefined {
  if (!edits?.length) return undefined;
  const source = near.getSourceFile();
  const sorted = edits.toSorted((first, second) => first.start - second.start || first.end - second.end);
  if (sorted.some(({ start }, index) => start < (sorted[index - 1]?.end ?? 0))) return undefined;
  const squeeze = (text: string): string => text.replace(/\s+/g, '');
  const written = squeeze(sorted.map(({ text }) => text).join(''));
  const lost = sorted.flatMap((edit) => commentsUnder(edit, source)).some((text) => !written.includes(squeeze(text)));
  return lost ? undefined : { file: source.fileName, edits: sorted };
}

/** Undefined if the change's edits would clash or lose a comment. */
export function offer(change: Change | undefined, messageId: string, data: Message['data'] = {}): Proposal | undefined {
  const fix = change && fixOf(change);
  return fix && { messageId, data, fix, mayBeFix: change.mayBeFix ?? false, limitMs: change.limitMs };
}

/** Whether an edit puts one listener right and leaves its copy for another signal as it was. */
export function isHalfMeasure({ file, edits }: Fix, handler: Handler): boolean {
  const listeners = inlineListenersOf(handler);
  const edited = listeners.filter(
    (listener) =>
      listener.getSourceFile().fileName === file &&
      edits.some(({ start }) => listener.pos <= start && start < listener.end),
  );
  return edited.length > 0 && edited.length < listeners.length;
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
