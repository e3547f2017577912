import { mayStopIntake } from '../guesses/calls.js';
import type { Settings } from '../settings/settings.js';
import { ts, type TS } from '../source/compiler.js';
import { memoise, remember } from '../source/memoise.js';
import type { Line } from '../source/place.js';
import { setOf } from '../source/sets.js';
import type { Site } from '../source/site.js';
import { contains } from '../source/syntax.js';
import type { EarlyRun, Event, EventOf, Handler, Listener, Moment, Runs, Timeline, Wait } from './timeline.js';

/** The grace period that applies to a handler, and where it came from. */
export interface GraceSource {
  readonly ms: number;
  /** A phrase such as "Kubernetes' default for deploy/api.yaml:3" or "the `grace` setting". */
  readonly source: string;
  readonly at: Line | undefined;
  /** The settings give it, or every deployment writes this same value. */
  readonly isStated: boolean;
}

/** One handler in one process: what a rule is asked about. */
export interface Shutdown {
  readonly handler: Handler;
  readonly runs: Runs;
  readonly grace: GraceSource | undefined;
  readonly settings: Settings;
  /** What is assumed of the service's own settings, as a clause. Undefined for its usual configuration. */
  readonly condition: string | undefined;
  /** What goes on sending requests for a while after the signal, as a phrase, where nothing delays the signal. */
  readonly lateRouter?: string;
  /** Starts the program again and interrupts it. Undefined if it waits for nothing between its handler and its intake. */
  readonly early?: () => EarlyRun | undefined;
}

/** An exit that is put off for longer than this is a last resort, and no pause for the logs. */
const LAST_RESORT_MS = 1000;

const eventsByKind = memoise(({ events }: Timeline) =>
  remember((kind: Event['kind']) => events.filter((event) => event.kind === kind)),
);

export function eventsOf<Kind extends Event['kind']>(
  timeline: Timeline,
  kind: Kind,
  handler?: Handler,
): readonly EventOf<Kind>[] {
  const all = eventsByKind(timeline)(kind) as EventOf<Kind>[];
  return handler ? all.filter((event) => event.handler === handler) : all;
}

/** Whether a wait has neither ended nor been given up on. */
export function isOpen(wait: Wait): boolean {
  return !wait.end && !wait.left;
}

export function waitsOf(timeline: Timeline, handler: Handler): Wait[] {
  return timeline.waits.filter(({ begin }) => begin.handler === handler);
}

export function drainsOf(timeline: Timeline, handler?: Handler): Wait[] {
  return (handler ? waitsOf(timeline, handler) : timeline.waits).filter(({ kind }) => kind === 'drain');
}

/** The listener on whose behalf a handler runs: itself or, for a hook, the one that runs the hooks. */
export function listenerOf(timeline: Timeline, handler: Handler): Listener | undefined {
  return eventsOf(timeline, 'enter', handler)[0]?.listener;
}

/** Where a listener ends the process on purpose or by crashing. */
export function exitOf(timeline: Timeline, listener: Listener | undefined): EventOf<'exit'> | undefined {
  return eventsOf(timeline, 'exit').find((exit) => exit.listener === listener && exit.by !== 'empty-loop');
}

/** Whether an exit is a time limit's: it fails, or its timer is long and fires only if something else holds the process. */
export function isWatchdogExit({ cause, status }: EventOf<'exit'>): boolean {
  if (!cause || cause.timer.polls) return false;
  const { isSleep, holdsProcess, delayMs } = cause.timer;
  return (Boolean(status) && !isSleep) || (!holdsProcess && delayMs > LAST_RESORT_MS);
}

/** Whether a run ends the process without waiting for a watchdog, or for the event loop to empty. */
export function exitsByItself(events: readonly Event[]): boolean {
  return events.some((event) => event.kind === 'exit' && event.by !== 'empty-loop' && !isWatchdogExit(event));
}

/** Where a run throws because its code cannot work. */
export function mistakesIn(timeline: Timeline): EventOf<'throw'>[] {
  return eventsOf(timeline, 'throw').filter(({ mistake }) => mistake !== undefined);
}

const STEPS = setOf('stop close cut end-streams unseen write');

function stepsOf({ events, waits }: Timeline): Moment[] {
  const acts = events.filter((event) => STEPS.has(event.kind) || (event.kind === 'exit' && event.by === 'project'));
  return [...acts, ...waits.map(({ begin }) => begin)].sort((first, second) => first.order - second.order);
}

/** The first step that a mistake keeps the clean run from. The statement that fails, and an exit for an exit, do not count. */
export const skippedStepOf = memoise(({ clean, mended }: Runs): Site | undefined => {
  if (clean === mended) return undefined;
  const taken = new Set(stepsOf(clean).map(({ site }) => site.node));
  const failing = mistakesIn(clean).flatMap(({ site }) => ts.findAncestor(site.node, ts.isStatement) ?? []);
  const exits = eventsOf(clean, 'exit').some(({ by }) => by !== 'crash');
  const isSkipped = (step: Moment): boolean =>
    !taken.has(step.site.node) &&
    !failing.some((statement) => ts.isExpressionStatement(statement) && contains(statement, step.site.node)) &&
    !(exits && eventsOf(mended, 'exit').includes(step as EventOf<'exit'>));
  return stepsOf(mended).find(isSkipped)?.site;
});

/** Whether a handler fails although nothing is stuck. That is a crash or a wrong guess of ours, and explains the rest. */
export function failsWhenClean({ handler, runs }: Shutdown): boolean {
  const { clean } = runs;
  const exit = exitOf(clean, listenerOf(clean, handler));
  const hasThrown = eventsOf(clean, 'throw').some(({ listener }) => listener === exit?.listener);
  const isCutShort = skippedStepOf(runs) !== undefined;
  return isCutShort || ((exit?.status ?? clean.exitCode) === 1 && (hasThrown || clean.exitCode === 1));
}

/** Whether the path calls something out of sight that may stop intake, drain it or exit. */
export function hasBlindSpot(timeline: Timeline): boolean {
  return (
    !timeline.isComplete ||
    timeline.waits.some(({ isUncertain }) => isUncertain) ||
    eventsOf(timeline, 'unseen').some(({ isOpaque, name }) => isOpaque || mayStopIntake(name))
  );
}

/** Whether any of these events is a call of unseen code, such as an unknown package's stop, exit or log. */
export function callsUnseen(events: readonly Event[]): boolean {
  return events.some(({ kind }) => kind === 'unseen');
}

/** Whether Node is sure to stay alive while a wait is stuck. A promise does not hold it; a connection or a poll does. */
export function keepsProcessAlive({ by, kind, intake }: Wait): boolean {
  return by === 'polling' || (by === 'library' && intake?.kind !== 'queue') || (by === 'unknown' && kind === 'drain');
}

const eventsByNode = memoise(({ events }: Timeline): ReadonlyMap<TS.Node, readonly Event[]> => {
  const index = new Map<TS.Node, Event[]>();
  for (const event of events) {
    const known = index.get(event.site.node);
    if (known) known.push(event);
    else index.set(event.site.node, [event]);
  }
  return index;
});

/** What one piece of code did in a run. */
export function eventsAt(timeline: Timeline, node: TS.Node): readonly Event[] {
  return eventsByNode(timeline).get(node) ?? [];
}
