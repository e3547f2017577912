// The wording that the formats share.
import type { Gap, HandlerSummary } from '../../analysis/report.js';
import { countBySeverity, type AuditResult, type Problem } from '../result.js';

export function count(number: number, singular: string, plural = `${singular}s`): string {
  return `${number} ${number === 1 ? singular : plural}`;
}

const [SECOND, MINUTE, HOUR] = [1000, 60_000, 3_600_000];

function inUnit(amount: number, unit: string): string {
  return `${Number(amount.toFixed(amount < 10 ? 2 : 1))} ${unit}`;
}

export function duration(ms: number): string {
  if (ms === 0) return '0 s';
  if (ms < SECOND) return `${Math.round(ms)} ms`;
  if (ms < 10 * MINUTE) return inUnit(ms / SECOND, 's');
  return ms < 10 * HOUR ? inUnit(ms / MINUTE, 'min') : inUnit(ms / HOUR, 'h');
}

export function severityName({ severity }: Problem): 'error' | 'warning' {
  return severity === 'warn' ? 'warning' : 'error';
}

export function describeGap({ reason, setting }: Gap): string {
  return setting ? `${reason.replace(/\.$/, '')}. The "${setting}" setting would close this gap.` : reason;
}

export function describeWorstCase({ bounded, worstCaseMs }: Pick<HandlerSummary, 'bounded' | 'worstCaseMs'>): string {
  if (!bounded) return 'unbounded';
  return worstCaseMs === undefined ? 'unknown' : duration(worstCaseMs);
}

export function describeProblems(problems: readonly Problem[]): string {
  const { errors, warnings } = countBySeverity(problems);
  return (
    [errors && count(errors, 'error'), warnings && count(warnings, 'warning')].filter(Boolean).join(', ') ||
    'no findings'
  );
}

export function describeSuppressed({ suppressed }: AuditResult): string[] {
  const accepted = suppressed.filter((problem) => problem.suppression?.kind === 'baseline').length;
  const silenced = suppressed.length - accepted;
  const parts = [accepted && `${accepted} in the baseline`, silenced && `${silenced} silenced by comments`];
  return suppressed.length > 0 ? [`Not shown: ${parts.filter(Boolean).join(', ')}.`] : [];
}

/** The closing line: a pass is only worth what was checked. */
export function describeRun({ files, handlers, problems, gaps }: AuditResult): string {
  const checked = `Checked ${count(files, 'file')} and ${count(handlers.length, 'handler')}`;
  return `${checked}: ${describeProblems(problems)}, ${count(gaps.length, 'gap')}.`;
}
