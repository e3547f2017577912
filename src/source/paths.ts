import path from 'node:path';

/** The one spelling of a path inside the engine: absolute, with forward slashes, as the compiler has it. */
export function normalise(file: string): string {
  return path.resolve(file).replaceAll(path.sep, '/');
}

export function isInside(folder: string, file: string): boolean {
  return (
    file.startsWith(folder) && (file.length === folder.length || file[folder.length] === '/' || folder.endsWith('/'))
  );
}

/** The part of a sorted list that is below a folder, found by halving. */
export function filesInside(folder: string, sorted: readonly string[]): readonly string[] {
  function firstFrom(bound: string): number {
    let [low, high] = [0, sorted.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      if ((sorted[middle] as string) < bound) low = middle + 1;
      else high = middle;
    }
    return low;
  }
  const stem = folder.replace(/\/$/, '');
  // "0" is the character after "/".
  return sorted.slice(firstFrom(`${stem}/`), firstFrom(`${stem}0`));
}

/** The folder itself, then each parent up to the top of the file system. */
export function* foldersUpFrom(folder: string): Generator<string> {
  for (let current = folder, previous = ''; current !== previous; current = path.dirname(current)) {
    yield current;
    previous = current;
  }
}
