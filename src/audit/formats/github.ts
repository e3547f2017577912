import type { Line } from '../../source/place.js';
import type { AuditResult, Problem } from '../result.js';
import { sortBy } from '../sort.js';
import { describeGap, describeRun, describeSuppressed, severityName } from './phrases.js';
import { printable } from './printable.js';
import { gapsToShow, lineFrom, relative, type View } from './view.js';

function workflowCommand(level: string, properties: Record<string, string | number>, lines: readonly string[]): string {
  const escaped = Object.entries(properties).map(
    ([key, value]) => `${key}=${String(value).replace(/[%:,\p{Cc}]/gu, encodeURIComponent)}`,
  );
  const message = lines.map((line) => printable(line).replaceAll('%', '%25')).join('%0A');
  return `::${level} ${escaped.join(',')}::${message}`;
}

function annotate(problem: Problem, top: string): string {
  const { file, line, column, endLine, endColumn } = problem.place;
  // GitHub takes columns only for an annotation on one line.
  const columns = endLine === line && { col: column, endColumn };
  const chain = problem.trace.map(({ place, label }) => `${lineFrom(top, place)}  ${label}`);
  return workflowCommand(
    severityName(problem),
    { file: relative(top, file), line, ...columns, title: `drain/${problem.rule}` },
    [problem.message, ...(chain.length > 1 ? chain : [])],
  );
}

export function formatGithub(result: AuditResult, view: View): string {
  const { top } = view;
  const notice = ({ file, line }: Line, title: string, text: string, level = 'notice'): string =>
    workflowCommand(level, { file: relative(top, file), line, title }, [text]);
  return [
    // GitHub shows only so many annotations, so the errors go first.
    ...sortBy(result.problems, ({ severity }) => [severity]).map((problem) => annotate(problem, top)),
    ...gapsToShow(result.gaps, view).map((gap) => notice(gap, 'drain gap', describeGap(gap), gap.failsRun && 'error')),
    ...result.stale.map(({ file, rule, code }) =>
      notice({ file, line: 1 }, 'drain stale baseline entry', `${rule}: ${code}`),
    ),
    // The runner also obeys its older "##[command]" form, anywhere in a line.
    ...result.notes.map((note) => printable(note).replaceAll('##[', '## [')),
    ...describeSuppressed(result),
    describeRun(result),
  ].join('\n');
}
