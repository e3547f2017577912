import { isAlias, isMap, isScalar, isSeq, parseAllDocuments, type Document, type Node } from 'yaml';
import type { Line } from '../../source/place.js';
import { BrokenFile } from './broken-file.js';
import { lineFinder } from './lines.js';
import { Tree } from './tree.js';

/** The most values that a document's aliases may stand for. A few nested ones can otherwise mean billions. */
const MAX_ALIASED_VALUES = 50_000;

function toTree(document: Document, locate: (offset: number) => Line): Tree {
  const anchors = new Map<string, { tree: Tree; size: number }>();
  let [written, aliased] = [0, 0];

  function contentOf(node: Node): Tree['value'] {
    if (isSeq(node)) return node.items.map((item) => convert(item as Node));
    if (!isMap(node)) return isScalar(node) ? (node.value as Tree['value']) : null;
    const own: [string, Tree][] = [];
    const inherited: [string, Tree][] = [];
    for (const pair of node.items) {
      const key = convert(pair.key as Node);
      const value = convert(pair.value as Node | null, key.at);
      if (key.text === '<<') inherited.unshift(...value.oneOrMany.toReversed().flatMap((map) => map.entries));
      else own.push([key.text ?? '', value]);
    }
    return new Map([...inherited, ...own]);
  }

  function convert(node: Node | null, at = locate(node?.range?.[0] ?? 0)): Tree {
    if (!node) return new Tree(at, null);
    if (isAlias(node)) {
      const anchor = anchors.get(node.source);
      if (!anchor) throw new BrokenFile(`the alias *${node.source} has no anchor before it`, at.line);
      if ((aliased += anchor.size) > MAX_ALIASED_VALUES)
        throw new BrokenFile(`its aliases expand past the limit of ${MAX_ALIASED_VALUES} values`, at.line);
      return anchor.tree.text === undefined ? new Tree(at, anchor.tree.value) : anchor.tree;
    }
    const before = written++ + aliased;
    const tree = new Tree(at, contentOf(node), node.tag);
    if (node.anchor) anchors.set(node.anchor, { tree, size: written + aliased - before });
    return tree;
  }

  return convert(document.contents as Node | null);
}

/** The documents of a YAML file. `origin` says where a line of generated text came from. */
export function parseYaml(text: string, file: string, origin = (line: number): Line => ({ file, line })): Tree[] {
  const lineOf = lineFinder(text);
  return parseAllDocuments(text, { uniqueKeys: false, prettyErrors: false, logLevel: 'silent' }).map((document) => {
    const [error] = document.errors;
    if (error) throw new BrokenFile(`it is not valid YAML (${error.message})`, origin(lineOf(error.pos[0])).line);
    return toTree(document, (offset) => origin(lineOf(offset)));
  });
}
