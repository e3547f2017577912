import { assignments } from './words.js';

/** A command's arguments, sorted into options and the rest. */
export interface Arguments {
  readonly operands: readonly string[];
  has(...names: readonly string[]): boolean;
  values(...names: readonly string[]): string[];
}

/**
 * Sorts the arguments of any tool; `valued` matches the options that take the next word. Once `stopAfter` operands
 * have been seen, the remaining words belong to another program and are all operands.
 */
export function parseArguments(words: readonly string[], valued: RegExp, stopAfter = Infinity): Arguments {
  const options: [string, string][] = [];
  const operands: string[] = [];
  let index = 0;
  while (index < words.length && operands.length < stopAfter) {
    const word = words[index++]!;
    if (word === '--') break;
    if (!word.startsWith('-')) operands.push(word);
    else if (word.includes('=')) options.push(...assignments([word]));
    else options.push([word, valued.test(word) ? (words[index++] ?? '') : '']);
  }
  const values = (...names: readonly string[]): string[] =>
    options.filter(([name]) => names.includes(name)).map(([, value]) => value);
  return { operands: [...operands, ...words.slice(index)], values, has: (...names) => values(...names).length > 0 };
}
