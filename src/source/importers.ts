import path from 'node:path';
import type { Repository } from './repository.js';
import type { Resolver } from './resolver.js';

const SPECIFIER = /\b(?:from|import|require)\s*(?:\(\s*)?['"`]([^'"`\n]{1,300})['"`]/g;

export function specifiersIn(text: string): string[] {
  return Array.from(text.matchAll(SPECIFIER), (match) => match[1] as string);
}

/** A match keeps the whole text that it was cut from alive; joined into one string, the matches let it go. */
export function specifierLinesOf(text: string): string {
  return specifiersIn(text).join('\n');
}

/** The last part of a path or specifier, which is all that the two are sure to share. */
function tailOf(name: string): string {
  const tail = path.posix.basename(name).replace(/\.[cm]?[jt]sx?$/, '');
  return tail === '.' || tail === '..' ? 'index' : tail.replace(/^[#@~]/, '');
}

type Index = Map<string, { readonly file: string; readonly specifier: string }[]>;

/** Who imports a file, found by text so that nothing has to be parsed. */
export class Importers {
  readonly #repository: Repository;
  readonly #resolver: Resolver;
  readonly #indexes = new Map<string, Index>();
  readonly #direct = new Map<string, readonly string[]>();
  readonly #ancestors = new Map<string, ReadonlyMap<string, number>>();
  readonly #specifiers = new Map<string, string>();

  constructor(repository: Repository, resolver: Resolver) {
    this.#repository = repository;
    this.#resolver = resolver;
  }

  /** The files in `folder` that import `file` directly. */
  of(file: string, folder: string): readonly string[] {
    const key = `${folder}\0${file}`;
    if (!this.#direct.has(key)) this.#direct.set(key, this.#search(file, folder));
    return this.#direct.get(key) ?? [];
  }

  #search(file: string, folder: string): string[] {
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

  /** Takes note of a file's new text. Returns whether its imports are other than they were. */
  update(file: string): boolean {
    const before = this.#specifiers.get(file);
    if (before === undefined) return false;
    this.#specifiers.delete(file);
    if (before === this.#specifiersOf(file)) return false;
    for (const cache of [this.#indexes, this.#direct, this.#ancestors]) cache.clear();
    return true;
  }

  /** Takes the imports of a text that has been read anyway. */
  learn(file: string, specifierLines: string): void {
    if (!this.#specifiers.has(file)) this.#specifiers.set(file, specifierLines);
  }

  #specifiersOf(file: string): string {
    if (!this.#specifiers.has(file)) this.learn(file, specifierLinesOf(this.#repository.peek(file).text ?? ''));
    return this.#specifiers.get(file) ?? '';
  }

  #indexOf(folder: string): Index {
    let index = this.#indexes.get(folder);
    if (index) return index;
    index = new Map();
    for (const file of this.#repository.ownSourcesIn(folder)) {
      for (const specifier of this.#specifiersOf(file).split('\n')) {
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
