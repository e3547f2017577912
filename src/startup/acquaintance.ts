import { CATALOGUE } from '../models/libraries/catalogue.js';
import { isModelled } from '../models/modules.js';
import type { Acquaintance } from '../source/installed.js';
import { splitSpecifier } from '../source/package-exports.js';
import { mayHoldHandler, namesStop } from './candidates.js';

const SPECIFIERS = new Set(CATALOGUE.flatMap(({ packages }) => packages).filter((name) => !name.startsWith('node:')));

/** A package's scope, or else its name: `@fastify/cors` is of the same family as `fastify`. */
function familyOf(specifier: string): string {
  return specifier.replace(/^@|\/.*/g, '');
}

/** The libraries whose objects take work or are needed by it. A mere plugin of a framework imports none of them. */
const WITH_OBJECTS = new Set(
  CATALOGUE.filter(({ kinds = {} }) => Object.values(kinds).some(({ role }) => role && role !== 'logger')).flatMap(
    ({ packages }) => packages.filter((name) => SPECIFIERS.has(name)),
  ),
);

const FAMILIES = new Set([...SPECIFIERS].map(familyOf));

export const ACQUAINTANCE: Acquaintance = {
  isKnown: (specifier) => FAMILIES.has(familyOf(specifier)) || isModelled(splitSpecifier(specifier)[0]),
  isCatalogued: (specifier) => WITH_OBJECTS.has(specifier),
  mayListen: (text) => mayHoldHandler(text, { registrars: [] }),
  namesStop,
};
