import path from 'node:path';
import { aliasesOf, type Alias } from './aliases.js';
import { contentOf, isCurrent, isFile, readContent, stampOf, type Content, type Stamp } from './disk.js';
import { isOwnCode, isSource } from './file-kinds.js';
import { parseJsonc } from './json.js';
import { Listing } from './listing.js';
import { remember } from './memoise.js';
import { filesInside, foldersUpFrom } from './paths.js';
import type { Gap } from './place.js';

export interface PackageJson {
  readonly name?: unknown;
  readonly [key: string]: unknown;
}

export interface Package {
  readonly file: string;
  readonly json: PackageJson;
}

/** The part of a repository that an audit is asked about. */
export interface Focus {
  readonly files: ReadonlySet<string>;
  /** Whether a file is within the given paths, and not ignored. */
  readonly covers: (file: string) => boolean;
  /** Whether the settings or flags say that a file is not to be checked. */
  readonly ignores: (file: string) => boolean;
}

/** A file as it is, with an edit, and with a reload laid over that. */
const RECENT_BUFFERS = 3;

/**
 * The files under one root. Everything that the engine learns from the disk comes through here,
 * so a long-lived process can ask whether any of it has changed.
 */
export class Repository {
  readonly root: string;
  /** The programs that start in its files are checked whole, wherever their handlers are. */
  focus: Focus | undefined;
  /** The names of the packages under a `node_modules` in which a program starts. They are the project's own code. */
  readonly startedPackages = new Set<string>();
  #listing: Listing | undefined;
  #aliases: readonly Alias[] | undefined;
  #fileSet: ReadonlySet<string> | undefined;
  #ownSources: readonly string[] | undefined;
  readonly #contents = new Map<string, Content>();
  readonly #stamps = new Map<string, Stamp>();
  readonly #buffers = new Map<string, Content>();
  /** A text that comes back is the same object as before, so all that was worked out from it still holds. */
  readonly #recentBuffers = new Map<string, readonly Content[]>();
  readonly #packages = new Map<string, readonly Package[]>();
  readonly #json = new WeakMap<Content, unknown>();
  readonly #isOwnCode = remember((file: string) => isOwnCode(file.slice(this.root.length + 1)));

  /** `root` is a normalised path. With `isWatched`, it can later be checked for changes. */
  constructor(
    root: string,
    private readonly isWatched = false,
  ) {
    this.root = root;
  }

  get #listed(): Listing {
    return (this.#listing ??= new Listing(this.root, this.isWatched));
  }

  /** Every file that git tracks or would not ignore, sorted. Listed on first use. */
  get files(): readonly string[] {
    return this.#listed.files;
  }

  /** The files and outermost folders that git would ignore. A folder ends in a slash. */
  get ignored(): readonly string[] {
    return this.#listed.ignored;
  }

  /** Every `package.json`, and last those of ignored folders, which other packages may still import. */
  get manifests(): string[] {
    const unlisted = this.ignored.flatMap((entry) => (entry.endsWith('/') ? `${entry}package.json` : []));
    return [...this.files.filter((file) => file.endsWith('/package.json')), ...unlisted.filter(isFile)];
  }

  get aliases(): readonly Alias[] {
    return (this.#aliases ??= aliasesOf(this));
  }

  /** The folders that the listing could not enter. */
  get gaps(): readonly Gap[] {
    return this.#listing?.gaps ?? [];
  }

  /** The project's own scripts in a folder: not built, vendored or tests. */
  ownSourcesIn(folder: string): readonly string[] {
    this.#ownSources ??= this.files.filter((file) => isSource(file) && this.#isOwnCode(file));
    return filesInside(folder, this.#ownSources);
  }

  /** Whether a file is listed, and not named as built, vendored or a test. */
  isOwn(file: string): boolean {
    return this.has(file) && this.#isOwnCode(file);
  }

  has(file: string): boolean {
    return this.#buffers.has(file) || (this.#fileSet ??= new Set(this.files)).has(file);
  }

  /** Whether what another thread reads from the disk may stand for a file. */
  isAsOnDisk(file: string): boolean {
    return !this.isWatched && !this.#buffers.has(file);
  }

  /** The same object is returned until the file changes, so it can key a `WeakMap` of derived results. */
  read(file: string): Content {
    let content = this.#buffers.get(file) ?? this.#contents.get(file);
    if (!content) this.#contents.set(file, (content = this.#load(file)));
    return content;
  }

  /** Reads without keeping the text, for a scan of every file. */
  peek(file: string): Content {
    return this.#buffers.get(file) ?? this.#contents.get(file) ?? this.#load(file);
  }

  #load(file: string): Content {
    // The first stamp stays until a refresh, so that a change between two readings is still reported.
    if (this.isWatched && !this.#stamps.has(file)) this.#stamps.set(file, stampOf(file));
    return readContent(file);
  }

  /** JSON, with comments and trailing commas allowed. Undefined if the file is absent. */
  readJson(file: string): unknown {
    const content = this.read(file);
    if (!this.#json.has(content)) this.#json.set(content, content.text && parseJsonc(content.text).value);
    return this.#json.get(content);
  }

  /** The `package.json` files that govern a file, nearest first. */
  packagesOf(file: string): readonly Package[] {
    return this.#packagesIn(path.posix.dirname(file));
  }

  #packagesIn(folder: string): readonly Package[] {
    let packages = this.#packages.get(folder);
    if (packages) return packages;
    const file = path.posix.join(folder, 'package.json');
    const json = this.readJson(file);
    const [, parent] = foldersUpFrom(folder);
    const above = !parent || (folder === this.root && isFile(file)) ? [] : this.#packagesIn(parent);
    packages = json && typeof json === 'object' ? [{ file, json: json as PackageJson }, ...above] : above;
    this.#packages.set(folder, packages);
    return packages;
  }

  /** Puts an editor's unsaved text, or a fix's result, in place of the file's. Without text, the disk counts again. */
  setBuffer(file: string, text: string | undefined): void {
    if (text === undefined) return void this.#buffers.delete(file);
    const recent = this.#recentBuffers.get(file) ?? [];
    const content = recent.find((one) => one.text === text) ?? contentOf(text);
    this.#recentBuffers.set(file, [...new Set([content, ...recent])].slice(0, RECENT_BUFFERS));
    this.#buffers.set(file, content);
  }

  /** Forgets the files that have changed on the disk since they were read, and returns them. */
  refresh(): string[] {
    const changed: string[] = [];
    for (const [file, stamp] of this.#stamps) {
      if (isCurrent(file, stamp)) continue;
      changed.push(file);
      this.#stamps.delete(file);
      this.#contents.delete(file);
    }
    if (changed.some((file) => file.endsWith('.json'))) this.#aliases = undefined;
    if (changed.some((file) => file.endsWith('/package.json'))) this.#packages.clear();
    return changed;
  }

  /** Lists the files again if any folder has changed. Returns whether one was made or removed. */
  relist(): boolean {
    const before = this.#listing;
    if (!before?.isStale()) return false;
    this.#listing = this.#fileSet = this.#ownSources = this.#aliases = undefined;
    return this.files.join() !== before.files.join() || this.ignored.join() !== before.ignored.join();
  }
}
