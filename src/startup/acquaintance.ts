import { CATALOGUE } from '../models/libraries/catalogue.js';
import { isModelled } from '../models/modules.js';
import type { Acquaintance } from '../source/installed.js';
import { splitSpecifier } from '../source/package-exports.js';
import { mayHoldHandler } from './candidates.js';

const SPECIFIERS = new Set(CATALOGUE.flatMap(({ packages }) => packages).filter((name) => !name.startsWith('node:')));

/** A package's scope, or else its name. */
function familyOf(specifier: string): string {
  return specifier.split('/')[0] ?? '';
}

const FAMILIES = new Set([...SPECIFIERS].map(familyOf));

export const ACQUAINTANCE: Acquaintance = {
  isKnown: (specifier) => FAMILIES.has(familyOf(specifier)) || isModelled(splitSpecifier(specifier)[0]),
  isCatalogued: (specifier) => SPECIFIERS.has(specifier),
  mayListen: (text) => mayHoldHandler(text, { registrars: [] }),
};
