/** Boils the runs of a handler, or of a whole service, down to the answers that a report gives. */
import type { Service } from '../../rules/rule.js';
import { once } from '../source/memoise.js';
import { labelOf, placeOf } from '../source/site.js';
import type { Shutdown } from '../timeline/shutdown.js';
import type { Intake, Runs } from '../timeline/timeline.js';
import { verdictsOf, type Answer } from '../timeline/verdicts.js';
import { isBounded, worstCaseOf } from '../timeline/worst-case.js';
import type { Candidate } from './answers.js';
import { explanationsOf, storiesOf } from './explanations.js';
import { leftToRunner } from './gaps.js';
import type { Process } from './process.js';
import type { HandlerSummary, IntakeSummary, ServiceSummary } from './report.js';

const WORST_FIRST: readonly Answer[] = ['no', 'unknown', 'yes'];

function describe({ kind, site }: Intake): Pick<IntakeSummary, 'kind' | 'label' | 'at'> {
  return { kind, label: labelOf(site.node), at: placeOf(site.node) };
}

function intakesOf(runs: Runs): IntakeSummary[] {
  const isOpen = leftToRunner(runs).length > 0;
  return verdictsOf(runs).map(({ intake, stopped, drained, bounded }) => ({
    ...describe(intake),
    stopped,
    drained,
    bounded: isOpen && bounded === 'no' ? 'unknown' : bounded,
  }));
}

/** With no listener Node ends at once, unless it is process 1. */
function unheardIntakesOf({ intakes, unseenListener, deployment }: Service): IntakeSummary[] {
  const ends = deployment?.isProcessOne ? 'no' : 'yes';
  const answers = unseenListener
    ? ({ stopped: 'unknown', drained: 'unknown', bounded: 'unknown' } as const)
    : ({ stopped: 'no', drained: 'no', bounded: ends } as const);
  return intakes.map((intake) => ({ ...describe(intake), ...answers }));
}

/** One row for an intake, with its worst answers in any configuration. */
function worstOf(intakes: readonly IntakeSummary[]): IntakeSummary[] {
  const rows = new Map<string, IntakeSummary>();
  for (const intake of intakes) {
    const key = `${intake.at.file}:${intake.at.start}`;
    const known = rows.get(key) ?? intake;
    const worse = (question: 'stopped' | 'drained' | 'bounded'): Answer =>
      WORST_FIRST.find((answer) => answer === known[question] || answer === intake[question]) as Answer;
    rows.set(key, { ...known, stopped: worse('stopped'), drained: worse('drained'), bounded: worse('bounded') });
  }
  return [...rows.values()];
}

export function summariseHandler(id: string, shutdown: Shutdown, entry: string): HandlerSummary {
  const { handler, grace } = shutdown;
  const stories = storiesOf(shutdown);
  return {
    id,
    entry,
    grace,
    stories,
    registrations: handler.registrations.map(placeOf).sort((first, second) => first.start - second.start),
    signals: [...handler.signals].sort(),
    worstCaseMs: worstCaseOf(shutdown)?.ms,
    bounded: isBounded(shutdown),
    intakes: intakesOf(shutdown.runs),
    outcomes: { clean: stories.clean.outcome, stuck: stories.stuck.outcome },
  };
}

/** Signals that call the same listeners are rehearsed once, under the first of them. */
function runsFor({ runs, signals }: Process, sent: readonly string[]): readonly Runs[] {
  const exact = runs.filter(({ signal }) => sent.includes(signal));
  return exact.length === 0 && sent.some((signal) => signals.has(signal)) ? runs.slice(0, 1) : exact;
}

export function summariseService({ program, ways, settings, grace }: Candidate): ServiceSummary {
  const { id, entry, subcommand } = program;
  const named = [...program.shutdowns.values()];
  const processes = [...program.processes];
  const sent = ways.flatMap(({ signal }) => signal ?? []);
  const signals = [
    ...new Set(sent.length > 0 ? sent : [named[0]?.shutdown.runs.signal ?? (settings.signals[0] as string)]),
  ];
  const isSent = (signal: string): boolean => signals.includes(signal);
  const shutdowns = named
    .map(({ shutdown }) => shutdown)
    .filter(({ handler, runs }) => isSent(runs.signal) || [...handler.signals].some(isSent));
  // A library may listen with no handler of the project's.
  const stops =
    shutdowns.length > 0
      ? shutdowns
      : processes.flatMap((process) =>
          runsFor(process, signals).map((runs) => ({ runs, condition: process.condition })),
        );
  // A listener that start-up had to be steered to is one that it may well reach.
  const deaf = ways.filter(
    ({ signal, signals: heard, unseenListener }) =>
      signal && !heard.has(signal) && !(unseenListener && processes.some((one) => one.signals.has(signal))),
  );
  const intakes = worstOf([
    ...[...new Set(stops.map(({ runs }) => runs))].flatMap(intakesOf),
    ...deaf.flatMap(unheardIntakesOf),
  ]);
  const times = shutdowns.map((shutdown) => worstCaseOf(shutdown)?.ms);
  const isKnown =
    times.every((ms) => ms !== undefined) &&
    stops.every(({ runs }) => leftToRunner(runs).length === 0) &&
    (times.length > 0 || (deaf.length > 0 && !deaf.some(({ unseenListener }) => unseenListener)));
  const graces = shutdowns.flatMap((shutdown) => shutdown.grace ?? []).sort((first, second) => first.ms - second.ms);
  return {
    id,
    entry,
    subcommand,
    signals,
    isHandled: deaf.length === 0,
    handlers: [...new Set(named.map((one) => one.id))],
    intakes,
    worstCaseMs: isKnown ? Math.max(0, ...times) : undefined,
    bounded: shutdowns.every(isBounded) && intakes.every(({ bounded }) => bounded !== 'no'),
    grace: graces[0] ?? grace(),
    explanations: once(() => explanationsOf(stops.length > 0 ? stops : named.map(({ shutdown }) => shutdown))),
  };
}
