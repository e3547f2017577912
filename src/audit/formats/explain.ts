import path from 'node:path';
import type { Explanation, Outcome, Story, StoryStep } from '../../analysis/report.js';
import type { Row } from '../result.js';
import { describeWorstCase, duration, nameOfService } from './phrases.js';
import type { Terminal } from './terminal.js';
import { type View } from './view.js';

const KIND_WIDTH = 8;
const TIME_WIDTH = 9;
const MAX_PLACE_WIDTH = 18;
const MIN_BAR_WIDTH = 14;
/** The indent, and a space between each two of the five columns. */
const SPACING = 6;
/** The rehearsal gives prompt work a few milliseconds, which say nothing about the real thing. */
const PROMPT_MS = 100;
const REMARKS = { cut: 'cut off', unbounded: 'no bound', uncertain: 'unknown' };
const LEGEND = '● happens   █ takes time   ░ may take   ┄ timer runs   ▶ never ends   │ killed';

/** The columns of one drawing, and the time that the bar's width stands for. */
interface Layout {
  readonly label: number;
  readonly place: number;
  readonly bar: number;
  readonly spanMs: number;
  readonly graceMs: number | undefined;
  readonly nameOf: (step: StoryStep) => string;
}

function isWait({ kind }: StoryStep): boolean {
  return kind === 'wait' || kind === 'drain';
}

/** A step in a loop gets one row, from its first turn to its last. */
function mergeRepeats(steps: readonly StoryStep[]): StoryStep[] {
  const rows = new Map<string, StoryStep>();
  for (const step of steps) {
    const key = JSON.stringify([step.kind, step.label, step.at.file, step.at.line]);
    const first = rows.get(key) ?? step;
    const isInstant = !isWait(step) && first.endMs === first.startMs;
    rows.set(key, isInstant || first.endMs === undefined ? first : { ...first, endMs: step.endMs });
  }
  return [...rows.values()];
}

function layOut(stories: Explanation, { grace }: Row, terminal: Terminal): Layout {
  const steps = [...stories.clean.steps, ...stories.stuck.steps];
  const files = [...new Set(steps.map((step) => step.at.file))];
  const nameOf = ({ at }: StoryStep): string => {
    const isShared = files.some((file) => file !== at.file && path.basename(file) === path.basename(at.file));
    return at.file
      .split('/')
      .slice(isShared ? -2 : -1)
      .join('/');
  };
  const widest = (texts: string[]): number => texts.reduce((most, text) => Math.max(most, terminal.measure(text)), 1);
  const room = terminal.width - KIND_WIDTH - TIME_WIDTH - SPACING;
  const place = Math.min(
    widest(steps.map((step) => `${nameOf(step)}:${step.at.line}`)),
    Math.max(MAX_PLACE_WIDTH, Math.floor(room / 3)),
  );
  const label = Math.min(widest(steps.map((step) => step.label)), room - place - MIN_BAR_WIDTH);
  const ends = steps.map(({ startMs, endMs = startMs, boundMs = 0 }) => Math.max(endMs, startMs + boundMs));
  const spanMs = ends.reduce((most, ms) => Math.max(most, ms), grace?.ms ?? 0);
  return { label, place, bar: room - place - label, spanMs, graceMs: grace?.ms, nameOf };
}

function cellAt(ms: number, { bar, spanMs }: Layout): number {
  return spanMs > 0 ? Math.round((ms / spanMs) * (bar - 1)) : 0;
}

function drawBar(step: StoryStep, layout: Layout): string {
  const { startMs, endMs, boundMs } = step;
  const last = layout.bar - 1;
  const cells = Array<string>(layout.bar).fill(' ');
  const start = cellAt(startMs, layout);
  const glyph = step.kind === 'watchdog' ? '┄' : '█';
  if (isWait(step) && boundMs !== undefined) cells.fill('░', start, cellAt(startMs + boundMs, layout) + 1);
  if (endMs === undefined) cells.fill(glyph, start, last).fill('▶', last);
  else if (endMs - startMs >= PROMPT_MS) cells.fill(glyph, start, cellAt(endMs, layout) + 1);
  else cells[start] = '●';
  const killed = layout.graceMs === undefined ? undefined : cellAt(layout.graceMs, layout);
  if (killed !== undefined && cells[killed] !== '●' && cells[killed] !== '▶') cells[killed] = '│';
  return cells.join('');
}

function describeTime(step: StoryStep): string {
  const { startMs, endMs, boundMs } = step;
  if (step.kind === 'watchdog' && boundMs !== undefined) return duration(boundMs);
  if (endMs === undefined) return 'for ever';
  if (step.remark) return REMARKS[step.remark];
  if (isWait(step) && boundMs) return `≤ ${duration(boundMs)}`;
  if (endMs > startMs) return duration(endMs - startMs);
  return startMs >= PROMPT_MS ? `at ${duration(startMs)}` : '';
}

function colourOf(step: StoryStep, graceMs: number | undefined): 'red' | 'yellow' | 'green' {
  const isLate = step.endMs === undefined || step.endMs > (graceMs ?? Infinity);
  if (isLate || step.remark === 'cut') return 'red';
  const isRisky = step.kind === 'deadline' || step.kind === 'cut' || step.remark !== undefined;
  return isRisky ? 'yellow' : 'green';
}

function drawStep(step: StoryStep, layout: Layout, { paint, clip, fit }: Terminal): string {
  const colour = paint[colourOf(step, layout.graceMs)];
  const kind = fit(step.kind === 'stop-intake' ? 'stop' : step.kind, KIND_WIDTH);
  const line = `:${step.at.line}`;
  const place = paint.dim(fit(clip(layout.nameOf(step), layout.place - line.length) + line, layout.place));
  const timing = `${drawBar(step, layout)} ${describeTime(step)}`.trimEnd();
  return `  ${kind} ${fit(step.label, layout.label)} ${place} ${colour(timing)}`;
}

function describeOutcome({ ending, status, atMs }: Outcome, graceMs: number | undefined): string {
  if (ending === 'hangs') {
    return `Never exits: the platform kills it ${graceMs === undefined ? 'when the grace period ends' : `at ${duration(graceMs)}`}.`;
  }
  const isTimed = atMs !== undefined && atMs >= PROMPT_MS;
  const exit = `${status === undefined ? '' : ` with status ${status}`}${isTimed ? ` at ${duration(atMs)}` : ''}`;
  if (!isTimed || graceMs === undefined) return `Exits${exit}.`;
  if (atMs >= graceMs) return `Would exit${exit}, but the platform kills it at ${duration(graceMs)}.`;
  return `Exits${exit}, with ${duration(graceMs - atMs)} to spare.`;
}

function drawStory(
  title: string,
  { steps, outcome }: Story,
  layout: Layout,
  terminal: Terminal,
  losses: readonly string[] = [],
): string {
  const { paint, fit, wrap } = terminal;
  const axis = layout.spanMs > 0 ? `0${duration(layout.spanMs).padStart(layout.bar - 1)}` : '';
  const isKilled = outcome.ending === 'hangs' || (outcome.atMs ?? 0) >= (layout.graceMs ?? Infinity);
  const heading = axis ? fit(title, KIND_WIDTH + layout.label + layout.place + 3) : title;
  return [
    `  ${paint.bold(heading)}${paint.dim(axis)}`,
    ...mergeRepeats(steps).map((step) => drawStep(step, layout, terminal)),
    (isKilled ? paint.red : paint.green)(wrap(describeOutcome(outcome, layout.graceMs), 2)),
    ...losses.map((label) => paint.red(wrap(`The work of \`${label}\` is cut off.`, 2))),
  ].join('\n');
}

function drawStop(explanation: Explanation, row: Row, terminal: Terminal): string[] {
  const { clean, stuck, losses, condition, signal } = explanation;
  const layout = layOut(explanation, row, terminal);
  const isSent = row.isHandled || row.signals.includes(signal);
  const when = [!isSent && `on ${signal}, which it is not sent`, condition && `where ${condition}`]
    .filter(Boolean)
    .join(', ');
  const isSame =
    stuck.steps.filter(isWait).every(({ remark }) => remark === 'cut') && stuck.outcome.ending === clean.outcome.ending;
  return [
    ...(when ? [terminal.wrap(`${when.charAt(0).toUpperCase()}${when.slice(1)}:`, 2)] : []),
    drawStory('When all goes well', clean, layout, terminal, losses),
    isSame
      ? terminal.wrap('It waits for nothing, so a stuck job changes nothing.', 2)
      : drawStory(stuck.stuckAt ? `When ${stuck.stuckAt} is stuck` : 'When a job is stuck', stuck, layout, terminal),
  ];
}

function describeUnheard({ signals, bounded, worstCaseMs, explanations }: Row): string {
  const signal = signals.join(' or ');
  if (worstCaseMs === undefined) return `Nothing is seen to listen for ${signal}, so what it does is unknown.`;
  const isPartial = explanations().some((one) => signals.includes(one.signal));
  return `${isPartial ? 'In one configuration nothing' : 'Nothing'} listens for ${signal}, so ${bounded ? 'Node ends at once' : 'Node, as process 1, runs on until it is killed'}.`;
}

/** A start command that is at fault keeps the stop from going as it is drawn. */
function describeStart({ problems }: Row): string[] {
  const fault = problems.find(({ rule }) => rule === 'forward-stop-signal');
  if (!fault) return [];
  const effect = ['deaf', 'lost'].includes(fault.messageId) ? 'keeps the signal from Node' : 'cuts the stop short';
  return [`Its start command ${effect}. What follows holds once that is mended.`];
}

function drawService(row: Row, { cwd }: View, terminal: Terminal): string {
  const { paint, wrap } = terminal;
  const { grace, signals } = row;
  const gracePhrase = grace ? `${duration(grace.ms)} (${grace.source})` : 'unknown; state it with --grace';
  const heading = [
    paint.bold(wrap(`${nameOfService(cwd, row)} on ${signals.join(', ')}`, 0)),
    ...describeStart(row).map((text) => wrap(text, 2)),
    wrap(`Worst case: ${describeWorstCase(row)}. Grace period: ${gracePhrase}.`, 2),
    ...(row.isHandled ? [] : [wrap(describeUnheard(row), 2)]),
  ];
  return [heading.join('\n'), ...row.explanations().flatMap((one) => drawStop(one, row, terminal))].join('\n\n');
}

/** Draws each service's shutdown twice, with all going well and with a job stuck, against the grace period. */
export function explain(rows: readonly Row[], view: View, terminal: Terminal): string[] {
  const hasBars = rows.some((row) => row.explanations().length > 0);
  return [
    ...rows.map((row) => drawService(row, view, terminal)),
    ...(hasBars ? [terminal.paint.dim(terminal.wrap(LEGEND, 0))] : []),
  ];
}
