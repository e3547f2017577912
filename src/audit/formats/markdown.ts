import type { AuditResult, Problem } from '../result.js';
import { sortBy } from '../sort.js';
import {
  describeGap,
  describeProblems,
  describeRun,
  describeSuppressed,
  describeWorstCase,
  duration,
  severityName,
} from './phrases.js';
import { printable } from './printable.js';
import { gapsToShow, lineFrom, relative, type View } from './view.js';

function escape(text: string): string {
  return printable(text).replace(/[\\`*_[\]<>|&~#@$!]|:(?=\/\/)|(?<=www)\./g, '\\$&');
}

/** Keeps the code spans of a message, within which Markdown reads nothing, and escapes the rest. */
function prose(text: string): string {
  return text
    .split(/(?<!`)(`[^`]+`)(?!`)/)
    .map((part, index) => (index % 2 === 1 ? printable(part) : escape(part)))
    .join('');
}

/** The handlers of one entry file run together, so the service is as slow as the slowest. */
function serviceRow(entry: string, { handlers: all, problems }: AuditResult, top: string): string {
  const handlers = all.filter((handler) => handler.entry === entry);
  const times = handlers.map((handler) => handler.worstCaseMs);
  const worstCase = describeWorstCase({
    bounded: handlers.every((handler) => handler.bounded),
    worstCaseMs: times.every((ms) => ms !== undefined) ? Math.max(...times) : undefined,
  });
  const [grace] = handlers.flatMap((handler) => handler.grace ?? []).sort((a, b) => a.ms - b.ms);
  const isOwn = ({ handler, place, trace }: Problem): boolean =>
    handler === undefined
      ? place.file === entry || trace.some((step) => step.place.file === entry)
      : handlers.some(({ id }) => id === handler);
  const cells = [
    relative(top, entry),
    worstCase,
    grace ? duration(grace.ms) : 'unknown',
    grace?.source.replaceAll('`', '') ?? '',
    describeProblems(problems.filter(isOwn)),
  ];
  return `| ${cells.map(escape).join(' | ')} |`;
}

function section(title: string, items: readonly string[]): string[] {
  return items.length > 0 ? [`### ${title}`, items.map((item) => `- ${item}`).join('\n')] : [];
}

export function formatMarkdown(result: AuditResult, view: View): string {
  const { top } = view;
  const entries = sortBy(new Set(result.handlers.map((handler) => handler.entry)), (entry) => [entry]);
  const table = [
    '| Service | Worst case | Grace period | Its source | Findings |',
    '| --- | --- | --- | --- | --- |',
    ...entries.map((entry) => serviceRow(entry, result, top)),
  ];
  const findings = result.problems.map(
    (problem) =>
      `**${problem.rule}** (${severityName(problem)}) at ${escape(lineFrom(top, problem.place))}: ${prose(problem.message)}`,
  );
  const gaps = gapsToShow(result.gaps, view).map(
    (gap) => `At ${escape(lineFrom(top, gap))}: ${prose(describeGap(gap))}`,
  );
  const stale = result.stale.map(({ rule, file, code }) => escape(`No ${rule} in ${relative(top, file)} at ${code}`));
  return [
    `## Shutdown audit: ${result.passed ? 'passed' : 'failed'}`,
    [describeRun(result), ...describeSuppressed(result), ...result.notes].map(escape).join(' '),
    ...(entries.length > 0 ? [table.join('\n')] : []),
    ...section('Findings', findings),
    ...section('Gaps', gaps),
    ...section('Stale baseline entries', stale),
  ].join('\n\n');
}
