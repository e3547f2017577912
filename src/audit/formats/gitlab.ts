import type { AuditResult } from '../result.js';
import { alertsOf } from './alerts.js';
import { fingerprintOf } from './fingerprint.js';
import { printable } from './printable.js';
import { relative, type View } from './view.js';

export function formatGitlab(result: AuditResult, view: View): string {
  const { top } = view;
  const issues = alertsOf(result, view).map((problem) => ({
    description: printable(problem.message),
    check_name: `drain/${problem.rule}`,
    fingerprint: fingerprintOf(problem, top),
    severity: problem.severity === 'error' ? 'major' : 'minor',
    location: { path: relative(top, problem.place.file), lines: { begin: problem.place.line } },
  }));
  return JSON.stringify(issues, undefined, 2);
}
