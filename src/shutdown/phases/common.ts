/** What the phases decide alike, unless one says otherwise. */

import { isLoggingCall } from '../../guesses/calls.js';
import type { Context } from '../../interpreter/context.js';
import type { CallSyntax } from '../../interpreter/evaluate/call-syntax.js';
import type { Machine } from '../../interpreter/machine.js';
import { throwing, type Abrupt } from '../../interpreter/outcome.js';
import { FOLLOW, type Phase } from '../../interpreter/seam.js';
import { backdated, likely, makeError, settledUnknown, type Unknown, type Value } from '../../interpreter/values.js';
import { ts, type TS } from '../../source/compiler.js';
import { siteAt } from '../../source/site.js';
import { assumedClause } from '../configurations.js';
import { noting, STARTUP } from '../notes.js';
import { LEADS } from '../program.js';
import { promiseOfUnknown } from '../waits.js';
import { woken } from '../waking.js';
import { namesStopFunction, skipEarlyStop } from './early-stops.js';

/** Does now what start-up would have done long ago, such as loading a module that nothing had needed. */
export function runAsStartup(machine: Machine, act: () => void, context: Context = STARTUP): void {
  const { stack, eventLoop } = machine;
  const { depth } = stack;
  if (machine.run ?? machine.jobs.piece) backdated(() => eventLoop.runTask(context, act));
  else eventLoop.runTask(context, act);
  stack.unwindTo(depth);
}

/** A `switch` goes the way that the configuration says, or else the way that leads to a handler. */
function clause(machine: Machine, value: Unknown, clauses: readonly TS.Node[]): number | undefined {
  const assumed = assumedClause(machine, value, clauses);
  if (assumed !== undefined) return assumed;
  const leads = clauses.map((one) => machine.program.leadOf(one));
  const strongest = Math.max(...leads);
  return strongest === LEADS.nowhere && value !== likely(value) ? undefined : leads.indexOf(strongest);
}

/** The same timer for another item is not a timer that recurs. */
function nextItem({ context }: Machine, { notes: { timers } }: Context): Context {
  return context.notes.timers === timers ? context : noting(context, { timers });
}

/** Only a second signal is believed to find a variable empty: the first run of the shutdown has emptied it. */
function readOfNothing({ run, context }: Machine, node: TS.Node): Abrupt | undefined {
  if (!run) return undefined;
  if (!context.notes.listener?.isRepeat || run.readFromNothing.has(node)) return void run.readFromNothing.add(node);
  run.note({ kind: 'throw', text: 'TypeError' }, siteAt(node, context.site));
  return throwing(makeError('Cannot read properties of null', 'TypeError'));
}

/** A job that sets the exit status, unaware of the shutdown, is on an error path that only our guesses took it down. */
function ignoresWrite({ signals, notes: { job }, run }: Machine, target: Value, name: string | undefined): boolean {
  return target === signals.process && name === 'exitCode' && job !== undefined && !run?.alerted.has(job.intake);
}

function mayRun({ run }: Machine, { notes }: Context): boolean {
  return !run || !(run.hasExited(notes.listener) || (run.probe && notes.phase === 'shutdown'));
}

export const COMMON = {
  throws: true,
  branch: (_machine, _branch, holds) => holds,
  entry: () => undefined,
  clause,
  nextItem,
  readOfNothing,
  ignoresWrite,
  promiseOf: promiseOfUnknown,
  resume: woken,
  mayRun,
  load: (machine, _source, start) => runAsStartup(machine, start),
  catchUp: runAsStartup,
} satisfies Partial<Phase>;

/** What start-up and work put in place of a log, which matters only in a shutdown, and of a call that would begin one. */
export function standInBeforeShutdown({ node, target }: CallSyntax, machine: Machine): Value | typeof FOLLOW {
  if (ts.isNewExpression(node)) return FOLLOW;
  if (ts.isCallExpression(node) && isLoggingCall(node, machine.program.settings)) {
    if (machine.recorder.cause) machine.run?.note({ kind: 'work-log' });
    return settledUnknown();
  }
  return namesStopFunction(machine, target) ? skipEarlyStop(machine, node) : FOLLOW;
}
