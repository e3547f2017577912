/** What can be said of the waits only once a run is over. */
import type { Machine } from '../interpreter/machine.js';
import type { PromiseObject } from '../interpreter/values.js';
import type { Dependency } from '../shutdown/notes.js';
import type { Run } from '../shutdown/run.js';
import type { Moment, Wait } from '../timeline/timeline.js';

/** Where no module is seen to list a hook, its turn is unknown: it may run before another clears its watchdog. */
function doubtOrderOfHooks(machine: Machine, run: Run): void {
  for (const { cleared, isSleep, repeats } of run.timers) {
    if (cleared?.handler?.library === undefined || isSleep || repeats) continue;
    for (const wait of run.waits.keys()) {
      const { tick, listener, handler, site } = wait.begin;
      if (tick !== cleared.tick || listener !== cleared.listener || !handler || handler === cleared.handler) continue;
      if (handler.isInOrder && cleared.handler.isInOrder) continue;
      wait.isUncertain = true;
      machine.gap(site.node, 'Another hook clears a timer that may bound this wait, and their order cannot be seen.');
    }
  }
}

/** A promise that work or a finished wait settled was not given up on. */
function isSettledByWork({ by, begin }: Wait, settled: Moment): boolean {
  return by === 'promise' && settled.tick > begin.tick && (settled.cause?.order ?? 0) < begin.order;
}

/** Works out from the promises that depend on a wait whether the path awaited it, and when it went on without it. */
function concludeWait(wait: Wait, promise: PromiseObject): void {
  const awaits: Dependency[] = [];
  const ended = wait.end?.order ?? Infinity;
  const reached = new Set([promise]);
  for (const source of reached) {
    if (source.hasEscaped) Object.assign(wait, { isUncertain: true, handedTo: source.handedTo });
    for (const dependency of source.dependencies ?? []) {
      const { settled } = dependency.dependant;
      if (!dependency.context.inLibrary) wait.isAwaited = true;
      if (dependency.isAwait) awaits.push(dependency);
      if (!settled || settled.order > ended) reached.add(dependency.dependant);
      else if (isSettledByWork(wait, settled)) wait.end ??= { ...settled, how: 'finished' };
      else if (!wait.left || settled.order < wait.left.order) wait.left = settled;
    }
  }
  const { left } = wait;
  if (left && !wait.end)
    wait.rejoined = awaits.find(({ order, dependant }) => order > left.order && !dependant.settled)?.context.site;
}

export function concludeWaits(machine: Machine, run: Run): void {
  for (const [wait, promise] of run.waits) concludeWait(wait, promise);
  doubtOrderOfHooks(machine, run);
}
