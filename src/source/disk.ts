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

/** Changes whenever the file is saved, made or removed. */
export function stampOf(file: string): string {
  const stats = stat(file);
  return stats ? `${stats.mtimeMs}:${stats.ctimeMs}:${stats.size}` : 'absent';
}

export function readContent(file: string): Content {
  try {
    const stats = statSync(file);
    if (!stats.isFile()) return { problem: 'it is not a regular file' };
    if (stats.size > MAX_FILE_BYTES)
      return { problem: `it is larger than the limit of ${MAX_FILE_BYTES / 2 ** 20} MiB` };
    return { text: decode(readFileSync(file)) };
  } catch (error) {
    return { problem: `it could not be read (${(error as NodeJS.ErrnoException).code})` };
  }
}
