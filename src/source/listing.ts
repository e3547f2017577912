import fs, { type Dirent } from 'node:fs';
import { fdir, type FSLike } from 'fdir';
import ignore, { type Ignore } from 'ignore';
import { committedDespiteIgnores } from './committed.js';
import { isCurrent, isFile, readContent, stampOf, type Stamp } from './disk.js';
import { NEVER_LISTED } from './file-kinds.js';
import type { Gap } from './place.js';

interface IgnoreFile {
  readonly folder: string;
  readonly patterns: Ignore;
}

function namesIn(entries: readonly Dirent[]): string {
  return entries.map((entry) => (entry.isDirectory() ? `${entry.name}/` : entry.name)).join('\0');
}

function parentOf(entry: string): string {
  return entry.slice(0, entry.lastIndexOf('/'));
}

/** Every file below a folder that git tracks or would not ignore. Links to folders are not followed. */
export class Listing {
  /** Sorted. */
  readonly files: readonly string[];
  /** The files and outermost folders that the ignore files match. A folder ends in a slash. */
  readonly ignored: string[] = [];
  /** The folders that could not be read. */
  readonly gaps: Gap[] = [];
  /** For each folder, the ignore files that govern it, nearest first. */
  readonly #ignoreFiles = new Map<string, readonly IgnoreFile[]>();
  /** The folders, with what they held, and the ignore files. */
  readonly #watched = new Map<string, { stamp: Stamp; readonly names?: string }>();

  constructor(
    root: string,
    private readonly isWatched: boolean,
  ) {
    const readdirSync = (folder: string): Dirent[] => this.#enter(folder.replace(/\/$/, ''));
    const listed = new fdir({ pathSeparator: '/', fs: { ...fs, readdirSync } as unknown as FSLike })
      .withFullPaths()
      .exclude((name, folder) => NEVER_LISTED.has(name) || this.#isIgnored(folder.slice(0, -1), '/'))
      .filter((file) => !this.#isIgnored(file, ''))
      .crawl(root)
      .sync();
    const isListable = (file: string): boolean =>
      !file
        .slice(root.length)
        .split('/')
        .some((name) => NEVER_LISTED.has(name)) && isFile(file);
    const committed = this.ignored.length > 0 ? committedDespiteIgnores(root).filter(isListable) : [];
    this.files = (committed.length > 0 ? [...new Set([...listed, ...committed])] : listed).sort();
  }

  /** Whether listing again might give other files. */
  isStale(): boolean {
    for (const [entry, known] of this.#watched) {
      if (isCurrent(entry, known.stamp)) continue;
      // An editor saves by renaming a new file over the old one, which touches the folder and leaves its names alone.
      known.stamp = stampOf(entry);
      if (known.names !== namesIn(this.#entriesOf(entry))) return true;
    }
    return false;
  }

  #entriesOf(folder: string): Dirent[] {
    try {
      return fs.readdirSync(folder, { withFileTypes: true });
    } catch (error) {
      const reason = `The folder was not checked: it could not be read (${(error as NodeJS.ErrnoException).code}).`;
      this.gaps.push({ file: folder.replace(/\/$/, ''), line: 1, unchecked: true, reason });
      return [];
    }
  }

  #enter(folder: string): Dirent[] {
    const stamp = this.isWatched ? stampOf(`${folder}/`) : undefined;
    const entries = this.#entriesOf(`${folder}/`);
    if (this.isWatched) this.#watched.set(`${folder}/`, { stamp, names: namesIn(entries) });
    let governing = this.#ignoreFiles.get(parentOf(folder)) ?? [];
    if (entries.some(({ name }) => name === '.gitignore')) {
      const file = `${folder}/.gitignore`;
      if (this.isWatched) this.#watched.set(file, { stamp: stampOf(file) });
      governing = [{ folder, patterns: ignore().add(readContent(file).text ?? '') }, ...governing];
    }
    this.#ignoreFiles.set(folder, governing);
    return entries;
  }

  #isIgnored(entry: string, suffix: '' | '/'): boolean {
    // As in git, the nearest file that has an opinion decides.
    for (const { folder, patterns } of this.#ignoreFiles.get(parentOf(entry)) ?? []) {
      const { ignored, unignored } = patterns.test(entry.slice(folder.length + 1) + suffix);
      if (ignored) this.ignored.push(entry + suffix);
      if (ignored || unignored) return ignored;
    }
    return false;
  }
}
