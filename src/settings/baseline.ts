/** Finds and reads the file of accepted findings, which both front doors honour. */
import { existsSync } from 'node:fs';
import path from 'node:path';
import * as v from 'valibot';
import { readContent } from '../source/disk.js';
import { foldersUpFrom, isInside, normalise } from '../source/paths.js';
import type { Place } from '../source/place.js';
import { SettingsError } from './schema.js';

export const DEFAULT_BASELINE = 'drain-baseline.json';
export const VERSION = 1;
const MAX_CODE_LENGTH = 120;

export interface BaselineEntry {
  readonly rule: string;
  readonly file: string;
  readonly code: string;
  readonly count: number;
}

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

/** The first line of the code at fault: what identifies a finding after its lines have moved. */
export function codeAt({ start, end }: Place, source: string): string {
  const [firstLine = ''] = source.slice(start, end > start ? end : undefined).split(/[\r\n]/, 1);
  return firstLine.trim().slice(0, MAX_CODE_LENGTH);
}

/** Names a fault without its line, and without the spacing, quotes and trailing marks that a formatter changes. */
export function identityOf(rule: string, file: string, code: string): string {
  return JSON.stringify([rule, file, code.replace(/\s|[;,]\s*$/g, '').replace(/["`]/g, "'")]);
}

function keyOf({ rule, file, code }: Omit<BaselineEntry, 'count'>): string {
  return identityOf(rule, file, code);
}

export function tally(entries: readonly BaselineEntry[]): Map<string, BaselineEntry> {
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
    throw new SettingsError(`the baseline ${file} ${cause}; mend it, or delete it and run --update-baseline`, {
      cause: error,
    });
  }
}

/** In the file, paths are relative to its own folder, so that it means the same from any working directory. */
export function readBaseline(file: string): BaselineEntry[] {
  if (!existsSync(file)) throw new SettingsError(`no baseline at ${file}; make one with --update-baseline`);
  const { text, problem } = readContent(file);
  if (text === undefined) throw new SettingsError(`cannot use the baseline ${file}: ${problem}`);
  const json = parseJson(file, text);
  if (v.is(v.object({ version: v.pipe(v.number(), v.gtValue(VERSION)) }), json)) {
    throw new SettingsError(`the baseline ${file} has format version ${json.version}; upgrade drain-audit to read it`);
  }
  const result = v.safeParse(BaselineFile, json);
  if (!result.success) {
    throw new SettingsError(
      `${file} is not a baseline: "${v.getDotPath(result.issues[0]) ?? 'version'}" is missing or wrong`,
    );
  }
  const folder = path.dirname(file);
  return result.output.entries.map((entry) => ({ ...entry, file: normalise(path.resolve(folder, entry.file)) }));
}

/** The baseline in the working directory or above it or, failing that, in or above what is checked. None is sought above `root`. */
export function findBaseline(cwd: string, checked: string, root: string): string | undefined {
  const folders = [...foldersUpFrom(cwd), ...foldersUpFrom(checked)].filter(
    (one) => one === cwd || isInside(root, one),
  );
  return folders.map((folder) => path.posix.join(folder, DEFAULT_BASELINE)).find((file) => existsSync(file));
}

/** Uses up one of the findings that the tallied entries accept, if this is one. */
export function accepts(unused: Map<string, BaselineEntry>, finding: Omit<BaselineEntry, 'count'>): boolean {
  const key = keyOf(finding);
  const entry = unused.get(key);
  if (entry?.count) unused.set(key, { ...entry, count: entry.count - 1 });
  return Boolean(entry?.count);
}
