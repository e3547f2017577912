/** Tells whether a program's stop is worse after an edit. Code is named by its text, because the edit moves it. */
import path from 'node:path';
import { isSelfKill } from '../../../rules/fixes/editing/calls.js';
import { RULES } from '../../../rules/index.js';
import type { Fault, Options, Rule } from '../../../rules/rule.js';
import { ts, type TS } from '../../source/compiler.js';
import { calleeOf, labelOf, type Site } from '../../source/site.js';
import { isFunction, runsAny } from '../../source/syntax.js';
import { boundOf, timerBehind, trialsOf } from '../../timeline/bounds.js';
import { eventsOf, keepsProcessAlive, type Shutdown } from '../../timeline/shutdown.js';
import type { Event, Runs, Timeline, Wait } from '../../timeline/timeline.js';
import { endOf } from '../../timeline/verdicts.js';

/** What one signal does to one program. */
export interface Stop {
  readonly runs: Runs;
  /** One for each handler that the signal runs. */
  readonly shutdowns: readonly Shutdown[];
}

export type OptionsOf = (rule: Rule, shutdown: Shutdown) => Options;

const STEPS: ReadonlySet<Event['kind']> = new Set(['stop', 'close', 'end-streams', 'unseen', 'metric']);

/** What the first list has more often than the second. */
export function surplus(items: readonly string[], others: readonly string[]): string[] {
  const left = new Map<string, number>();
  for (const other of others) left.set(other, (left.get(other) ?? 0) + 1);
  return items.filter((item) => {
    const count = left.get(item) ?? 0;
    left.set(item, count - 1);
    return count <= 0;
  });
}

function nameOf({ node }: Site, label = labelOf(node)): string {
  return `\`${label}\` in ${path.basename(node.getSourceFile().fileName)}`;
}

export function faultsOf({ shutdowns }: Stop, rule: Rule, optionsOf: OptionsOf): Fault[] {
  return shutdowns.flatMap((shutdown) => rule.inShutdown?.(shutdown, optionsOf(rule, shutdown)) ?? []);
}

function badEnding(name: string, timeline: Timeline): string[] {
  const [exit] = eventsOf(timeline, 'exit');
  if (!exit) return [`${name} does not end`];
  return exit.status === 0 ? [] : [`${name} ends by ${nameOf(exit.site)}, with status ${exit.status ?? 'unknown'}`];
}

/**
 * A slow run is kept alive for its work's sake, even once that is over. So an unref'd timer may end it there, where Node would
 * have left with the last wait, as the clean run does.
 */
function badSlowEnding({ clean, slow }: Runs): string[] {
  const exit = endOf(slow);
  const isOverBy = ({ order }: Event): boolean =>
    slow.waits.every(({ end }) => end && end.order < order) &&
    slow.timers.every(({ holdsProcess, fired, cleared }) => !holdsProcess || (fired ?? cleared));
  const wouldHaveLeft =
    endOf(clean)?.by === 'empty-loop' && exit?.cause?.timer.holdsProcess === false && isOverBy(exit);
  return wouldHaveLeft ? [] : badEnding('a slow stop', slow);
}

/** The budgets that may never run out: their timer is unref'd, and so is Node free to exit 0 over the stuck work. */
function idleBudgets(runs: Runs): string[] {
  return trialsOf(runs).flatMap((trial) => {
    const bound = boundOf(trial);
    const timer = bound && timerBehind(bound, trial.wait.begin)?.timer;
    const mayNotFire = timer && !timer.holdsProcess && !keepsProcessAlive(trial.wait);
    return mayNotFire ? [`nothing keeps the process alive for the timer on ${nameOf(trial.wait.begin.site)}`] : [];
  });
}

/** What only an edit that nobody looks at must not bring: a finding of any rule, on or off, an idle budget, a louder failure. */
export function newFault(before: Stop, after: Stop, optionsOf: OptionsOf): string | undefined {
  const faultsIn = (stop: Stop): string[] => [
    ...RULES.flatMap((rule) =>
      faultsOf(stop, rule, optionsOf).map(({ site }) => `${rule.name} reports ${nameOf(site)}`),
    ),
    ...idleBudgets(stop.runs),
    ...badSlowEnding(stop.runs),
  ];
  return (
    surplus(faultsIn(after), faultsIn(before))[0] ??
    worseFailures(before.runs, after.runs)[0] ??
    lostStep(before, after, isOwnDrain)
  );
}

/** What an edit must not add to. */
function harmsOf({ runs }: Stop, countsSlow: boolean): string[] {
  const { clean } = runs;
  return [
    ...badEnding('a clean stop', clean),
    ...(countsSlow ? badSlowEnding(runs) : []),
    ...eventsOf(clean, 'cut').map(({ site }) => `a clean stop cuts work at ${nameOf(site)}`),
  ];
}

/** What is wrong with the stop of a program that had no handler. */
export function faultOfNewStop({ runs: { clean } }: Stop): string | undefined {
  return eventsOf(clean, 'exit').length === 0 ? 'a clean stop does not end' : undefined;
}

/** The bad endings that an edit brings to a failed drain. One that used to hang is the better for any. */
function worseFailures(before: Runs, after: Runs): string[] {
  const endingsOf = ({ failed }: Runs): string[] =>
    [...failed.values()].flatMap((one) => badEnding('a failed drain', one));
  const hangsIn = ({ failed }: Runs): number =>
    [...failed.values()].filter((one) => eventsOf(one, 'exit').length === 0).length;
  return surplus(endingsOf(after), endingsOf(before)).slice(Math.max(0, hangsIn(before) - hangsIn(after)));
}

/** A wait of the project's own making has nothing left to do once an earlier one has seen to its work. */
function isOwnDrain({ kind, by }: Wait): boolean {
  return kind === 'drain' && by !== 'library' && by !== 'unknown';
}

/** What a run gets done before the process ends, which an edit must not take from. */
function stepsOf({ events, waits }: Timeline, counts: (wait: Wait) => boolean): string[] {
  const end = events.find(({ kind }) => kind === 'exit')?.order ?? Infinity;
  const finished = waits.filter((wait) => counts(wait) && wait.end?.how === 'finished' && wait.end.order < end);
  return [
    ...events.filter(({ kind, order }) => STEPS.has(kind) && order < end),
    ...finished.map(({ begin }) => begin),
  ].map(
    // An edit may add to a loop's condition.
    ({ site }) => nameOf(site, ts.isIterationStatement(site.node, false) ? 'while (…)' : calleeOf(site.node)),
  );
}

function lostStep(before: Stop, after: Stop, counts: (wait: Wait) => boolean): string | undefined {
  const [lost] = surplus(stepsOf(before.runs.clean, counts), stepsOf(after.runs.clean, counts));
  return lost && `a clean stop no longer gets through ${lost}`;
}

/** The first way in which a stop is worse than it was. */
export function worsening(before: Stop, after: Stop): string | undefined {
  const kindsIn = ({ runs }: Stop): string[] => runs.intakes.map(({ kind }) => kind);
  const [unstarted] = surplus(kindsIn(before), kindsIn(after));
  if (unstarted) return `start-up no longer leaves a ${unstarted} running`;
  // A slow stop that was killed anyway, or whose length is a guess, is no reason to go without a bound.
  const { slow } = before.runs;
  const slowMs = eventsOf(slow, 'exit')[0]?.at ?? 0;
  const countsSlow =
    !before.shutdowns.every(({ grace }) => grace && slowMs > grace.ms) &&
    !slow.timers.some(({ isAssumed, fired }) => isAssumed && fired);
  const [harm] = surplus(harmsOf(after, countsSlow), harmsOf(before, countsSlow));
  return harm ?? lostStep(before, after, (wait) => !isOwnDrain(wait));
}

/** Whether a handler ends by sending itself the signal again, whichever it was. It means to stop, though process 1 lives on. */
function raisesAgain({ handler: { entry } }: Shutdown): boolean {
  const isRaise = (node: TS.Node): boolean => isSelfKill(node) && node.arguments.some(ts.isIdentifier);
  const body = entry && isFunction(entry) ? entry.body : undefined;
  return body !== undefined && runsAny(body, isRaise) && !runsAny(body, ts.isIfStatement);
}

/** Whether a signal leaves the program running. One that was rehearsed with no intake runs out of work all the same. */
export function isReload({ runs: { clean }, shutdowns }: Stop): boolean {
  if (shutdowns.some(raisesAgain)) return false;
  const [exit] = eventsOf(clean, 'exit');
  return !exit || (exit.by === 'empty-loop' && eventsOf(clean, 'stop').length === 0);
}

/** All that a signal is seen to do, sent once and sent twice. */
export function recordOf({ runs: { clean, repeated } }: Stop): string {
  return JSON.stringify(
    [clean, repeated].map(({ events, waits, timers }) => [
      events.map((event) => [event.kind, nameOf(event.site), event.kind === 'exit' && event.status]),
      waits.map(({ begin }) => nameOf(begin.site)),
      timers.map(({ delayMs, holdsProcess }) => [delayMs, holdsProcess]),
    ]),
  );
}
