import { splitSeparateNumbers } from 'change-case';
import { remember } from '../source/memoise.js';
import { GUESSES, type Guess } from './table.js';

export type GuessName = keyof typeof GUESSES;

const phrasesIn = remember((list: string): readonly string[] =>
  list.split(' ').map((phrase) => ` ${phrase.replace('^', '^ ').replace('$', ' $').replaceAll('-', ' ')} `),
);

/** Longer texts are pieces of code, which are not worth keeping. */
const MAX_NAME = 60;

function spell(text: string): string {
  return ` ^ ${splitSeparateNumbers(text).join(' ').toLowerCase()} $ `;
}

const spellName = remember(spell);

/** Whether the whole words of a name, or of a piece of code, suggest a meaning. */
export function suggests(meaning: GuessName, name: string): boolean {
  const { words, unless }: Guess = GUESSES[meaning];
  const spelt = name.length > MAX_NAME ? spell(name) : spellName(name);
  const holdsAny = (list: string): boolean => phrasesIn(list).some((phrase) => spelt.includes(phrase));
  return holdsAny(words) && !(unless && holdsAny(unless));
}
