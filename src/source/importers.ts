import path from 'node:path';
import { installedNameOf, type InstalledPackages } from './installed.js';
import { once } from './memoise.js';
import type { Repository } from './repository.js';
import type { Resolver } from './resolver.js';
import type { Sources } from './sources.js';
import { tailOf } from './specifiers.js';

type Index = Map<string, { readonly file: string; readonly specifier: string }[]>;

/** Who imports a file, found by text so that nothing has to be parsed. */
export class Importers {
  readonly #repository: Repository;
  readonly #resolver: Resolver;
  readonly #indexes = new Map<string, Index>();
  readonly #direct = new Map<string, readonly string[]>();
  readonly #ancestors = new Map<string, ReadonlyMap<string, number>>();
  readonly #sources: Sources;
  /** An alias need not be named after the file that it stands for. */
  readonly #aliasTails = once(() =>
    this.#repository.aliases
      .map(({ name, target }) => [tailOf(name), tailOf(target)] as const)
      .filter(([name, target]) => name !== target && target !== 'index'),
  );

  constructor(
    repository: Repository,
    resolver: Resolver,
    sources: Sources,
    private readonly installed: InstalledPackages,
  ) {
    this.#sources = sources;
    this.#repository = repository;
    this.#resolver = resolver;
  }

  /** The files in `folder` that import `file` directly. */
  of(file: string, folder: string): readonly string[] {
    const key = `${folder}\0${file}`;
    if (!this.#direct.has(key)) this.#direct.set(key, this.#search(file, folder));
    return this.#direct.get(key) ?? [];
  }

  /** The scripts of an installed package count as importing each other, and so does whatever imports a part of it. */
  #searchInstalled(file: string, folder: string): string[] {
    const { installed } = this;
    // Only a package of the same scope leads to the scripts of another.
    const [family = ''] = installedNameOf(this.#repository.root, file)?.split('/') ?? [];
    const loads = (from: string): boolean =>
      this.#sources.specifiersOf(from).some((specifier) => {
        if (!specifier.startsWith(family)) return false;
        const { files = [], listening = [] } = installed.readingOf(specifier, from) ?? {};
        return files.includes(file) || listening.includes(file);
      });
    return [...this.#sources.in(folder).filter(loads), ...installed.beside(file).filter((other) => other !== file)];
  }

  #search(file: string, folder: string): string[] {
    if (installedNameOf(this.#repository.root, file)) return this.#searchInstalled(file, folder);
    const index = this.#indexOf(folder);
    const tails = new Set([tailOf(file)]);
    // A folder's or a package's name leads only to an entry point.
    const isEntryPoint = /^(index|main|mod|lib)$/.test(tailOf(file));
    const parent = path.posix.dirname(file);
    if (isEntryPoint) tails.add(tailOf(parent));
    // An alias for `libs/mail/src` is named after `mail`.
    if (isEntryPoint && tailOf(parent) === 'src') tails.add(tailOf(path.posix.dirname(parent)));
    const [owner] = this.#repository.packagesOf(file);
    if (
      typeof owner?.json.name === 'string' &&
      (isEntryPoint || JSON.stringify([owner.json.main, owner.json.exports]).includes(tailOf(file)))
    )
      tails.add(tailOf(owner.json.name));
    for (const [name, target] of this.#aliasTails()) if (tails.has(target)) tails.add(name);
    const uses = [...tails].flatMap((tail) => index.get(tail) ?? []);
    const importers = uses.filter(
      (use) => use.file !== file && this.#resolver.resolve(use.specifier, use.file) === file,
    );
    return [...new Set(importers.map((use) => use.file))];
  }

  /** Every file in `folder` that imports `file`, however indirectly, with the length of its shortest chain. */
  ancestorsOf(file: string, folder: string): ReadonlyMap<string, number> {
    const key = `${folder}\0${file}`;
    const known = this.#ancestors.get(key);
    if (known) return known;
    const distances = new Map([[file, 0]]);
    this.#ancestors.set(key, distances);
    for (const [current, distance] of distances)
      for (const importer of this.of(current, folder))
        if (!distances.has(importer)) distances.set(importer, distance + 1);
    return distances;
  }

  /** Drops all that was found, when the sources or their imports have changed. */
  clear(): void {
    for (const cache of [this.#indexes, this.#direct, this.#ancestors]) cache.clear();
  }

  #indexOf(folder: string): Index {
    let index = this.#indexes.get(folder);
    if (index) return index;
    index = new Map();
    for (const file of this.#sources.in(folder)) {
      for (const specifier of this.#sources.specifiersOf(file)) {
        const tail = tailOf(specifier);
        const uses = index.get(tail);
        if (uses) uses.push({ file, specifier });
        else index.set(tail, [{ file, specifier }]);
      }
    }
    this.#indexes.set(folder, index);
    return index;
  }
}
