import { parseArguments } from '../formats/arguments.js';
import { splitWords } from '../formats/words.js';
import { resolve } from '../paths.js';

const COPIER = /^(cp|mv|ln|rsync|cpy|cpx|ncp|copyfiles)$/;

/** A file or folder that a command puts somewhere else. */
export interface Move {
  readonly source: string;
  readonly destination: string;
}

/** What a line of shell code copies, moves or links. Whether a destination is a folder is not known, so both are given. */
export function movesIn(script: string, start: string): Move[] {
  let folder = start;
  return script.split(/&&|[;\n]/).flatMap((command) => {
    const words = splitWords(command);
    const [program = '', ...args] = /^(npx|shx|sudo)$/.test(words[0] ?? '') ? words.slice(1) : words;
    if (program === 'cd' && args[0]) folder = resolve(folder, args[0]);
    if (!COPIER.test(program)) return [];
    const paths = parseArguments(args, program === 'copyfiles' ? /^-[ue]$/ : /^--exclude$/).operands;
    const destination = resolve(folder, paths.at(-1) ?? '.');
    return paths.slice(0, -1).flatMap((written) => {
      const source = resolve(folder, written.replace(/(^|\/)[^/]*\*.*/, '$1.'));
      const inside = { source, destination: resolve(destination, source.slice(source.lastIndexOf('/') + 1)) };
      return /\*|\/\.$/.test(written) ? [{ source, destination }] : [{ source, destination }, inside];
    });
  });
}
