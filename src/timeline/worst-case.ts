import { memoise } from '../source/memoise.js';
import type { Site } from '../source/site.js';
import { boundOf, isUnbounded, trialsIn, trialsOf } from './bounds.js';
import { eventsOf, listenerOf, type Shutdown } from './shutdown.js';
import type { Firing, Handler, Moment, Timeline } from './timeline.js';

/** A stretch of a run that is spent on one thing. */
export interface Span {
  readonly site: Site;
  readonly handler: Handler | undefined;
  readonly from: number;
  readonly to: number;
}

export interface WorstCase {
  readonly ms: number;
  /** The sleeps and budgets that add up to it, in order. */
  readonly parts: readonly Span[];
}

/** The rehearsal's own ticks take a few milliseconds that the real thing does not. */
export function roundMs(ms: number): number {
  const grid = ms >= 1000 ? 100 : 10;
  return Math.round(ms / grid) * grid;
}

function isAssumed(firing: Firing | undefined): boolean {
  for (let step = firing; step; step = step.timer.armed.cause) if (step.timer.isAssumed) return true;
  return false;
}

/** The firings that anything waited for, or that the process ended by. */
const causesIn = memoise(({ events, waits, timers }: Timeline): ReadonlySet<Firing | undefined> => {
  const moments = [
    ...events.filter((event) => event.kind === 'exit' && event.by !== 'empty-loop'),
    ...waits.flatMap(({ begin, left, end }) => [begin, left, end]),
    ...timers.map(({ armed }) => armed),
  ];
  return new Set(moments.map((moment) => moment?.cause));
});

function hasEffect(firing: Firing, timeline: Timeline): boolean {
  return firing.timer.isSleep || firing.timer.polls || causesIn(timeline).has(firing);
}

/** The last thing that a handler does in a run, leaving out what follows a wait that may last for ever. */
function lastMoment(timeline: Timeline, { handler, runs }: Shutdown): Pick<Moment, 'at' | 'cause'> {
  const listener = listenerOf(timeline, handler);
  const isOwn = (moment: Moment): boolean =>
    moment.handler === handler || (moment.listener === listener && listener?.handler === handler);
  const trials = trialsIn(timeline).filter(({ wait }) => isOwn(wait.begin));
  const endless = trials.find((trial) => !boundOf(trial) && (isUnbounded(trial) || trial.wait.isUncertain));
  if (endless) return endless.wait.begin;
  const events = timeline.events.filter(
    (event) => isOwn(event) && !(event.kind === 'exit' && event.by === 'empty-loop'),
  );
  const ends = timeline.waits.filter(({ begin }) => isOwn(begin)).flatMap(({ left, end }) => left ?? end ?? []);
  const sleeps = timeline.timers.flatMap(({ armed, fired, holdsProcess, polls }) =>
    fired && holdsProcess && !polls && isOwn(armed) ? [{ at: fired.at, cause: fired }] : [],
  );
  // An exit does not wait for a timer that only tidies up.
  const exits = eventsOf(runs.clean, 'exit').some(({ by }) => by !== 'empty-loop');
  const counts = ({ cause }: Pick<Moment, 'cause'>): boolean => !exits || !cause || hasEffect(cause, timeline);
  const last = [...events, ...ends, ...sleeps]
    .filter(counts)
    .reduce<Pick<Moment, 'at' | 'cause'>>((latest, moment) => (moment.at > latest.at ? moment : latest), {
      at: 0,
      cause: undefined,
    });
  const watchdog = timeline.events.find(
    (event) => event.kind === 'exit' && event.cause && !event.cause.timer.isSleep && event.at < last.at,
  );
  return watchdog ?? last;
}

function partsOf(timeline: Timeline, end: number): Span[] {
  const timers = timeline.timers.flatMap(({ armed, fired, polls }) =>
    fired && !polls ? [{ site: armed.site, handler: armed.handler, from: armed.at, to: fired.at }] : [],
  );
  const waits = timeline.waits.flatMap(({ begin, left, end: ended }) =>
    (left ?? ended) ? [{ site: begin.site, handler: begin.handler, from: begin.at, to: (left ?? ended)?.at ?? 0 }] : [],
  );
  const spans = [...timers, ...waits]
    .filter(({ from, to }) => to - from >= 50)
    .sort((first, second) => first.from - second.from);
  const parts: Span[] = [];
  for (let until = end; ;) {
    const ended = spans.filter(({ from, to }) => from < until - 25 && to < until + 50);
    const latest = Math.max(...ended.map(({ to }) => to));
    const span = ended.find(({ to }) => to > latest - 50);
    if (!span) return parts;
    parts.unshift(span);
    until = span.from;
  }
}

/** The longest that a handler's sleeps and budgets can take. Undefined if one of their lengths is unknown. */
export const worstCaseOf = memoise((shutdown: Shutdown): WorstCase | undefined => {
  const { runs } = shutdown;
  const timelines = [runs.clean, runs.stuckWork, runs.stuckJobs ?? runs.slow, runs.slow, ...runs.stuck.values()];
  const endings = timelines.map((timeline) => ({ timeline, ...lastMoment(timeline, shutdown) }));
  if (endings.some(({ timeline, cause }) => timeline.hasAssumedTime || isAssumed(cause))) return undefined;
  const { timeline, at } = endings.reduce((longest, ending) =>
    roundMs(ending.at) > roundMs(longest.at) ? ending : longest,
  );
  return { ms: roundMs(at), parts: partsOf(timeline, at) };
});

export function isBounded({ handler, runs }: Shutdown): boolean {
  return !trialsOf(runs).some((trial) => trial.wait.begin.handler === handler && isUnbounded(trial));
}
