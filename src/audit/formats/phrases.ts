// The wording that the formats share.
import type { HandlerSummary, OpenGap } from '../../analysis/report.js';
import { relative } from './view.js';
import { countBySeverity, type AuditResult, type Problem, type Row } from '../result.js';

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

const QUESTIONS: Record<OpenGap['verdict'], string> = {
  all: 'every answer',
  handled: 'whether the signal is handled',
  stopped: 'whether intake is stopped',
  drained: 'whether the work is drained',
  bounded: 'whether the stop is bounded',
  grace: 'the grace period',
};

export function describeQuestion({ verdict }: OpenGap): string {
  return QUESTIONS[verdict];
}

export function describeGap(gap: OpenGap): string {
  return `${gap.reason.replace(/\.$/, '')}. This leaves open ${describeQuestion(gap)}. ${gap.remedy}`;
}

export function nameOfService(folder: string, { entry, subcommand }: Row): string {
  return relative(folder, entry) + (subcommand === undefined ? '' : ` ${subcommand}`);
}

/** How long a service's stop may take. */
export function describeStop(row: Row): string {
  return row.isHandled || row.worstCaseMs === undefined ? describeWorstCase(row) : 'no handler';
}

/** What stands against a service, such as "1 error, 2 gaps". */
export function describeCounts({ problems, gaps }: Row): string {
  const fresh = problems.filter(({ suppression }) => !suppression);
  const accepted = problems.length - fresh.length;
  return [
    fresh.length > 0 && describeProblems(fresh),
    accepted > 0 && `${accepted} in the baseline`,
    gaps.length > 0 && count(gaps.length, 'gap'),
  ]
    .filter(Boolean)
    .join(', ');
}

export function describeTools({ tools }: AuditResult): string[] {
  const advice = 'Name one as a path, or in the "services" setting, to check it.';
  return tools.length > 0
    ? [`Passed over ${count(tools.length, 'tool')} (examples, scripts, commands). ${advice}`]
    : [];
}

export function describeWorstCase({ bounded, worstCaseMs }: Pick<HandlerSummary, 'bounded' | 'worstCaseMs'>): string {
  if (!bounded) return 'unbounded';
  return worstCaseMs === undefined ? 'unknown' : duration(worstCaseMs);
}

function describeProblems(problems: readonly Problem[]): string {
  const { errors, warnings } = countBySeverity(problems);
  return (
    [errors && count(errors, 'error'), warnings && count(warnings, 'warning')].filter(Boolean).join(', ') ||
    'no findings'
  );
}

export function describeSuppressed({ suppressed, silencedGaps, deferredGaps }: AuditResult): string[] {
  const accepted = suppressed.filter((problem) => problem.suppression?.kind === 'baseline').length;
  const silenced = suppressed.length - accepted;
  const parts = [
    accepted && `${accepted} in the baseline`,
    silenced && `${silenced} silenced by comments`,
    silencedGaps.length > 0 && `${count(silencedGaps.length, 'gap')} accepted by comments`,
    deferredGaps.length > 0 &&
      `${count(deferredGaps.length, 'gap')} that can wait until the errors are fixed (--show-gaps)`,
  ];
  return parts.some(Boolean) ? [`Not shown: ${parts.filter(Boolean).join(', ')}.`] : [];
}

/** The closing line: a pass is only worth what was checked. */
export function describeRun({ files, services, problems, gaps }: AuditResult): string {
  const checked = `Checked ${count(files, 'file')} and ${count(services.length, 'service')}`;
  return `${checked}: ${describeProblems(problems)}, ${count(gaps.length, 'gap')}.`;
}
