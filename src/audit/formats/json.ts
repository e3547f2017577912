import type { GraceSource, HandlerSummary, IntakeSummary, OpenGap, Story } from '../../analysis/report.js';
import type { Line, Place } from '../../source/place.js';
import { countBySeverity, type AuditResult, type Problem, type Row, type Suppression } from '../result.js';
import { fingerprintOf } from './fingerprint.js';
import { nameOfService, severityName } from './phrases.js';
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

  const graceOf = (grace: GraceSource | undefined): object | null =>
    grace ? { ms: grace.ms, source: grace.source, at: grace.at ? lineOf(grace.at) : null } : null;
  const intakeOf = ({ at, ...intake }: IntakeSummary): object => ({ ...intake, ...lineOf(at) });

  const names = new Map(result.services.map((row) => [row.id, nameOfService(view.base, row)]));
  const namesOf = (ids: readonly string[]): string[] => ids.flatMap((id) => names.get(id) ?? []);

  const serviceOf = (row: Row): object => ({
    name: names.get(row.id),
    entry: pathOf(row.entry),
    subcommand: row.subcommand ?? null,
    verdict: row.verdict,
    signals: row.signals,
    handled: row.isHandled,
    handlers: row.handlers,
    worstCaseMs: row.worstCaseMs ?? null,
    bounded: row.bounded,
    grace: graceOf(row.grace),
    intakes: row.intakes.map(intakeOf),
    ...(view.explain && {
      timelines: row.explanations().map(({ signal, condition, clean, stuck }) => ({
        signal,
        condition: condition ?? null,
        clean: storyOf(clean),
        stuck: storyOf(stuck),
        outcomes: { clean: clean.outcome, stuck: stuck.outcome },
      })),
    }),
  });

  const handlerOf = ({ grace, stories, ...handler }: HandlerSummary): object => ({
    id: handler.id,
    registrations: handler.registrations.map(startOf),
    signals: handler.signals,
    entry: pathOf(handler.entry),
    worstCaseMs: handler.worstCaseMs ?? null,
    bounded: handler.bounded,
    grace: graceOf(grace),
    outcomes: handler.outcomes,
    intakes: handler.intakes.map(intakeOf),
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
    handlers: problem.handlers,
    services: namesOf(problem.services),
    trace: problem.trace.map((step) => ({ ...startOf(step.place), label: step.label })),
    fixable: problem.fix !== undefined,
    suggestions: problem.suggestions.map((suggestion) => suggestion.message),
    fingerprint: fingerprintOf(problem, view.top),
    suppression: problem.suppression && suppressionOf(problem.suppression),
  });

  const gapOf = (gap: OpenGap): object => ({
    ...lineOf(gap),
    reason: gap.reason,
    verdict: gap.verdict,
    remedy: gap.remedy,
    services: namesOf(gap.services),
    setting: gap.setting ?? null,
    unchecked: gap.unchecked ?? false,
    failsRun: gap.failsRun,
  });

  const report = {
    version: VERSION,
    summary: {
      passed: result.passed,
      files: result.files,
      services: result.services.length,
      tools: result.tools.length,
      handlers: result.handlers.length,
      ...countBySeverity(result.problems),
      suppressed: result.suppressed.length,
      gaps: result.gaps.length,
    },
    services: result.services.map(serviceOf),
    tools: result.tools.map(pathOf),
    handlers: result.handlers.map(handlerOf),
    findings: result.problems.map(findingOf),
    suppressed: result.suppressed.map(findingOf),
    gaps: result.gaps.map(gapOf),
    deferredGaps: result.deferredGaps.map(gapOf),
    staleBaseline: result.stale.map((entry) => ({ ...entry, file: pathOf(entry.file) })),
    fixes: result.changes.map(({ file, fixes, effects, diff }) => ({
      file: pathOf(file),
      count: fixes,
      effects,
      diff,
    })),
    notes: result.notes,
  };
  return JSON.stringify(report, undefined, 2);
}
