/** Recognises the points at which the shutdown waits, and ends each as the scenario says. */
import { isLikelyAsync } from '../guesses/calls.js';
import { GUESSES } from '../guesses/table.js';
import { newPromise, settle } from '../interpreter/evaluate/promises.js';
import { OUT_OF_STEPS } from '../interpreter/halt.js';
import type { Machine } from '../interpreter/machine.js';
import { throwing } from '../interpreter/outcome.js';
import { makeError, Unknown, type PromiseObject, type Value } from '../interpreter/values.js';
import { ts } from '../source/compiler.js';
import { keyOf, labelOf } from '../source/site.js';
import { lastName } from '../source/syntax.js';
import { isOpen } from '../timeline/shutdown.js';
import type { Wait } from '../timeline/timeline.js';
import { depend } from './dependencies.js';
import { asStep } from './interruption.js';
import { LIMITS } from './limits.js';
import type { Run } from './run.js';
import { WORK_MS } from './work/jobs.js';
import type { Piece } from './work/piece.js';

export type WaitFacts = Pick<Wait, 'kind' | 'by' | 'intake' | 'resource' | 'needsCallback'> &
  Partial<Pick<Wait, 'isAwaited' | 'isUncertain'>>;

/** How long a close or flush takes when it finishes promptly. A drain takes longer, so that work ends before it does. */
const CLOSE_MS = 1;
export const DRAIN_MS = WORK_MS + 1;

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

export function later(machine: Machine, due: number, owner: object, run: () => void): void {
  if (due < Infinity)
    machine.eventLoop.schedule({ context: machine.context, run, due, cause: machine.recorder.cause, owner });
}

export function workEnd(machine: Machine, run: Run): number {
  return Math.max(machine.eventLoop.now, run.scenario.workEndsAt ?? 0);
}

/** A promise for an outside call of start-up or work. */
export function outsideCall(machine: Machine, value: Value, site = machine.site, text?: string): PromiseObject {
  const promise = newPromise(machine);
  const activity = machine.run?.activityOf(machine.notes.job);
  if (activity) activity.didWork = true;
  const piece = machine.jobs.runningPiece;
  const ending = piece && piece.choices.failingCall === piece.calls.length ? throwing(new Unknown()) : value;
  machine.jobs.soon(() => settle(machine, promise, ending), { kind: 'call', site, text });
  return asStep(machine, promise, site);
}

/** A promise for something outside the process. The scenario says when it settles. */
export function outsideWait(machine: Machine, facts: WaitFacts, value?: Value, site = machine.site): PromiseObject {
  const run = machine.shutdownRun;
  if (!run) return outsideCall(machine, value, site);
  const promise = newPromise(machine);
  const { key } = beginWait(machine, run, promise, facts, site);
  const { durations, fails } = run.scenario;
  const { piece } = machine.jobs;
  if (facts.kind !== 'drain') piece?.noteCall({ kind: 'call', site });
  // Such a wait ends when the library lets go of the piece.
  if (piece?.holdsUp(facts) && !durations?.has(key)) return promise;
  const prompt = facts.kind === 'drain' && !piece ? workEnd(machine, run) + DRAIN_MS : machine.eventLoop.now + CLOSE_MS;
  const duration = durations?.get(key);
  const ending = key === fails ? throwing(makeError('the drain failed')) : value;
  later(machine, duration === undefined ? prompt : machine.eventLoop.now + duration, promise, () =>
    settle(machine, promise, ending),
  );
  return promise;
}

/** Ends the libraries' waits that no longer wait for the piece of work. */
export function endFreedWaits(machine: Machine, run: Run, piece: Piece): void {
  for (const [wait, promise] of run.waits) {
    if (wait.end || wait.by !== 'library' || piece.holdsUp(wait) || run.scenario.durations?.has(wait.key)) continue;
    if (machine.eventLoop.scheduled.some(({ owner }) => owner === promise)) continue;
    machine.within(promise.context, () =>
      later(machine, machine.eventLoop.now + CLOSE_MS, promise, () => settle(machine, promise, undefined)),
    );
  }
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
    new Unknown({ isSettled: true, isForeign, source: value.facts.source }),
    isPending ? undefined : call?.site,
  );
  machine.journal.set(value, 'promise', promise);
  return promise;
}

/** The shutdown waits for a promise from before the signal, or one that work made: that is a drain. */
export function joinBackground(machine: Machine, promise: PromiseObject): void {
  const run = machine.run as Run;
  if (promise.wait || promise.context.notes.phase === 'shutdown') return;
  const wait = beginWait(machine, run, promise, { kind: 'drain', by: 'promise' });
  const duration = run.scenario.durations?.get(wait.key);
  const due = duration === undefined ? workEnd(machine, run) + 5 * DRAIN_MS : machine.eventLoop.now + duration;
  // What settles it may be out of sight, yet work that finishes does settle it.
  const end = (): void => settle(machine, promise, new Unknown({ isSettled: true }));
  if (machine.jobs.piece) run.unsettled.set(wait, end);
  else later(machine, due, promise, () => hangsOnOtherWait(run, promise) || end());
}

/** Whether a promise is seen to hang on one of the shutdown's own waits, which is then what it is stuck at. */
export function hangsOnOtherWait(run: Run, promise: PromiseObject): boolean {
  const reached = new Set([...run.waits].flatMap(([wait, own]) => (isOpen(wait) && own !== promise ? own : [])));
  for (const source of reached)
    for (const { dependant } of source.dependencies ?? []) if (dependant.state === 'pending') reached.add(dependant);
  return reached.has(promise);
}
