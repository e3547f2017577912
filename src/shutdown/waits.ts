/** Recognises the points at which the shutdown waits, and ends each as the scenario says. */
import { isLikelyAsync } from '../guesses/calls.js';
import { suggests } from '../guesses/suggests.js';
import { GUESSES } from '../guesses/table.js';
import { at } from '../interpreter/context.js';
import { callValue } from '../interpreter/evaluate/calls.js';
import { newPromise, settle } from '../interpreter/evaluate/promises.js';
import { OUT_OF_STEPS } from '../interpreter/halt.js';
import type { Machine } from '../interpreter/machine.js';
import { throwing } from '../interpreter/outcome.js';
import {
  Callable,
  Closure,
  makeError,
  Native,
  Thing,
  Unknown,
  type Holder,
  type PromiseObject,
  type Stored,
  type Value,
} from '../interpreter/values.js';
import { ts } from '../source/compiler.js';
import { keyOf, labelOf, type Site } from '../source/site.js';
import { lastName } from '../source/syntax.js';
import type { Wait } from '../timeline/timeline.js';
import { depend } from './dependencies.js';
import { LIMITS } from './limits.js';
import type { Run } from './run.js';
import { WORK_MS } from './work/jobs.js';

export type WaitFacts = Pick<Wait, 'kind' | 'by' | 'intake' | 'resource' | 'needsCallback'> &
  Partial<Pick<Wait, 'isAwaited' | 'isUncertain'>>;

/** How long a close or flush takes when it finishes promptly. A drain takes longer, so that work ends before it does. */
const CLOSE_MS = 1;
const DRAIN_MS = WORK_MS + 1;

/** Records that the path waits until `promise` settles. */
export function beginWait(
  machine: Machine,
  run: Run,
  promise: PromiseObject,
  facts: WaitFacts,
  site = machine.site,
): Wait {
  if (run.waits.size > LIMITS.waits) throw OUT_OF_STEPS;
  const place = `${run.listeners.indexOf(machine.notes.listener as never)}:${keyOf(site, 12)}`;
  const occurrence = (run.occurrences.get(place) ?? 0) + 1;
  run.occurrences.set(place, occurrence);
  const wait: Wait = {
    key: `${place}#${occurrence}`,
    begin: run.moment(site),
    isAwaited: true,
    isUncertain: false,
    isAtExit: machine.notes.atExit,
    feeders: [],
    streams: [],
    ...facts,
  };
  run.waits.set(wait, promise);
  if (wait.intake) run.waitsFor.set(wait.intake, [...(run.waitsFor.get(wait.intake) ?? []), wait]);
  machine.journal.set(promise, 'wait', wait);
  depend(machine, promise, machine.notes.executor);
  return wait;
}

function later(machine: Machine, due: number, owner: object, run: () => void): void {
  if (due < Infinity)
    machine.eventLoop.schedule({ context: machine.context, run, due, cause: machine.recorder.cause, owner });
}

function workEnd(machine: Machine, run: Run): number {
  return Math.max(machine.eventLoop.now, run.scenario.workEndsAt ?? 0);
}

/** A promise for something outside the process. The scenario says when it settles. */
export function outsideWait(machine: Machine, facts: WaitFacts, value?: Value, site?: Site): PromiseObject {
  const promise = newPromise(machine);
  const run = machine.shutdownRun;
  if (!run) {
    const activity = machine.run?.activityOf(machine.notes.job);
    if (activity) activity.didWork = true;
    machine.jobs.soon(() => settle(machine, promise, value));
    return promise;
  }
  const { key } = beginWait(machine, run, promise, facts, site);
  const { durations, fails } = run.scenario;
  const prompt = facts.kind === 'drain' ? workEnd(machine, run) + DRAIN_MS : machine.eventLoop.now + CLOSE_MS;
  const duration = durations?.get(key);
  const ending = key === fails ? throwing(makeError('the drain failed')) : value;
  later(machine, duration === undefined ? prompt : machine.eventLoop.now + duration, promise, () =>
    settle(machine, promise, ending),
  );
  return promise;
}

/** Ends the drains whose connections have been destroyed. */
export function cutDrains(machine: Machine, isCut: (drain: Wait) => boolean): void {
  const run = machine.run as Run;
  for (const [wait, promise] of run.waits) {
    if (wait.kind !== 'drain' || wait.end || !isCut(wait)) continue;
    wait.end = run.ending('cut');
    settle(machine, promise, undefined);
  }
}

/** A child process that is killed when a timer fires does exit, which ends the wait for that. */
export function noteKill(machine: Machine): void {
  const { node } = machine.site;
  if (
    !machine.recorder.cause ||
    !machine.isShuttingDown ||
    !ts.isCallExpression(node) ||
    lastName(node.expression) !== 'kill'
  )
    return;
  for (const [wait, promise] of (machine.run as Run).waits)
    if (wait.kind === 'call' && wait.begin.listener === machine.notes.listener)
      machine.journal.set(promise, 'hasEscaped', true);
}

/** The promise that an unknown value is taken to be, if any. `isAwaited` is false where it is merely returned. */
export function promiseOfUnknown(machine: Machine, value: Unknown, isAwaited: boolean): PromiseObject | undefined {
  const { call, isSettled, isForeign, isPending } = value.facts;
  if (value.promise || isSettled) return value.promise;
  // What was called before the signal has long since finished, unless it stands for work.
  const isOld = machine.isShuttingDown && !isPending && (!call || value.born < (machine.run as Run).born);
  if (isOld || (!isPending && call && !isLikelyAsync(call, machine.site.node, isAwaited))) return undefined;
  if (call?.mayBeBounded && machine.isShuttingDown)
    machine.gap(call.site.node, `\`${labelOf(call.site.node)}\` ${GUESSES.timeLimit.gap}.`, 'boundingWrappers');
  const facts: WaitFacts = isPending
    ? { kind: 'drain', by: 'promise' }
    : { kind: 'call', by: 'unknown', isUncertain: call?.mayBeBounded ?? false };
  const promise = outsideWait(
    machine,
    facts,
    new Unknown({ isSettled: true, isForeign }),
    isPending ? undefined : call?.site,
  );
  machine.journal.set(value, 'promise', promise);
  return promise;
}

/** The shutdown waits for a promise from before the signal, or one that work made: that is a drain. */
export function joinBackground(machine: Machine, promise: PromiseObject): void {
  const run = machine.run as Run;
  if (promise.wait || promise.context.notes.phase === 'shutdown') return;
  const { key } = beginWait(machine, run, promise, { kind: 'drain', by: 'promise' });
  const duration = run.scenario.durations?.get(key);
  const due = duration === undefined ? workEnd(machine, run) + 5 * DRAIN_MS : machine.eventLoop.now + duration;
  // What settles it may be out of sight, yet work that finishes does settle it.
  later(machine, due, promise, () => settle(machine, promise, new Unknown({ isSettled: true })));
}

function callbackIn(value: Value): Callable | undefined {
  if (value instanceof Callable) return value instanceof Native && value.settles?.rejects ? undefined : value;
  if (!(value instanceof Thing)) return undefined;
  const fulfils = ([name, field]: [string, Stored]): boolean =>
    field instanceof Native ? field.settles?.rejects === false : field instanceof Closure && suggests('resolver', name);
  return [...value.slots].find(fulfils)?.[1] as Callable | undefined;
}

/**
 * The shutdown stores a value in `holder`. If that leaves a promise's resolver where only work will find it,
 * as `new Promise((resolve) => this.waiters.push(resolve))` does, the promise is a drain.
 */
export function noteStored(machine: Machine, holder: Holder, value: Value, kind: Wait['kind'] = 'drain'): void {
  const run = machine.shutdownRun;
  const callback = run && holder.born < run.born && callbackIn(value);
  if (!callback) return;
  const promise = (callback instanceof Native && callback.settles?.promise) || machine.notes.executor;
  if (promise?.state !== 'pending' || promise.wait || promise.born < run.born || callback.born < promise.born) return;

  const called = newPromise(machine);
  const wait = beginWait(machine, run, called, { kind, by: 'promise' }, promise.context.site);
  depend(machine, called, promise);
  const prompt = (kind === 'drain' ? workEnd(machine, run) : machine.eventLoop.now) + 2 * DRAIN_MS;
  const duration = run.scenario.durations?.get(wait.key);
  later(machine, duration === undefined ? prompt : machine.eventLoop.now + duration, called, () => {
    settle(machine, called, undefined);
    if (promise.state === 'pending')
      machine.within(at(machine.context, wait.begin.site), () => callValue(machine, callback, undefined, []));
  });
}
