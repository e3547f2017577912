import path from 'node:path';
import { accepts, tally, VERSION, type BaselineEntry } from '../settings/baseline.js';
import { isInside } from '../source/paths.js';
import { writeAtomically } from './files.js';
import type { Checked, Problem } from './result.js';
import { sortBy } from './sort.js';

function entryOf({ rule, place, code }: Problem): BaselineEntry {
  return { rule, file: place.file, code, count: 1 };
}

export async function writeBaseline(file: string, entries: readonly BaselineEntry[]): Promise<void> {
  const relative = entries.map((entry) => ({ ...entry, file: path.posix.relative(path.dirname(file), entry.file) }));
  const sorted = sortBy(relative, (entry) => [entry.file, entry.rule, entry.code]);
  await writeAtomically(file, `${JSON.stringify({ version: VERSION, entries: sorted }, undefined, 2)}\n`);
}

/** A run over part of a repository, or with a rule off, says nothing about the other entries. */
function isCovered(entry: BaselineEntry, checked: Checked, targets: readonly string[]): boolean {
  return (
    checked.rules.some(({ name }) => name === entry.rule) && targets.some((target) => isInside(target, entry.file))
  );
}

/** The entries that accept today's findings, with the old ones that this run did not cover. */
export function renewBaseline(
  old: readonly BaselineEntry[],
  checked: Checked,
  targets: readonly string[],
): BaselineEntry[] {
  const today = tally(checked.problems.filter((problem) => !problem.suppression).map(entryOf));
  // A shared file is checked only for the programs in the paths, so others may have more findings in it.
  for (const [key, entry] of tally(old))
    if (!isCovered(entry, checked, targets) && entry.count > (today.get(key)?.count ?? 0)) today.set(key, entry);
  return [...today.values()];
}

export function applyBaseline(
  entries: readonly BaselineEntry[],
  checked: Checked,
  targets: readonly string[],
): { problems: Problem[]; stale: BaselineEntry[] } {
  const unused = tally(entries);
  const problems = checked.problems.map((problem): Problem =>
    !problem.suppression && accepts(unused, entryOf(problem))
      ? { ...problem, suppression: { kind: 'baseline' } }
      : problem,
  );
  const stale = [...unused.values()].filter((entry) => entry.count > 0 && isCovered(entry, checked, targets));
  return { problems, stale };
}
