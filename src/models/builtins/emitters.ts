/** The methods of an event emitter. */

import { isEndEvent } from '../../guesses/calls.js';
import { callValue } from '../../interpreter/evaluate/calls.js';
import { getProperty } from '../../interpreter/evaluate/properties.js';
import type { Machine } from '../../interpreter/machine.js';
import { bind, each, type Abrupt } from '../../interpreter/outcome.js';
import { likely, List, Thing, type Behaviour, type EventListener, type Value } from '../../interpreter/values.js';
import { runCallback } from '../../shutdown/exit.js';
import { noteStored } from '../../shutdown/left-callbacks.js';
import { natives } from './natives.js';

function listenersFor(emitter: Value, event: Value): EventListener[] {
  return emitter instanceof Thing ? (emitter.listeners ?? []).filter((listener) => listener.event === event) : [];
}

function keepListeners(machine: Machine, emitter: Value, keeps: (listener: EventListener) => boolean): Value {
  if (emitter instanceof Thing && emitter.listeners)
    machine.journal.set(emitter, 'listeners', emitter.listeners.filter(keeps));
  return emitter;
}

declare module '../../interpreter/values.js' {
  interface Thing {
    /** Set on an emitter whose model says what a new listener leads to. */
    onListener?: (machine: Machine, event: string, callback: Value) => void;
  }
}

export function listen(machine: Machine, emitter: Thing, name: Value, callback: Value, once: boolean): void {
  const event = String(likely(name));
  const { context } = machine;
  if (event.startsWith('SIG')) machine.signals.noteReached(machine.site.node);
  machine.journal.set(emitter, 'listeners', [...(emitter.listeners ?? []), { event, callback, once, context }]);
  if (emitter.onListener) return emitter.onListener(machine, event, callback);
  if (endsResponse(machine, emitter, event)) machine.jobs.soon(() => runCallback(machine, callback, [], emitter));
  else if (!emitter.isOpen && event !== 'error') noteStored(machine, emitter, callback);
  else if (isEndEvent(event)) noteStored(machine, emitter, callback, 'call');
}

function endsResponse({ context }: Machine, emitter: Thing, event: string): boolean {
  return context.notes.phase === 'work' && emitter.isOpen && event === 'finish';
}

export function emit(machine: Machine, emitter: Value, event: Value, args: readonly Value[]): Value | Abrupt {
  const listeners = listenersFor(emitter, event);
  if (listeners.some(({ once }) => once))
    keepListeners(machine, emitter, (listener) => !listener.once || listener.event !== event);
  if (listeners.some(({ context }) => context.notes.phase === 'shutdown'))
    machine.jobs.interactions.note(machine.notes.job);
  const called = each(listeners, ({ callback, context }) =>
    // Work that listens stays work, and the shutdown stays the shutdown, whoever emits.
    context.notes.phase === 'startup'
      ? callValue(machine, callback, emitter, args)
      : machine.within(context, () => callValue(machine, callback, emitter, args)),
  );
  return bind(called, () => listeners.length > 0) as Value | Abrupt;
}

function adding(once: boolean): Behaviour {
  return ({ machine, self, args: [event, callback, options] }) => {
    if (!(self instanceof Thing)) return self;
    const isOnce = once || (options instanceof Thing && getProperty(machine, options, 'once') === true);
    listen(machine, self, event, callback, isOnce);
    return self;
  };
}

const remove: Behaviour = ({ machine, self, args }) =>
  keepListeners(machine, self, ({ event, callback }) => event !== args[0] || callback !== args[1]);

export const EMITTER_METHODS = natives({
  on: adding(false),
  addListener: adding(false),
  prependListener: adding(false),
  addEventListener: adding(false),
  once: adding(true),
  prependOnceListener: adding(true),
  off: remove,
  removeListener: remove,
  removeEventListener: remove,
  removeAllListeners: ({ machine, self, args }) =>
    keepListeners(machine, self, ({ event }) => args.length > 0 && event !== args[0]),
  emit: ({ machine, self, args }) => emit(machine, self, likely(args[0]), args.slice(1)),
  dispatchEvent: ({ machine, self, args }) => emit(machine, self, getProperty(machine, args[0], 'type'), args),
  listeners: ({ self, args }) => new List(listenersFor(self, args[0]).map(({ callback }) => callback)),
  listenerCount: ({ self, args }) => listenersFor(self, args[0]).length,
  setMaxListeners: ({ self }) => self,
});
