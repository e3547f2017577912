import { splitSeparateNumbers } from 'change-case';
import { remember } from '../source/memoise.js';
import { GUESSES, type Guess } from './table.js';

export type GuessName = keyof typeof GUESSES;

const phrasesIn = remember((list: string): readonly string[] =>
  list.split(' ').map((phrase) => ` ${phrase.replace('^', '^ ').replace('$', ' $').replaceAll('-', ' ')} `),
);

/** Whether the whole words of a name, or of a piece of code, suggest a meaning. */
export function suggests(meaning: GuessName, name: string): boolean {
  const { words, unless }: Guess = GUESSES[meaning];
  const spelt = ` ^ ${splitSeparateNumbers(name).join(' ').toLowerCase()} $ `;
  const holdsAny = (list: string): boolean => phrasesIn(list).some((phrase) => spelt.includes(phrase));
  return holdsAny(words) && !(unless && holdsAny(unless));
}
