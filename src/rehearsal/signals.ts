/** The two ends of a shutdown: listeners for the signal, and the exit. */
import type { EventOf, Handler } from '../timeline/timeline.js';
import { at, shutdownOf } from './context.js';
import { callValue } from './evaluate/calls.js';
import { enqueue } from './event-loop.js';
import { Halt, type Machine, type SignalListener } from './machine.js';
import { isThrow } from './outcome.js';
import { render } from './render.js';
import type { Run } from './runs/run.js';
import { likely, type Value } from './values.js';

const EXIT = new Halt('exit');

export function addSignalListener(
  machine: Machine,
  signal: string,
  callback: Value,
  once: boolean,
  handler: Handler | undefined,
  isFirst = false,
): void {
  const listener = { signal, callback, once, site: machine.site, handler };
  handler?.signals.add(signal);
  const others = machine.signalListeners;
  machine.journal.set(machine, 'signalListeners', isFirst ? [listener, ...others] : [...others, listener]);
}

export function removeSignalListeners(machine: Machine, signal: Value, callback?: Value): void {
  const stays = machine.signalListeners.filter(
    (listener) =>
      (signal !== undefined && listener.signal !== signal) ||
      (callback !== undefined && listener.callback !== callback),
  );
  if (!machine.run)
    machine.removedListeners = [
      ...machine.removedListeners,
      ...machine.signalListeners.filter((listener) => !stays.includes(listener)),
    ];
  machine.journal.set(machine, 'signalListeners', stays);
}

/** A start-up that removed its last listener for a signal went down a path that our guesses should not have taken. */
export function restoreLastListeners(machine: Machine): void {
  const isLast = ({ signal }: SignalListener): boolean =>
    !machine.signalListeners.some((other) => other.signal === signal);
  machine.signalListeners = [...machine.signalListeners, ...machine.removedListeners.filter(isLast)];
}

/** The first of these signals that anything listens for. */
export function firstHeard(machine: Machine, signals: readonly string[]): string | undefined {
  return signals.find((signal) => machine.signalListeners.some((listener) => listener.signal === signal));
}

/** Queues a call of every listener of the signal. */
export function deliverSignal(machine: Machine, run: Run, isRepeat: boolean): void {
  const { signal } = run.scenario;
  const listeners = machine.signalListeners.filter((listener) => listener.signal === signal);
  machine.journal.set(
    machine,
    'signalListeners',
    machine.signalListeners.filter((listener) => !listener.once || listener.signal !== signal),
  );
  for (const { callback, site, handler } of listeners) {
    const listener = { handler, registration: site, isRepeat };
    run.listeners.push(listener);
    enqueue(machine, shutdownOf(listener, site), () => {
      run.note({ kind: 'enter' });
      runCallback(machine, callback, [signal]);
    });
  }
}

function listenersOf(machine: Machine, event: string): Value[] {
  return (machine.process.listeners ?? [])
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

export function statusOf(machine: Machine, code: Value): number | undefined {
  const status = likely(code ?? (machine.process.slots.get('exitCode') as Value) ?? 0);
  return typeof status === 'number' || typeof status === 'string' ? Number(status) : undefined;
}

/** Ends the run of the listener on whose behalf the code runs. Other listeners go on, so that each is judged by itself. */
export function exitProcess(machine: Machine, code: Value, by: EventOf<'exit'>['by'], isIgnored = false): never {
  const { run } = machine;
  machine.triedToStop = !run || run.probe !== undefined;
  if (!run || run.probe) throw EXIT;
  const listener = machine.context.listener ?? run.lastWriter;
  if (!listener) throw EXIT;
  if (!machine.isShuttingDown) {
    // The last job to finish exits, because it saw the listener's flag.
    machine.context = shutdownOf(listener, machine.site);
    run.note({ kind: 'woken' });
  }
  const status = statusOf(machine, code);
  if (!machine.context.atExit)
    for (const { event, callback, context } of machine.process.listeners ?? [])
      if (event === 'exit')
        machine.within({ ...at(machine.context, context.site), atExit: true }, () =>
          callValue(machine, callback, undefined, [status]),
        );
  run.note({ kind: 'exit', status, by, isIgnored });
  run.exited.add(listener);
  throw EXIT;
}
