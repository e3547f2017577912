/** Turns what the interpreter tells into the record of a run. */

import type { Machine } from '../interpreter/machine.js';
import { render } from '../interpreter/render.js';
import type { Scope } from '../interpreter/scope.js';
import type { Notice, Observer } from '../interpreter/seam.js';
import type { PromiseObject } from '../interpreter/values.js';
import { ts } from '../source/compiler.js';
import { siteAt } from '../source/site.js';
import { depend } from './dependencies.js';
import { noteComparison } from './polling.js';
import type { Run } from './run.js';
import { noteCollectionChange, noteWrite } from './state/reads-and-writes.js';
import { joinBackground } from './waits.js';

function subscribed(machine: Machine, source: PromiseObject, dependant: PromiseObject, isAwait: boolean): void {
  const { site, inLibrary, notes } = machine.context;
  const isStarting = notes.phase === 'startup' && !machine.run && !inLibrary;
  if (machine.isShuttingDown) joinBackground(machine, source);
  else if (isStarting && site && machine.program.startsMoreAfter(site.node)) machine.startup.noteAwait(source);
  depend(machine, source, dependant, isAwait);
  depend(machine, source, notes.executor);
}

/** A piece of work has called the resolver that the shutdown left for it. */
function endWaitsFor(run: Run, promise: PromiseObject): void {
  for (const wait of run.unsettled.keys())
    if (
      !run.waits.get(wait)?.isHandled &&
      run.waits.get(wait)?.dependencies?.some(({ dependant }) => dependant === promise)
    )
      wait.end ??= run.ending('finished');
}

function settled(machine: Machine, promise: PromiseObject): void {
  const { journal, run, startup } = machine;
  if (run) journal.set(promise, 'settled', run.moment());
  else if (startup.timer) journal.set(promise, 'settledEarlyBy', startup.timer);
  if (!run || run.probe) return;
  const hasFailed = promise.state === 'rejected';
  if (promise.wait) promise.wait.end ??= run.ending(hasFailed ? 'failed' : 'finished');
  if (machine.jobs.piece && !machine.isShuttingDown) endWaitsFor(run, promise);
  if (promise.wait || promise.reactions.some(({ context }) => context.notes.phase !== 'work'))
    machine.jobs.interactions.note(machine.notes.job);
  if (hasFailed && machine.isShuttingDown) run.unhandled.push(promise);
}

function noteNeeded({ run, startup }: Machine, { node }: Scope, name: string): void {
  if (run && !run.probe && ts.isSourceFile(node)) startup.noteNameNeeded(node.fileName, name);
}

function saw(machine: Machine, notice: Notice): void {
  if (notice.kind === 'needed') return noteNeeded(machine, notice.scope, notice.name);
  if (notice.kind === 'throw') machine.jobs.runningPiece?.noteThrow();
  const run = machine.shutdownRun;
  if (!run) return;
  if (notice.kind === 'compared') noteComparison(machine, run, notice.node, notice.distance);
  else if (notice.kind === 'not-followed') machine.gap(siteAt(notice.node, machine.context.site).node, notice.reason);
  else if (notice.kind === 'throw')
    run.note({ kind: 'throw', text: render(notice.error) }, siteAt(notice.node, machine.context.site));
  else run.note({ kind: notice.kind });
}

export const OBSERVER: Observer = { writes: noteWrite, changes: noteCollectionChange, subscribed, settled, saw };
