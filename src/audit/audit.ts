import { existsSync } from 'node:fs';
import path from 'node:path';
import { normalise } from '../source/paths.js';
import type { Gap } from '../source/place.js';
import type { Arguments } from './arguments.js';
import { applyBaseline, DEFAULT_BASELINE, readBaseline, renewBaseline, writeBaseline } from './baseline.js';
import { check, type OnProgress } from './check.js';
import { fixAll } from './fix.js';
import { count } from './formats/phrases.js';
import { countBySeverity, type AuditResult } from './result.js';
import type { Scope } from './scope.js';

/** A sentence for each reason, other than an error, for which the run fails. */
function failuresOf({ maxWarnings, failOnGaps }: Arguments, warnings: number, gaps: readonly Gap[]): string[] {
  const failures: string[] = [];
  if (warnings > maxWarnings)
    failures.push(`Failed: ${count(warnings, 'warning')}, and --max-warnings allows ${maxWarnings}.`);
  if (failOnGaps && gaps.length > 0)
    failures.push(`Failed: ${count(gaps.length, 'gap')}, and --fail-on-gaps allows none.`);
  const unread = new Set(gaps.filter(({ failsRun }) => failsRun).map(({ file }) => file)).size;
  if (unread > 0)
    failures.push(
      `Failed: ${count(unread, 'file')} of a service could not be read or parsed. Mend or ignore ${unread === 1 ? 'it' : 'them'}.`,
    );
  return failures;
}

/** Checks, fixes, sets the findings against the baseline, and decides whether the run passes. */
export async function audit(scope: Scope, args: Arguments, cwd: string, onProgress: OnProgress): Promise<AuditResult> {
  const baselineFile = normalise(path.resolve(cwd, args.baseline ?? DEFAULT_BASELINE));
  const mustExist = args.baseline !== undefined && !args.updateBaseline;
  let entries = mustExist || existsSync(baselineFile) ? readBaseline(baselineFile) : [];

  const first = check(scope, onProgress);
  const fixed = args.fix === 'off' ? undefined : await fixAll(scope, first, cwd, args.fix === 'dry-run');
  const checked = fixed?.checked ?? first;
  const notes = [...(fixed?.notes ?? [])];

  if (args.updateBaseline) {
    entries = renewBaseline(entries, checked, scope.targets);
    await writeBaseline(baselineFile, entries);
    const total = entries.reduce((sum, entry) => sum + entry.count, 0);
    notes.push(`Recorded ${count(total, 'finding')} in ${path.posix.relative(cwd, baselineFile)}.`);
  }

  const { problems: all, stale } = applyBaseline(entries, checked, scope.targets);
  const problems = all.filter((problem) => !problem.suppression);
  const { errors, warnings } = countBySeverity(problems);
  const failures = failuresOf(args, warnings, checked.gaps);

  return {
    ...checked,
    problems,
    suppressed: all.filter((problem) => problem.suppression),
    stale,
    changes: fixed?.changes ?? [],
    notes: [...notes, ...failures],
    passed: errors === 0 && failures.length === 0,
  };
}
