import { existsSync } from 'node:fs';
import path from 'node:path';
import * as v from 'valibot';
import { readContent } from '../source/disk.js';
import { isInside, normalise } from '../source/paths.js';
import { writeAtomically } from './files.js';
import { identityOf, type BaselineEntry, type Checked, type Problem } from './result.js';
import { sortBy } from './sort.js';
import { UsageError } from './usage-error.js';

export const DEFAULT_BASELINE = 'drain-baseline.json';
const VERSION = 1;

const BaselineFile = v.object({
  version: v.literal(VERSION),
  entries: v.array(
    v.object({
      rule: v.string(),
      file: v.string(),
      code: v.string(),
      count: v.pipe(v.number(), v.integer(), v.minValue(1)),
    }),
  ),
});

function keyOf({ rule, file, code }: BaselineEntry): string {
  return identityOf(rule, file, code);
}

function entryOf({ rule, place, code }: Problem): BaselineEntry {
  return { rule, file: place.file, code, count: 1 };
}

function tally(entries: readonly BaselineEntry[]): Map<string, BaselineEntry> {
  const totals = new Map<string, BaselineEntry>();
  for (const entry of entries) {
    const key = keyOf(entry);
    totals.set(key, { ...entry, count: entry.count + (totals.get(key)?.count ?? 0) });
  }
  return totals;
}

function parseJson(file: string, text: string): unknown {
  try {
    return JSON.parse(text);
  } catch (error) {
    const cause = /^<{7}/m.test(text) ? 'has a merge conflict' : 'is not valid JSON';
    throw new UsageError(`the baseline ${file} ${cause}; mend it, or delete it and run --update-baseline`, {
      cause: error,
    });
  }
}

/** In the file, paths are relative to its own folder, so that it means the same from any working directory. */
export function readBaseline(file: string): BaselineEntry[] {
  if (!existsSync(file)) throw new UsageError(`no baseline at ${file}; make one with --update-baseline`);
  const { text, problem } = readContent(file);
  if (text === undefined) throw new UsageError(`cannot use the baseline ${file}: ${problem}`);
  const json = parseJson(file, text);
  if (v.is(v.object({ version: v.pipe(v.number(), v.gtValue(VERSION)) }), json)) {
    throw new UsageError(`the baseline ${file} has format version ${json.version}; upgrade drain-audit to read it`);
  }
  const result = v.safeParse(BaselineFile, json);
  if (!result.success) {
    throw new UsageError(
      `${file} is not a baseline: "${v.getDotPath(result.issues[0]) ?? 'version'}" is missing or wrong`,
    );
  }
  const folder = path.dirname(file);
  return result.output.entries.map((entry) => ({ ...entry, file: normalise(path.resolve(folder, entry.file)) }));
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
  const problems = checked.problems.map((problem): Problem => {
    const key = keyOf(entryOf(problem));
    const entry = unused.get(key);
    if (problem.suppression || !entry?.count) return problem;
    unused.set(key, { ...entry, count: entry.count - 1 });
    return { ...problem, suppression: { kind: 'baseline' } };
  });
  const stale = [...unused.values()].filter((entry) => entry.count > 0 && isCovered(entry, checked, targets));
  return { problems, stale };
}
