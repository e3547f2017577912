import { parseTree, printParseErrorCode, type Node, type ParseError } from 'jsonc-parser';
import { BrokenFile } from './broken-file.js';
import { lineFinder } from './lines.js';
import { Tree } from './tree.js';

export function parseJson(text: string, file: string): Tree {
  const errors: ParseError[] = [];
  const root = parseTree(text, errors, { allowTrailingComma: true });
  const lineOf = lineFinder(text);
  const [first] = errors;
  if (first) throw new BrokenFile(`it is not valid JSON (${printParseErrorCode(first.error)})`, lineOf(first.offset));

  function convert({ type, offset, children = [], value }: Node): Tree {
    const at = { file, line: lineOf(offset) };
    if (type === 'array') return new Tree(at, children.map(convert));
    if (type !== 'object') return new Tree(at, value as Tree['value']);
    const pairs = children.map((property) => property.children as [Node, Node]);
    return new Tree(at, new Map(pairs.map(([key, child]) => [String(key.value), convert(child)])));
  }

  return convert(root!);
}
