import { readFileSync, statSync, type Stats } from 'node:fs';
import { MAX_FILE_BYTES } from './limits.js';
import { decode } from './text.js';

/** A file's text, or why there is none. */
export type Content =
  { readonly text: string; readonly problem?: never } | { readonly text?: never; readonly problem: string };

function stat(file: string): Stats | undefined {
  try {
    return statSync(file, { throwIfNoEntry: false });
  } catch {
    // A link loop or a closed folder: there is no file to be had at this path.
    return undefined;
  }
}

export function isFile(file: string): boolean {
  return stat(file)?.isFile() ?? false;
}

export function isFolder(folder: string): boolean {
  return stat(folder)?.isDirectory() ?? false;
}

/** Changes whenever a file is saved, made or removed. Undefined where there is none. */
export type Stamp = Pick<Stats, 'mtimeMs' | 'ctimeMs' | 'size'> | undefined;

export function stampOf(file: string): Stamp {
  const stats = stat(file);
  return stats && { mtimeMs: stats.mtimeMs, ctimeMs: stats.ctimeMs, size: stats.size };
}

export function isCurrent(file: string, stamp: Stamp): boolean {
  const now = stat(file);
  return now?.mtimeMs === stamp?.mtimeMs && now?.ctimeMs === stamp?.ctimeMs && now?.size === stamp?.size;
}

function tooLarge(): Content {
  return { problem: `it is larger than the limit of ${MAX_FILE_BYTES / 2 ** 20} MiB` };
}

function unreadable(code: string | undefined): Content {
  return { problem: `it could not be read (${code})` };
}

/** Text that is not on the disk has the same limit as text that is. */
export function contentOf(text: string): Content {
  return Buffer.byteLength(text) > MAX_FILE_BYTES ? tooLarge() : { text };
}

export function readContent(file: string, maxBytes = MAX_FILE_BYTES): Content {
  try {
    // Most folders lack the files that are looked for in them, and an error is slow to make.
    const stats = statSync(file, { throwIfNoEntry: false });
    if (!stats) return unreadable('ENOENT');
    if (!stats.isFile()) return { problem: 'it is not a regular file' };
    if (stats.size > maxBytes) return tooLarge();
    return { text: decode(readFileSync(file)) };
  } catch (error) {
    return unreadable((error as NodeJS.ErrnoException).code);
  }
}
