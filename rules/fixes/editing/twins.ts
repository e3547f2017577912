// A listener that is written out once for each signal needs each edit in each copy.
import { ts, type TS } from '../../../src/source/compiler.js';
import type { Edit, Fix } from '../../../src/source/edit.js';
import type { Handler } from '../../../src/timeline/timeline.js';
import type { Proposal } from '../../rule.js';
import { inlineListenersOf } from './calls.js';
import { indentOf } from './style.js';

function tokensOf(node: TS.Node): TS.Node[] {
  return ts.isToken(node) ? [node] : node.getChildren().flatMap(tokensOf);
}

function editsIn(listener: TS.Node, { file, edits }: Fix): Edit[] {
  const isInFile = listener.getSourceFile().fileName === file;
  return edits.filter(({ start }) => isInFile && listener.getStart() <= start && start < listener.end);
}

/** The same edits for another listener, which may differ in what its literals say, outside the text that they replace. */
function copied(edits: readonly Edit[], from: TS.Node, to: TS.Node): Edit[] | undefined {
  const [ours, theirs] = [tokensOf(from), tokensOf(to)];
  const { text } = from.getSourceFile();
  const shapeOf = (tokens: readonly TS.Node[]): string =>
    tokens
      .map(
        (token, index) =>
          (index > 0 ? text.slice(token.pos, token.getStart()) : '') +
          (ts.isIdentifier(token) ? token.text : token.kind),
      )
      .join();
  if (
    from.getSourceFile() !== to.getSourceFile() ||
    indentOf(from) !== indentOf(to) ||
    shapeOf(ours) !== shapeOf(theirs)
  )
    return undefined;
  function moved(offset: number): number {
    const index = ours.findLastIndex(({ end }) => end <= offset);
    return offset + (index < 0 ? to.getStart() - from.getStart() : (theirs[index]?.end ?? 0) - (ours[index]?.end ?? 0));
  }
  const copies = edits.map((edit) => ({ ...edit, start: moved(edit.start), end: moved(edit.end) }));
  const replacedBy = (all: readonly Edit[]): string => all.map(({ start, end }) => text.slice(start, end)).join();
  return replacedBy(copies) === replacedBy(edits) ? copies : undefined;
}

/** Undefined if the edit would put one listener right, and leave its copy as it was. */
export function forEachTwin(proposal: Proposal, handler: Handler): Proposal | undefined {
  const listeners = inlineListenersOf(handler);
  const [fix, ...also] = [proposal.fix, ...proposal.also].map((one): Fix | undefined => {
    const [model, ...others] = listeners.toSorted(
      (first, second) => editsIn(second, one).length - editsIn(first, one).length,
    );
    if (!model) return one;
    // A watchdog is written into all of them at once.
    const has = (listener: TS.Node, { text }: Edit): boolean =>
      editsIn(listener, one).some((edit) => edit.text === text);
    const copies = others.map((twin) => {
      const missing = editsIn(model, one).filter((edit) => !has(twin, edit));
      return editsIn(twin, one).length === editsIn(model, one).length ? [] : copied(missing, model, twin);
    });
    if (!copies.every((edits) => edits !== undefined)) return undefined;
    return {
      ...one,
      edits: [...one.edits, ...copies.flat()].sort(
        (first, second) => first.start - second.start || first.end - second.end,
      ),
    };
  });
  return fix && also.every((one) => one !== undefined) ? { ...proposal, fix, also } : undefined;
}
