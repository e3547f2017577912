import { parse, TomlError } from 'smol-toml';
import { BrokenFile } from './broken-file.js';
import { Tree } from './tree.js';

export function parseToml(text: string, file: string): Tree {
  // The parser keeps no positions, so a key's line is the first at or after its table's that starts with it.
  const leadingKeys = text.split('\n').map((line) => /^[\s[]*([^=\]#]*)/.exec(line)![1]!.split(/[\s."']+/));

  function convert(value: unknown, line: number): Tree {
    const at = { file, line };
    if (typeof value !== 'object' || value === null) return new Tree(at, value as Tree['value']);
    const children = Object.entries(value).map(([key, child]): [string, Tree] => {
      const found = leadingKeys.findIndex((keys, index) => index >= line - 1 && keys.includes(key));
      return [key, convert(child, found + 1 || line)];
    });
    return new Tree(at, Array.isArray(value) ? children.map(([, child]) => child) : new Map(children));
  }

  try {
    return convert(parse(text), 1);
  } catch (error) {
    if (!(error instanceof TomlError)) throw error;
    throw new BrokenFile(`it is not valid TOML (${error.message.split('\n')[0]})`, error.line);
  }
}
