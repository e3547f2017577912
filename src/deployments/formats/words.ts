// Splitting and variable expansion, for the formats that borrow them from the shell.
import { UNKNOWN } from './tree.js';

export type Variables = ReadonlyMap<string, string>;

/** Splits a command that no shell reads: quotes and backslashes group words, and `&&` is a word like any other. */
export function splitWords(text: string): string[] {
  const words: string[] = [];
  let word: string | undefined;
  let quote = '';
  for (let index = 0; index < text.length; index++) {
    const char = text[index]!;
    const next = text[index + 1] ?? '';
    if (char === '\\' && (quote === '' || (quote === '"' && /["\\]/.test(next)))) {
      if (next !== '\n') word = (word ?? '') + next;
      index++;
    } else if (quote ? char === quote : char === '"' || char === "'") {
      quote = quote ? '' : char;
      word ??= '';
    } else if (quote || /\S/.test(char)) {
      word = (word ?? '') + char;
    } else if (word !== undefined) {
      words.push(word);
      word = undefined;
    }
  }
  return word === undefined ? words : [...words, word];
}

/** The value of `${NAME<operator>operand}`. A default counts as the value; an unset variable without one is unknown. */
export function substitute(value: string | undefined, operator = '', operand = ''): string {
  const isSet = value !== undefined && !(value === '' && operator.startsWith(':'));
  if (/[-=]$/.test(operator)) return isSet ? value : operand;
  if (operator.endsWith('+')) return isSet ? operand : '';
  return value ?? UNKNOWN;
}

const MAX_NESTED_DEFAULTS = 8;
/** Hides a `$` that is text, so that a later round does not expand it. */
const DOLLAR = '\uE001';

/** Expands `$NAME`, `${NAME}` and `${NAME:-default}`, as Compose, Dockerfiles and systemd do. `$$` is a dollar. */
export function expand(text: string, variables: Variables): string {
  const hide = (value: string): string => value.replaceAll('$', DOLLAR);
  let result = text
    .replaceAll('$$', DOLLAR)
    .replace(/\$([A-Za-z_]\w*)/g, (_, name: string) => hide(substitute(variables.get(name))));
  for (let depth = 0; depth < MAX_NESTED_DEFAULTS && result.includes('${'); depth++)
    result = result.replace(
      /\$\{(\w+)(?:(:?[-+?=])([^$}]*))?\}/g,
      (_, name: string, operator?: string, operand?: string) =>
        hide(substitute(variables.get(name), operator, operand)),
    );
  return result.replace(/\$\{[^$}]*\}+/g, UNKNOWN).replaceAll(DOLLAR, '$');
}

/** Reads `NAME=value` words. A bare name takes its value from outside the repository. */
export function assignments(words: readonly string[]): [string, string][] {
  return words.map((word) => {
    const split = word.indexOf('=');
    return split < 0 ? [word, UNKNOWN] : [word.slice(0, split), word.slice(split + 1)];
  });
}
