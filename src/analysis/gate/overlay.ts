/** Other text in place of some files, for as long as a question takes. */
import { realpathSync } from 'node:fs';
import type { Edit } from '../../source/edit.js';
import { isSource } from '../../source/file-kinds.js';
import { installedNameOf } from '../../source/installed.js';
import { isInside } from '../../source/paths.js';
import { memoise } from '../../source/memoise.js';
import type { Repository } from '../../source/repository.js';
import type { Proposal, Workspace } from '../../../rules/rule.js';

/** By file. */
export type Overlay = ReadonlyMap<string, string>;

export function applyEdits(text: string, edits: readonly Edit[]): string {
  return edits
    .toSorted((first, second) => first.start - second.start || first.end - second.end)
    .reduceRight((result, edit) => result.slice(0, edit.start) + edit.text + result.slice(edit.end), text);
}

export function realPathOf(file: string): string {
  try {
    return realpathSync.native(file);
  } catch {
    // An editor's new file, or a link that leads nowhere.
    return file;
  }
}

const byRealPath = memoise((files: readonly string[]) => {
  const names = new Map<string, string[]>();
  for (const file of files.filter(isSource)) {
    const real = realPathOf(file);
    names.set(real, [...(names.get(real) ?? []), file]);
  }
  return names;
});

/** A file and the links to it, which one write changes together. */
export function namesOf(repository: Repository, file: string): string[] {
  return [...new Set([file, ...(byRealPath(repository.files).get(realPathOf(file)) ?? [])])];
}

export function withOverlay<Result>(repository: Repository, overlay: Overlay, ask: () => Result): Result {
  const saved = [...overlay.keys()].map((file) => ({ file, had: repository.has(file), ...repository.read(file) }));
  for (const [file, text] of overlay) repository.setBuffer(file, text);
  try {
    return ask();
  } finally {
    for (const { file, had, text } of saved) {
      repository.setBuffer(file, undefined);
      // It was a buffer before, and not what the disk holds.
      if (repository.has(file) !== had || repository.read(file).text !== text) repository.setBuffer(file, text);
    }
  }
}

/** What a remedy may read: the repository, with some edits already made. */
export function filesIn(repository: Repository, edited: Overlay = new Map()): Workspace {
  return {
    textOf: (file) => edited.get(file) ?? (repository.has(file) ? repository.read(file).text : undefined),
    isOwn: (file) => isInside(repository.root, file) && !installedNameOf(repository.root, file),
    packageOf: (file) => repository.packagesOf(file)[0]?.file,
  };
}

/** The text of each file that a proposal changes, and of those that were edited before it. */
export function editedBy({ fix, also }: Proposal, repository: Repository, earlier: Overlay = new Map()): Overlay {
  const files = filesIn(repository, earlier);
  const changed = [fix, ...also].flatMap(({ file, edits }) => {
    const text = applyEdits(files.textOf(file) ?? '', edits);
    return namesOf(repository, file).map((name) => [name, text] as const);
  });
  return new Map([...earlier, ...changed]);
}
