/** The ways in which a process ends: by an exit, or by an error that nothing catches. */
import { at } from '../interpreter/context.js';
import { callValue } from '../interpreter/evaluate/calls.js';
import { Halt } from '../interpreter/halt.js';
import type { Machine } from '../interpreter/machine.js';
import { isThrow } from '../interpreter/outcome.js';
import { render } from '../interpreter/render.js';
import { likely, type Value } from '../interpreter/values.js';
import type { EventOf } from '../timeline/timeline.js';
import { noting, shutdownOf } from './notes.js';

const EXIT = new Halt('exit');

function listenersOf(machine: Machine, event: string): Value[] {
  return (machine.signals.process.listeners ?? [])
    .filter((listener) => listener.event === event)
    .map(({ callback }) => callback);
}

/** An exception or rejection that nothing caught. Before the signal it is put down to a wrong guess of ours. */
export function crash(machine: Machine, error: Value, isRejection: boolean): void {
  if (!machine.isShuttingDown) return;
  const own = isRejection ? listenersOf(machine, 'unhandledRejection') : [];
  const listeners = own.length > 0 ? own : listenersOf(machine, 'uncaughtException');
  machine.run?.note({ kind: 'uncaught', text: render(error) });
  if (listeners.length === 0) exitProcess(machine, 1, 'crash');
  for (const listener of listeners) callValue(machine, listener, undefined, [error]);
}

/** Calls a function from the event loop, where nothing can catch what it throws. */
export function runCallback(machine: Machine, callback: Value, args: readonly Value[], self?: Value): void {
  const result = callValue(machine, callback, self, args);
  if (isThrow(result)) crash(machine, result.value, false);
}

export function exitStatusOf(machine: Machine, code: Value): number | undefined {
  const status = likely(code ?? (machine.signals.process.slots.get('exitCode') as Value) ?? 0);
  return typeof status === 'number' || typeof status === 'string' ? Number(status) : undefined;
}

interface Manner {
  /** A signal ends it, so no `exit` listener runs. */
  readonly isKilled?: boolean;
  readonly remark?: string;
}

/** Ends the run of the listener on whose behalf the code runs. Other listeners go on, so that each is judged by itself. */
export function exitProcess(
  machine: Machine,
  code: Value,
  by: EventOf<'exit'>['by'],
  { isKilled, remark }: Manner = {},
): never {
  const { run } = machine;
  machine.jobs.noteAttemptToStop(!run || run.probe !== undefined);
  if (!run || run.probe) throw EXIT;
  const listener = machine.notes.listener ?? run.lastWriter;
  if (!listener) throw EXIT;
  if (!machine.isShuttingDown) {
    // The last job to finish exits, because it saw the listener's flag.
    machine.stack.moveTo(shutdownOf(listener, machine.site));
    run.note({ kind: 'woken' });
  }
  const status = exitStatusOf(machine, code);
  if (!machine.notes.atExit && !isKilled)
    for (const { event, callback, context } of machine.signals.process.listeners ?? [])
      if (event === 'exit')
        machine.within(noting(at(machine.context, context.site), { atExit: true }), () =>
          callValue(machine, callback, undefined, [status]),
        );
  run.note({ kind: 'exit', status, by, remark, unfinished: machine.jobs.piece?.unfinished });
  run.exited.add(listener);
  throw EXIT;
}
