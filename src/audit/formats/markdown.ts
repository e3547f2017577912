import type { AuditResult, Row } from '../result.js';
import { groupsOf } from './gap-groups.js';
import {
  describeCounts,
  describeQuestion,
  describeRun,
  describeStop,
  describeSuppressed,
  describeTools,
  duration,
  nameOfService,
  severityName,
} from './phrases.js';
import { printable } from './printable.js';
import { lineFrom, relative, type View } from './view.js';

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

function describeIntakes({ intakes }: Row, question: 'stopped' | 'drained' | 'bounded'): string {
  const naming = (answer: string): string[] => {
    const labels = intakes.filter((intake) => intake[question] === answer).map(({ label }) => label);
    if (labels.length === 0) return [];
    return [labels.length === intakes.length ? answer : `${answer}: ${labels.join(', ')}`];
  };
  return [...naming('no'), ...naming('unknown')].join('; ') || (intakes.length > 0 ? 'yes' : 'no intake');
}

function serviceRow(row: Row, top: string): string {
  const { verdict, grace } = row;
  const cells = [
    nameOfService(top, row),
    verdict,
    describeStop(row),
    grace ? `${duration(grace.ms)} (${grace.source.replaceAll('`', '')})` : 'unknown',
    ...(['stopped', 'drained', 'bounded'] as const).map((question) => describeIntakes(row, question)),
    describeCounts(row) || 'none',
  ];
  return `| ${cells.map(escape).join(' | ')} |`;
}

function section(title: string, items: readonly string[]): string[] {
  return items.length > 0 ? [`### ${title}`, items.map((item) => `- ${item}`).join('\n')] : [];
}

export function formatMarkdown(result: AuditResult, view: View): string {
  const { top } = view;
  const table = [
    '| Service | Verdict | Worst case | Grace period | Stopped | Drained | Bounded | Findings |',
    '| --- | --- | --- | --- | --- | --- | --- | --- |',
    ...result.services.map((row) => serviceRow(row, top)),
  ];
  const findings = result.problems.map(
    (problem) =>
      `**${problem.rule}** (${severityName(problem)}) at ${escape(lineFrom(top, problem.place))}: ${prose(problem.message)}`,
  );
  const gaps = groupsOf(result.gaps, view).map(({ first, listed, closing }) =>
    [
      `Leaves open ${describeQuestion(first)}. ${prose(closing)}`,
      ...listed.map((gap) => `  - At ${escape(lineFrom(top, gap))}: ${prose(gap.reason)}`),
    ].join('\n'),
  );
  const stale = result.stale.map(({ rule, file, code }) => escape(`No ${rule} in ${relative(top, file)} at ${code}`));
  return [
    `## Shutdown audit: ${result.passed ? 'passed' : 'failed'}`,
    [describeRun(result), ...describeSuppressed(result), ...describeTools(result), ...result.notes]
      .map(escape)
      .join(' '),
    ...(result.services.length > 0 ? [table.join('\n')] : []),
    ...section('Findings', findings),
    ...section('Gaps', gaps),
    ...section('Stale baseline entries', stale),
  ].join('\n\n');
}
