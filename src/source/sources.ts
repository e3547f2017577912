import path from 'node:path';
import { isFile, isFolder } from './disk.js';
import { isOwnCode, isSource, isTooling, NEVER_LISTED } from './file-kinds.js';
import { installedNameOf } from './installed.js';
import { once, remember } from './memoise.js';
import { isInside } from './paths.js';
import type { Repository } from './repository.js';
import type { Resolver } from './resolver.js';
import { specifierLinesOf, tailOf } from './specifiers.js';

/**
 * The scripts that make up a repository's programs. A name or an ignore file sets a script aside only until
 * something is seen to start it or import it.
 */
export class Sources {
  readonly #specifiers = new Map<string, string>();
  readonly #entries = new Set<string>();
  readonly #inFolder = new Map<string, readonly string[]>();

  constructor(
    private readonly repository: Repository,
    private readonly resolver: Resolver,
    private readonly paths: readonly string[],
  ) {}

  in(folder: string): readonly string[] {
    let files = this.#inFolder.get(folder);
    if (!files) {
      const loaded = [...this.#loadedFrom(folder)].filter((file) => isInside(folder, file));
      this.#inFolder.set(folder, (files = [...this.repository.ownSourcesIn(folder), ...loaded.sort()]));
    }
    return files;
  }

  isEntry(file: string): boolean {
    return this.#entries.has(file);
  }

  hasEntryOutside(folder: string): boolean {
    return [...this.#entries].some((entry) => !isInside(folder, entry));
  }

  /** Takes note of files that are known to be started. Returns whether any is new. */
  addEntries(files: readonly string[]): boolean {
    const known = this.#entries.size;
    for (const file of files) {
      this.#entries.add(file);
      const name = installedNameOf(this.repository.root, file);
      if (name) this.repository.startedPackages.add(name);
    }
    if (this.#entries.size > known) this.#inFolder.clear();
    return this.#entries.size > known;
  }

  specifiersOf(file: string): string[] {
    return this.#linesOf(file).split('\n');
  }

  /** Takes the imports of a text that has been read anyway. */
  learn(file: string, specifierLines: string): void {
    if (!this.#specifiers.has(file)) this.#specifiers.set(file, specifierLines);
  }

  /** Takes note of a file's new text. Returns whether its imports are other than they were. */
  update(file: string): boolean {
    const before = this.#specifiers.get(file);
    this.#specifiers.delete(file);
    if (before === undefined || before === this.#linesOf(file)) return false;
    this.#inFolder.clear();
    return true;
  }

  #linesOf(file: string): string {
    if (!this.#specifiers.has(file)) this.learn(file, specifierLinesOf(this.repository.peek(file).text ?? ''));
    return this.#specifiers.get(file) ?? '';
  }

  /** The scripts that were set aside, and that the programs in a folder start at or import. */
  #loadedFrom(folder: string): Set<string> {
    const { repository, resolver } = this;
    const loaded = new Set([...this.#entries].filter((file) => isInside(folder, file) && !repository.isOwn(file)));
    function follow(specifier: string, from: string): void {
      const file = resolver.resolve(specifier, from);
      if (file && isSource(file) && !repository.isOwn(file) && !installedNameOf(repository.root, file))
        loaded.add(file);
    }
    for (const file of repository.ownSourcesIn(folder))
      for (const specifier of this.specifiersOf(file))
        if (this.#mayLeadAside(specifier) && !this.#isTooling(file)) follow(specifier, file);
    for (const file of loaded) for (const specifier of this.specifiersOf(file)) if (specifier) follow(specifier, file);
    return loaded;
  }

  #isTooling(file: string): boolean {
    const [owner] = this.repository.packagesOf(file);
    const home = owner ? path.posix.dirname(owner.file) : this.repository.root;
    // The folders that lead to what the user pointed at say nothing.
    const folders = [home, ...this.paths.filter((given) => isInside(given, file))];
    return !this.#entries.has(file) && folders.every((folder) => isTooling(path.posix.relative(folder, file)));
  }

  readonly #ignoredNames = once(() => new Set([...this.repository.ignored.map(tailOf), ...NEVER_LISTED]));

  /** The starts of the aliases that stand for something that was set aside. */
  readonly #prefixes = once(() => {
    const { root, aliases } = this.repository;
    const leadingAside = aliases.filter(({ target }) => {
      const fixed = target.replace(/\*.*/, '');
      return (
        this.#hasAsideName(fixed.slice(root.length)) && (isFile(fixed) || isFolder(fixed.replace(/[^/]*\.\w+$/, '')))
      );
    });
    return [...new Set(leadingAside.map(({ name }) => name.replace(/\*.*/, '')))];
  });

  #hasAsideName(name: string): boolean {
    const parts = name.split('/').map(tailOf);
    const joined = parts.join('/');
    return (
      parts.some((part) => this.#ignoredNames().has(part)) || !isOwnCode(`${joined}/`) || !isOwnCode(`${joined}.js`)
    );
  }

  /** Resolving every import would double the time of an audit, and few have a name that could lead to such a script. */
  readonly #mayLeadAside = remember(
    (specifier: string): boolean =>
      specifier !== '' &&
      (this.#hasAsideName(specifier) || this.#prefixes().some((prefix) => specifier.startsWith(prefix))),
  );
}
