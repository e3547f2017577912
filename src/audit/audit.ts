import { existsSync } from 'node:fs';
import path from 'node:path';
import type { OpenGap } from '../analysis/report.js';
import { isInside, normalise } from '../source/paths.js';
import type { Gap } from '../source/place.js';
import type { Arguments } from './arguments.js';
import { DEFAULT_BASELINE, findBaseline, readBaseline } from '../settings/baseline.js';
import { rowsOf } from './rows.js';
import { applyBaseline, renewBaseline, writeBaseline } from './baseline.js';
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

/** A new one goes at the top of the project, where it is found from every folder. */
function usualBaseline({ base, units }: Scope, cwd: string): string {
  const roots = units.map(({ repository }) => repository.root);
  const top = roots.find((root) => isInside(root, cwd));
  const root = top ?? roots.find((one) => isInside(one, base)) ?? cwd;
  return findBaseline(cwd, base, root) ?? path.posix.join(top ?? cwd, DEFAULT_BASELINE);
}

/** Checks, fixes, sets the findings against the baseline, and decides whether the run passes. */
export async function audit(scope: Scope, args: Arguments, cwd: string, onProgress: OnProgress): Promise<AuditResult> {
  const baselineFile =
    args.baseline === undefined ? usualBaseline(scope, cwd) : normalise(path.resolve(cwd, args.baseline));
  const mustExist = args.baseline !== undefined && !args.updateBaseline;
  let entries = mustExist || existsSync(baselineFile) ? readBaseline(baselineFile) : [];

  const first = check(scope, args.fix !== 'off', onProgress);
  const fixed = args.fix === 'off' ? undefined : await fixAll(scope, first, cwd, args);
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

  // These services fail the run anyway, and their owners have better things to do first.
  const failing = new Set(problems.flatMap(({ severity, services }) => (severity === 'error' ? services : [])));
  const waits = ({ canWait, services }: OpenGap): boolean =>
    !args.showGaps && canWait && services.length > 0 && services.every((id) => failing.has(id));
  const gaps = checked.gaps.filter((gap) => !waits(gap));

  return {
    ...checked,
    gaps,
    deferredGaps: checked.gaps.filter(waits),
    services: rowsOf({ ...checked, gaps }, all),
    problems,
    suppressed: all.filter((problem) => problem.suppression),
    stale,
    changes: fixed?.changes ?? [],
    notes: [...notes, ...failures],
    passed: errors === 0 && failures.length === 0,
  };
}
