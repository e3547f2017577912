import path from 'node:path';

/** The one spelling of a path inside the engine: absolute, with forward slashes, as the compiler has it. */
export function normalise(file: string): string {
  return path.resolve(file).replaceAll(path.sep, '/');
}

export function isInside(folder: string, file: string): boolean {
  return file === folder || file.startsWith(folder.endsWith('/') ? folder : `${folder}/`);
}

/** The folder itself, then each parent up to the top of the file system. */
export function* foldersUpFrom(folder: string): Generator<string> {
  for (let current = folder, previous = ''; current !== previous; current = path.dirname(current)) {
    yield current;
    previous = current;
  }
}
