import type { AuditResult, FileChange, Problem } from '../result.js';
import { codeFrame } from './code-frame.js';
import { explain } from './explain.js';
import { groupsOf, type GapGroup } from './gap-groups.js';
import { drawServices } from './service-table.js';
import { count, describeQuestion, describeRun, describeSuppressed, describeTools, severityName } from './phrases.js';
import { printable } from './printable.js';
import { openTerminal, type Terminal } from './terminal.js';
import { lineFrom, relative, type View } from './view.js';

const MIN_LABEL_WIDTH = 24;

function callChain({ trace }: Problem, { cwd }: View, terminal: Terminal): string[] {
  if (trace.length < 2) return [];
  const steps = trace.map(({ place, label }) => ({ label, where: printable(lineFrom(cwd, place)) }));
  const room = terminal.width - 6 - Math.max(...steps.map(({ where }) => terminal.measure(where)));
  const width = Math.min(
    Math.max(MIN_LABEL_WIDTH, room),
    Math.max(...steps.map(({ label }) => terminal.measure(label))),
  );
  // A path is never shortened here: it has to open on a click.
  return steps.map(
    ({ label, where }, index) =>
      `  ${index === 0 ? ' ' : '→'} ${terminal.fit(label, width)}  ${terminal.paint.dim(where)}`,
  );
}

function describeProblem(problem: Problem, view: View, terminal: Terminal): string {
  const { paint, wrap } = terminal;
  const where = printable(`${lineFrom(view.cwd, problem.place)}:${problem.place.column}`);
  const severity = (problem.severity === 'error' ? paint.red : paint.yellow)(severityName(problem));
  const advice = problem.fix
    ? ['Fixable with --fix.']
    : problem.suggestions.map(({ message }) => `Suggestion: ${message}`);
  const parts = [
    [`${paint.bold(where)}  ${severity}  ${problem.rule}`, wrap(problem.message, 2)],
    codeFrame(problem, terminal),
    callChain(problem, view, terminal),
    advice.map((line) => paint.cyan(wrap(line, 2))),
  ];
  return parts.flatMap((lines) => lines.join('\n') || []).join('\n\n');
}

/** Sent to a pipe, a diff keeps every byte, so that `git apply` takes it. */
function describeDiff({ diff = '' }: FileChange, { columns }: View, { paint }: Terminal): string {
  const colours: Record<string, typeof paint.red> = { '+': paint.green, '-': paint.red, '@': paint.cyan };
  return diff
    .replace(/\n$/, '')
    .split('\n')
    .map((line) => (columns === undefined ? line : line.replace(/\r$/, '').replace(/[^\t]+/g, printable)))
    .map((line) => colours[line.charAt(0)]?.(line) ?? line)
    .join('\n');
}

function describeGaps({ first, listed, closing }: GapGroup, { cwd }: View, { paint, wrap }: Terminal): string {
  const kind = (first.failsRun ? paint.red : paint.yellow)(first.unchecked ? 'not checked' : 'gap');
  return [
    ...listed.flatMap((gap) => [`${paint.bold(printable(lineFrom(cwd, gap)))}  ${kind}`, wrap(gap.reason, 2)]),
    paint.cyan(
      wrap(`${listed.length > 1 ? 'These leave' : 'This leaves'} open ${describeQuestion(first)}. ${closing}`, 2),
    ),
  ].join('\n');
}

function describeStale({ stale }: AuditResult, { cwd }: View): string {
  if (stale.length === 0) return '';
  return [
    `${count(stale.length, 'baseline entry is', 'baseline entries are')} stale; --update-baseline drops what is fixed:`,
    ...stale.map(({ file, rule, code }) => printable(`  ${relative(cwd, file)}  ${rule}  ${code}`)),
  ].join('\n');
}

function verdictColour({ passed, gaps, problems }: AuditResult): 'red' | 'yellow' | 'green' {
  if (!passed) return 'red';
  return gaps.length + problems.length > 0 ? 'yellow' : 'green';
}

function closing(result: AuditResult, view: View, { paint, wrap }: Terminal): string {
  const { changes, problems, services } = result;
  const fixes = changes.reduce((sum, change) => sum + change.fixes, 0);
  const verb = changes.some(({ diff }) => diff !== undefined) ? 'Would make' : 'Made';
  const fixable = problems.filter((problem) => problem.fix).length;
  const suggested = problems.filter(({ suggestions }) => suggestions.length > 0).length;
  const lines = [
    fixes > 0 && `${verb} ${count(fixes, 'fix', 'fixes')} in ${count(changes.length, 'file')}.`,
    ...changes.flatMap(({ file, effects }) => effects.map((effect) => `${relative(view.cwd, file)}: ${effect}`)),
    fixes === 0 &&
      suggested > 0 &&
      `${count(suggested, 'finding has', 'findings have')} a suggestion; --fix-suggestions applies those that pass a rehearsal.`,
    fixes === 0 && fixable > 0 && `${count(fixable, 'finding')} can be fixed with --fix; --fix-dry-run shows how.`,
    ...result.notes,
    ...describeSuppressed(result),
    ...describeTools(result),
    services.length === 0 &&
      'No service was found. Name its entry file in the "services" setting or, if a helper from outside this repository registers its handler, name that in "registrars".',
  ];
  const verdict = paint[verdictColour(result)];
  return [...lines.flatMap((line) => (line ? wrap(line, 0) : [])), paint.bold(verdict(describeRun(result)))].join('\n');
}

export async function formatText(result: AuditResult, view: View): Promise<string> {
  const terminal = await openTerminal(view);
  const blocks = [
    drawServices(result.services, view, terminal),
    ...(view.explain ? explain(result.services, view, terminal) : []),
    ...result.problems.map((problem) => describeProblem(problem, view, terminal)),
    ...groupsOf(result.gaps, view).map((group) => describeGaps(group, view, terminal)),
    describeStale(result, view),
    result.changes.flatMap((change) => describeDiff(change, view, terminal) || []).join('\n'),
    closing(result, view, terminal),
  ];
  return blocks.filter(Boolean).join('\n\n');
}
