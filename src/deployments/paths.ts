import path from 'node:path';

/** Resolves a path that a file gives relative to its own folder. */
export function beside(file: string, ...relative: readonly string[]): string {
  return resolve(path.posix.dirname(file), ...relative);
}

/** Like `path.resolve` on POSIX, but a Windows drive counts as a root and the working directory plays no part. */
export function resolve(folder: string, ...relative: readonly string[]): string {
  const joined = relative.reduce((base, next) => (/^(\/|\w:\/)/.test(next) ? next : `${base}/${next}`), folder);
  return path.posix.normalize(joined).replace(/(?<=.)\/$/, '');
}

/** The path of a file from a folder that holds it. It runs in loops where `path.relative` is too slow. */
export function below(folder: string, file: string): string {
  return file.slice(folder.endsWith('/') ? folder.length : folder.length + 1);
}
