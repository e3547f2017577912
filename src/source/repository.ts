import path from 'node:path';
import { parse as parseJsonc } from 'jsonc-parser';
import { isFile, readContent, stampOf, type Content } from './disk.js';
import { listFiles } from './listing.js';
import { foldersUpFrom } from './paths.js';

export interface PackageJson {
  readonly name?: unknown;
  readonly [key: string]: unknown;
}

/**
 * The files under one root. Everything that the engine learns from the disk comes through here,
 * so a long-lived process can ask whether any of it has changed.
 */
export class Repository {
  readonly root: string;
  #files: readonly string[] | undefined;
  #folders = new Map<string, string>();
  #fileSet: ReadonlySet<string> | undefined;
  readonly #contents = new Map<string, { content: Content; stamp: string }>();
  readonly #buffers = new Map<string, Content>();
  readonly #json = new WeakMap<Content, unknown>();

  /** `root` is a normalised path. With `isWatched`, the listing can later be checked for new files. */
  constructor(
    root: string,
    private readonly isWatched = false,
  ) {
    this.root = root;
  }

  /** Every file that git would not ignore, sorted. Listed on first use. */
  get files(): readonly string[] {
    if (this.#files) return this.#files;
    this.#folders = new Map([[this.root, stampOf(this.root)]]);
    return (this.#files = listFiles(
      this.root,
      (folder) => this.isWatched && this.#folders.set(folder, stampOf(folder)),
    ));
  }

  has(file: string): boolean {
    return this.#buffers.has(file) || (this.#fileSet ??= new Set(this.files)).has(file);
  }

  /** The same object is returned until the file changes, so it can key a `WeakMap` of derived results. */
  read(file: string): Content {
    const known = this.#buffers.get(file) ?? this.#contents.get(file)?.content;
    if (known) return known;
    const stamp = stampOf(file);
    const content = readContent(file);
    this.#contents.set(file, { content, stamp });
    return content;
  }

  /** Reads without keeping the text, for a scan of every file. */
  peek(file: string): Content {
    return this.#buffers.get(file) ?? this.#contents.get(file)?.content ?? readContent(file);
  }

  /** JSON, with comments and trailing commas allowed. Undefined if the file is absent. */
  readJson(file: string): unknown {
    const content = this.read(file);
    if (!this.#json.has(content)) this.#json.set(content, content.text && parseJsonc(content.text));
    return this.#json.get(content);
  }

  /** The `package.json` files that govern a file, nearest first. */
  *packagesOf(file: string): Generator<{ file: string; json: PackageJson }> {
    for (const folder of foldersUpFrom(path.dirname(file))) {
      const candidate = path.posix.join(folder, 'package.json');
      const json = this.readJson(candidate);
      if (json && typeof json === 'object') yield { file: candidate, json: json as PackageJson };
      if (folder === this.root && isFile(candidate)) return;
    }
  }

  /** Puts an editor's unsaved text, or a fix's result, in place of the file's. Without text, the disk counts again. */
  setBuffer(file: string, text: string | undefined): void {
    if (text === undefined) this.#buffers.delete(file);
    else if (this.#buffers.get(file)?.text !== text) this.#buffers.set(file, { text });
  }

  /** Forgets the files that have changed on the disk since they were read, and returns them. */
  refresh(): string[] {
    const changed = [...this.#contents].filter(([file, { stamp }]) => stampOf(file) !== stamp).map(([file]) => file);
    for (const file of changed) this.#contents.delete(file);
    return changed;
  }

  /** Lists the files again if any folder has changed. Returns whether one was made or removed. */
  relist(): boolean {
    const before = this.#files;
    if (!before || [...this.#folders].every(([folder, stamp]) => stampOf(folder) === stamp)) return false;
    this.#files = this.#fileSet = undefined;
    return this.files.join() !== before.join();
  }
}
