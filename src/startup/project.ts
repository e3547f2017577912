import path from 'node:path';
import type { Settings } from '../settings/settings.js';
import type { TS } from '../source/compiler.js';
import { Importers } from '../source/importers.js';
import { memoise } from '../source/memoise.js';
import { packageAround, parse } from '../source/parse.js';
import { isInside } from '../source/paths.js';
import type { Repository } from '../source/repository.js';
import { Resolver } from '../source/resolver.js';
import { Sources } from '../source/sources.js';
import { versionOf } from '../source/versions.js';
import { findCallers } from './callers.js';
import { InstalledPackages } from '../source/installed.js';
import { ACQUAINTANCE } from './acquaintance.js';
import { findImports, findRegistrations } from './registrations.js';
import { scanOf, type Scan } from './scan.js';

/** The fields of a package.json that say how its package is used. */
interface Manifest {
  readonly main?: unknown;
  readonly exports?: unknown;
  readonly bin?: unknown;
  readonly scripts?: Readonly<Record<string, unknown>>;
}

/** What is known of a repository's files before any of them is rehearsed. */
export class Project {
  readonly installed: InstalledPackages;
  readonly resolver: Resolver;
  readonly sources: Sources;
  readonly importers: Importers;
  readonly #candidates = new Map<string | undefined, readonly string[]>();
  readonly #callers = new Map<TS.Node, Map<string, readonly TS.Node[]>>();
  readonly #versions = new Map<string, string | undefined>();
  readonly #scans = new Map<Settings, Map<string, Scan>>();
  readonly #registrations = memoise((settings: Settings) =>
    memoise((source: TS.SourceFile) => [...findRegistrations(source, settings), ...this.#listeningImportsIn(source)]),
  );

  constructor(
    readonly repository: Repository,
    paths: readonly string[],
  ) {
    this.installed = new InstalledPackages(repository, ACQUAINTANCE);
    this.resolver = new Resolver(repository, this.installed);
    this.sources = new Sources(repository, this.resolver, paths);
    this.importers = new Importers(repository, this.resolver, this.sources, this.installed);
  }

  /** Takes note of files that are known to be started, which count whatever they are called. */
  addEntries(files: readonly string[]): void {
    if (!this.sources.addEntries(files)) return;
    for (const cache of [this.importers, this.#candidates, this.#callers]) cache.clear();
  }

  /** The folder of the package that a file belongs to. */
  packageOf(file: string): string {
    const { root } = this.repository;
    const [nearest] = this.repository.packagesOf(file);
    return nearest && isInside(root, nearest.file) ? path.posix.dirname(nearest.file) : root;
  }

  manifestIn(folder: string): Manifest {
    return this.repository.readJson(`${folder}/package.json`) ?? {};
  }

  isImportable(folder: string): boolean {
    const { exports, main } = this.manifestIn(folder);
    return Boolean(exports ?? main);
  }

  /** Whether a package is there to be imported, and not to be started. */
  isLibrary(folder: string): boolean {
    const { bin, scripts } = this.manifestIn(folder);
    return this.isImportable(folder) && !bin && !Object.keys(scripts ?? {}).some((name) => name.startsWith('start'));
  }

  versionOf(packageName: string, from: string, isExact = false): string | undefined {
    const key = `${packageName}\0${from}\0${isExact}`;
    if (!this.#versions.has(key)) this.#versions.set(key, versionOf(this.repository, packageName, from, isExact));
    return this.#versions.get(key);
  }

  /** Reads a file once, for the text test and for its imports. `fromDisk` spares the reading. */
  scan(file: string, settings: Settings, fromDisk?: Scan): Scan {
    const scans = this.#scans.get(settings) ?? new Map<string, Scan>();
    this.#scans.set(settings, scans);
    let scan = scans.get(file);
    if (!scan) {
      scan = fromDisk && this.repository.isAsOnDisk(file) ? fromDisk : scanOf(this.repository.peek(file), settings);
      const listens = (specifier: string): boolean => this.listeningBehind(specifier, file).length > 0;
      if (!scan.mayHoldHandler && this.installed.existFor(file) && scan.specifiers.split('\n').some(listens))
        scan = { ...scan, mayHoldHandler: true };
      scans.set(file, scan);
      this.sources.learn(file, scan.specifiers);
    }
    return scan;
  }

  /** The scripts of installed packages that an import loads, and that may listen for a signal. */
  listeningBehind(specifier: string, from: string): readonly string[] {
    const { listening = [], files = [] } = this.installed.readingOf(specifier, from) ?? {};
    // A workspace's package is linked there too, and is own code.
    return listening.length > 0 && this.resolver.resolve(specifier, from) === files[0] ? listening : [];
  }

  /** The import of a package that listens stands for the registration, which is not in the project's code. */
  #listeningImportsIn(source: TS.SourceFile): TS.Node[] {
    const { fileName } = source;
    if (packageAround(source) || !this.installed.existFor(fileName)) return [];
    return findImports(source).filter(({ text }) => this.listeningBehind(text, fileName).length > 0);
  }

  isScanned(file: string, settings: Settings): boolean {
    return this.#scans.get(settings)?.has(file) ?? false;
  }

  /** Whether a file may hold a handler. A bundle counts only if something starts or imports it. */
  isCandidate(file: string, settings: Settings): boolean {
    const { mayHoldHandler, isMinified } = this.scan(file, settings);
    if (!isMinified) return mayHoldHandler;
    return this.sources.isEntry(file) || this.importers.of(file, this.repository.root).length > 0;
  }

  /** Takes note of a file's new text. Returns whether the change may matter to programs that never read that file. */
  update(file: string): boolean {
    this.#callers.clear();
    let matters = this.sources.update(file);
    if (matters) this.importers.clear();
    for (const [settings, scans] of this.#scans) {
      const before = scans.get(file);
      scans.delete(file);
      matters ||= before !== undefined && before.mayHoldHandler !== this.scan(file, settings).mayHoldHandler;
    }
    if (matters) this.#candidates.clear();
    return matters;
  }

  /** With `entry`, only the files that it loads are searched, so that other programs cannot crowd its callers out. */
  callersOf(registration: TS.Node, folder: string, entry?: string): readonly TS.Node[] {
    const known = this.#callers.get(registration) ?? new Map<string, readonly TS.Node[]>();
    this.#callers.set(registration, known);
    const key = `${folder}\0${entry}`;
    if (!known.has(key)) known.set(key, findCallers(this, registration, folder, entry));
    return known.get(key) ?? [];
  }

  registrationsIn(file: string, settings: Settings): readonly TS.Node[] {
    const { source } = parse(this.repository, file);
    return source ? this.#registrations(settings)(source) : [];
  }

  #filesIn(folder: string | undefined): readonly string[] {
    return this.sources.in(folder ?? this.repository.root);
  }

  /** The files that may hold a handler, in one package or in all. */
  candidatesIn(folder: string | undefined, settings: Settings): readonly string[] {
    let found = this.#candidates.get(folder);
    if (!found) {
      found = this.#filesIn(folder).filter(
        (file) => this.isCandidate(file, settings) && (!folder || this.packageOf(file) === folder),
      );
      this.#candidates.set(folder, found);
    }
    return found;
  }

  /** The files in a folder that may accept clients who stay connected. */
  streamersIn(folder: string, settings: Settings): readonly string[] {
    return this.#filesIn(folder).filter((file) => this.scan(file, settings).mayAcceptStreams);
  }
}
