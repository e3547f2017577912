import type { Command, Word, WordPart } from 'unbash';
import { isKnown, UNKNOWN } from '../formats/tree.js';
import { splitWords, substitute, type Variables } from '../formats/words.js';

export interface ShellScope {
  readonly variables: Variables;
  /** `$1` and onwards. */
  readonly args: readonly string[];
}

/** A variable doubled on each line of a script would otherwise fill the memory. */
const MAX_WORD_LENGTH = 20_000;

function lookUp(name: string, { variables, args }: ShellScope): string | undefined {
  if (name === '@' || name === '*') return args.join(' ');
  if (name === '#') return String(args.length);
  return /^[1-9]$/.test(name) ? (args[Number(name) - 1] ?? '') : variables.get(name);
}

function partValue(part: WordPart, scope: ShellScope): string {
  if (part.type === 'DoubleQuoted') return part.parts.map((inner) => partValue(inner, scope)).join('');
  if (part.type === 'SimpleExpansion') return substitute(lookUp(part.text.slice(1), scope));
  if (/^(\$\(pwd\)|`pwd`)$/.test(part.text)) return substitute(lookUp('PWD', scope));
  if (part.type !== 'ParameterExpansion') return 'value' in part ? part.value : UNKNOWN;
  const { parameter, operation, prefix } = part;
  if (prefix || (operation && operation.type !== 'Default')) return UNKNOWN;
  return substitute(lookUp(parameter, scope), operation?.operator, operation && wordValue(operation.operand, scope));
}

export function wordValue(word: Word, scope: ShellScope): string {
  const value = word.parts ? word.parts.map((part) => partValue(part, scope)).join('') : word.value;
  return value.length > MAX_WORD_LENGTH ? UNKNOWN : value;
}

/** The words that a command is run with. */
export function commandWords({ name, args }: Command, scope: ShellScope): string[] {
  return (name ? [name, ...args] : []).flatMap((word) => {
    if (word.type === 'Assignment')
      return `${word.name}=${word.value.type === 'Word' ? wordValue(word.value, scope) : UNKNOWN}`;
    if (/^"?\$(@|\{@\})"?$/.test(word.text)) return scope.args;
    return word.text.startsWith('$') ? splitWords(wordValue(word, scope)) : wordValue(word, scope);
  });
}

/** The variables that are set in front of a command, or on a line of their own. */
export function prefixVariables({ prefix }: Command, scope: ShellScope): [string, string][] {
  return prefix.flatMap((item): [string, string][] =>
    item.type === 'Assignment'
      ? [[item.name, item.value.type === 'Word' ? wordValue(item.value, scope) : UNKNOWN]]
      : [],
  );
}

/** The outcome of `[ a = b ]`, `[ -z a ]` and the like, given the words between the brackets. */
export function testOutcome(words: readonly string[]): boolean | undefined {
  const [first, second, third] = words;
  if (!words.every(isKnown)) return undefined;
  if (words.length === 2 && (first === '-z' || first === '-n')) return (second === '') === (first === '-z');
  if (words.length !== 3 || !/^(==?|!=|-eq|-ne)$/.test(second!)) return undefined;
  return (first === third) === !/^(!=|-ne)$/.test(second!);
}
