import type { HandlerSummary, Story } from '../../analysis/report.js';
import type { Line, Place } from '../../source/place.js';
import { countBySeverity, type AuditResult, type Problem, type Suppression } from '../result.js';
import { fingerprintOf } from './fingerprint.js';
import { severityName } from './phrases.js';
import { relative, type View } from './view.js';

/** Raised when a field is removed or changes its meaning. */
const VERSION = 1;

export function formatJson(result: AuditResult, view: View): string {
  const pathOf = (file: string): string => relative(view.base, file);
  const lineOf = ({ file, line }: Line): object => ({ file: pathOf(file), line });
  const startOf = (place: Place): object => ({ ...lineOf(place), column: place.column });

  const storyOf = ({ steps }: Story): object[] =>
    steps.map(({ kind, label, at, startMs, endMs, boundMs }) => ({
      kind,
      label,
      ...lineOf(at),
      startMs,
      endMs: endMs ?? null,
      boundMs: boundMs ?? null,
    }));

  const handlerOf = ({ grace, stories, ...handler }: HandlerSummary): object => ({
    id: handler.id,
    registrations: handler.registrations.map(startOf),
    signals: handler.signals,
    entry: pathOf(handler.entry),
    worstCaseMs: handler.worstCaseMs ?? null,
    bounded: handler.bounded,
    grace: grace ? { ms: grace.ms, source: grace.source, at: grace.at ? lineOf(grace.at) : null } : null,
    outcomes: handler.outcomes,
    intakes: handler.intakes.map(({ at, ...intake }) => ({ ...intake, ...lineOf(at) })),
    ...(view.explain && { timelines: { clean: storyOf(stories.clean), stuck: storyOf(stories.stuck) } }),
  });

  const suppressionOf = (suppression: Suppression): object =>
    suppression.kind === 'comment'
      ? { kind: 'comment', ...lineOf(suppression.at), reason: suppression.reason ?? null }
      : suppression;

  const findingOf = (problem: Problem): object => ({
    rule: problem.rule,
    severity: severityName(problem),
    ...startOf(problem.place),
    endLine: problem.place.endLine,
    endColumn: problem.place.endColumn,
    message: problem.message,
    messageId: problem.messageId,
    handler: problem.handler ?? null,
    trace: problem.trace.map((step) => ({ ...startOf(step.place), label: step.label })),
    fixable: problem.fix !== undefined,
    suggestions: problem.suggestions.map((suggestion) => suggestion.message),
    fingerprint: fingerprintOf(problem, view.top),
    suppression: problem.suppression && suppressionOf(problem.suppression),
  });

  const report = {
    version: VERSION,
    summary: {
      passed: result.passed,
      files: result.files,
      handlers: result.handlers.length,
      ...countBySeverity(result.problems),
      suppressed: result.suppressed.length,
      gaps: result.gaps.length,
    },
    handlers: result.handlers.map(handlerOf),
    findings: result.problems.map(findingOf),
    suppressed: result.suppressed.map(findingOf),
    gaps: result.gaps.map((gap) => ({
      ...lineOf(gap),
      reason: gap.reason,
      setting: gap.setting ?? null,
      unchecked: gap.unchecked ?? false,
      failsRun: gap.failsRun,
    })),
    staleBaseline: result.stale.map((entry) => ({ ...entry, file: pathOf(entry.file) })),
    fixes: result.changes.map(({ file, fixes, diff }) => ({ file: pathOf(file), count: fixes, diff })),
    notes: result.notes,
  };
  return JSON.stringify(report, undefined, 2);
}
