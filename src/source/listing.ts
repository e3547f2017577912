import { readFileSync } from 'node:fs';
import path from 'node:path';
import { fdir } from 'fdir';
import ignore, { type Ignore } from 'ignore';
import { NEVER_LISTED } from './file-kinds.js';
import { isFile } from './disk.js';
import { foldersUpFrom, isInside, normalise } from './paths.js';
import { decode } from './text.js';

interface IgnoreFile {
  readonly folder: string;
  readonly patterns: Ignore;
}

/** Every file below `root` that git would not ignore, sorted. Links to folders are not followed. */
export function listFiles(root: string, onFolder: (folder: string) => unknown): string[] {
  const byFolder = new Map<string, IgnoreFile[]>();

  function ignoreFilesOf(folder: string): IgnoreFile[] {
    let found = byFolder.get(folder);
    if (found) return found;
    const [, parent] = foldersUpFrom(folder);
    found = parent && isInside(root, parent) ? ignoreFilesOf(parent) : [];
    const file = `${folder}/.gitignore`;
    if (isFile(file)) found = [{ folder, patterns: ignore().add(decode(readFileSync(file))) }, ...found];
    byFolder.set(folder, found);
    return found;
  }

  function isIgnored(entry: string, suffix: '' | '/'): boolean {
    // As in git, the nearest file that has an opinion decides.
    for (const { folder, patterns } of ignoreFilesOf(path.dirname(entry))) {
      const { ignored, unignored } = patterns.test(entry.slice(folder.length + 1) + suffix);
      if (ignored || unignored) return ignored;
    }
    return false;
  }

  return new fdir({ pathSeparator: '/' })
    .withFullPaths()
    .exclude((name, folder) => {
      const isSkipped = NEVER_LISTED.has(name) || isIgnored(normalise(folder), '/');
      if (!isSkipped) onFolder(folder);
      return isSkipped;
    })
    .filter((file) => !isIgnored(file, ''))
    .crawl(root)
    .sync()
    .sort();
}
