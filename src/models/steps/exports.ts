// How a program gets hold of a catalogued library: by an import, a global or a declared type.
import { CATALOGUE } from '../libraries/catalogue.js';
import type { KindName, Library, Members } from '../libraries/library.js';
import { at } from '../../interpreter/context.js';
import { getProperty } from '../../interpreter/evaluate/properties.js';
import type { Machine } from '../../interpreter/machine.js';
import type { Thing, Value } from '../../interpreter/values.js';
import type { TS } from '../../source/compiler.js';
import { LibraryObject, layersOf, libraryOf } from './objects.js';

function objectWith(machine: Machine, library: Library, members: Members): Thing {
  return new LibraryObject(machine, [{ library, kind: { members } }]).thing;
}

/** What importing a catalogued package gives: its default export, with the named ones as properties. */
export function libraryModule(machine: Machine, specifier: string): Value {
  const library = libraryOf(specifier);
  if (!library) return undefined;
  const { default: main, ...named } = library.exports;
  const layers = main && 'object' in main ? layersOf(library, main.object) : [];
  const members = main && !('object' in main) ? { ...named, '()': main } : named;
  const { thing } = new LibraryObject(machine, [{ library, kind: { members } }, ...layers]);
  // A compiler's helper for `import *` would otherwise copy members, which cannot be listed.
  thing.slots.set('default', thing).set('__esModule', true);
  return thing;
}

export function libraryGlobal(machine: Machine, name: string): Value {
  const library = CATALOGUE.find(({ globals }) => globals && Object.hasOwn(globals, name));
  return library?.globals && getProperty(machine, objectWith(machine, library, library.globals), name);
}

/** The library that writes an export of this name into the project. */
export function generatorOf(name: string): Library | undefined {
  return CATALOGUE.find(({ generates }) => generates?.includes(name));
}

function kindNamed({ kinds, exports }: Library, typeName: string): KindName | undefined {
  if (kinds?.[typeName]) return typeName;
  // A default import goes by whatever name the project gives it.
  const main = typeName === 'default' ? exports.default : undefined;
  return main && 'makes' in main ? main.makes : undefined;
}

/** What a parameter or field holds whose declared type is one of a catalogued package's. */
export function libraryInstance(
  machine: Machine,
  specifier: string,
  typeName: string,
  declaration: TS.Node,
): Thing | undefined {
  const library = libraryOf(specifier) ?? generatorOf(typeName);
  if (!library) return undefined;
  const kind = kindNamed(library, typeName);
  const layers = kind ? layersOf(library, kind) : [];
  const site = { node: declaration, caller: undefined };
  return layers.length > 0
    ? machine.within(
        at(machine.context, site),
        () => Object.assign(new LibraryObject(machine, layers), { isStandIn: true }).thing,
      )
    : undefined;
}

/** The one object in which a library keeps what all its other objects share. */
export function sharedObject(machine: Machine, library: Library): Thing {
  const layers = layersOf(library, 'Module');
  return machine.singleton(
    `shared:${library.name}`,
    () => new LibraryObject(machine, layers.length > 0 ? layers : [{ library, kind: {} }]).thing,
  );
}
