/** The answer for each service, as a terminal shows it. */
import type { IntakeSummary } from '../../analysis/report.js';
import type { Row } from '../result.js';
import { count, describeCounts, describeStop, duration, nameOfService } from './phrases.js';
import type { Terminal } from './terminal.js';
import type { View } from './view.js';

/** With more services than this, only the intakes that are not in order get a line. */
const FEW_SERVICES = 5;
const MAX_INTAKES = 6;
const INDENT = 9;
const COLOURS = { faulty: 'red', unknown: 'yellow', safe: 'green', no: 'red', yes: 'green' } as const;
const MARKS = { yes: '✓', no: '✗', unknown: '?' } as const;
const QUESTIONS = ['stopped', 'drained', 'bounded'] as const;

function isInOrder(intake: IntakeSummary): boolean {
  return QUESTIONS.every((question) => intake[question] === 'yes');
}

function drawIntake(intake: IntakeSummary, { paint, clip, width }: Terminal): string {
  const answers = QUESTIONS.map((question) => `${MARKS[intake[question]]} ${question}`);
  const painted = QUESTIONS.map((question, index) => paint[COLOURS[intake[question]]](answers[index]));
  return `${' '.repeat(INDENT)}${painted.join('  ')}  ${clip(intake.label, width - INDENT - answers.join('  ').length - 2)}`;
}

function describeTiming(row: Row): string {
  const stop = describeStop(row);
  const worst = stop === 'no handler' ? `no ${row.signals.join(' or ')} handler` : `worst case ${stop}`;
  return row.grace ? `${worst}, grace ${duration(row.grace.ms)}` : worst;
}

function drawRow(row: Row, isBrief: boolean, { cwd }: View, terminal: Terminal): string[] {
  const { paint, measure, width } = terminal;
  const name = nameOfService(cwd, row);
  const facts = [describeTiming(row), describeCounts(row)].filter(Boolean).join('; ');
  const fits = INDENT + measure(name) + 2 + facts.length <= width;
  const head = `${paint[COLOURS[row.verdict]](row.verdict.padEnd(INDENT))}${paint.bold(terminal.clip(name, width - INDENT, 'start'))}`;
  const intakes = [...row.intakes.filter((one) => !isInOrder(one)), ...(isBrief ? [] : row.intakes.filter(isInOrder))];
  const rest = intakes.length - MAX_INTAKES;
  return [
    ...(fits ? [`${head}  ${facts}`] : [head, terminal.wrap(facts, INDENT)]),
    ...intakes.slice(0, MAX_INTAKES).map((intake) => drawIntake(intake, terminal)),
    ...(rest > 0 ? [paint.dim(terminal.wrap(`and ${count(rest, 'more intake')}`, INDENT))] : []),
  ];
}

export function drawServices(rows: readonly Row[], view: View, terminal: Terminal): string {
  return rows.flatMap((row) => drawRow(row, rows.length > FEW_SERVICES, view, terminal)).join('\n');
}
