import { callValue } from '../rehearsal/evaluate/calls.js';
import { getProperty } from '../rehearsal/evaluate/properties.js';
import { soon } from '../rehearsal/event-loop.js';
import { isEndEvent, isReadyEvent } from '../rehearsal/guesses/calls.js';
import type { Machine } from '../rehearsal/machine.js';
import { bind, each, suspend, throwing, type Abrupt, type Outcome } from '../rehearsal/outcome.js';
import { awaiting, resolversOf, settle, subscribe } from '../rehearsal/promises.js';
import { runCallback } from '../rehearsal/signals.js';
import { leadsToHandler } from '../rehearsal/thrift.js';
import {
  Generator,
  List,
  Native,
  Thing,
  Unknown,
  likely,
  type Behaviour,
  type EventListener,
  type PromiseObject,
  type Value,
} from '../rehearsal/values.js';
import { noteStored, outsideWait } from '../rehearsal/waits.js';
import { AbortSignalObject, whenAborted } from './abort.js';
import { LIBRARY_OBJECTS } from './library/objects.js';
import { building, builtinClass, natives } from './natives.js';
import { promised } from './promise.js';

function listenersFor(emitter: Value, event: Value): EventListener[] {
  return emitter instanceof Thing ? (emitter.listeners ?? []).filter((listener) => listener.event === event) : [];
}

function keepListeners(machine: Machine, emitter: Value, keeps: (listener: EventListener) => boolean): Value {
  if (emitter instanceof Thing && emitter.listeners)
    machine.journal.set(emitter, 'listeners', emitter.listeners.filter(keeps));
  return emitter;
}

export function listen(machine: Machine, emitter: Thing, name: Value, callback: Value, once: boolean): void {
  const event = String(likely(name));
  const { context } = machine;
  if (event.startsWith('SIG')) machine.reached.add(machine.site.node);
  machine.journal.set(emitter, 'listeners', [...(emitter.listeners ?? []), { event, callback, once, context }]);
  if (emitter instanceof AbortSignalObject) return emitter.noteListener(machine);
  const library = LIBRARY_OBJECTS.get(emitter);
  const isEmitted = library?.onListener(machine, event, callback) ?? false;
  if (context.phase === 'shutdown') {
    if (!library && !emitter.isOpen && event !== 'error') noteStored(machine, emitter, callback);
    else if (!isEmitted && isEndEvent(event)) noteStored(machine, emitter, callback, 'call');
    return;
  }
  if (library ? !isEmitted && isNeededAtStart(machine, event, callback) : endsResponse(machine, emitter, event))
    soon(machine, () => runCallback(machine, callback, [], emitter));
}

/** What a library emits by itself, and start-up has to hear. */
function isNeededAtStart(machine: Machine, event: string, callback: Value): boolean {
  return isReadyEvent(event) || (event !== 'error' && leadsToHandler(machine, callback));
}

function endsResponse({ context }: Machine, emitter: Thing, event: string): boolean {
  return context.phase === 'work' && emitter.isOpen && event === 'finish';
}

export function emit(machine: Machine, emitter: Value, event: Value, args: readonly Value[]): Value | Abrupt {
  const listeners = listenersFor(emitter, event);
  if (listeners.some(({ once }) => once))
    keepListeners(machine, emitter, (listener) => !listener.once || listener.event !== event);
  if (listeners.some(({ context }) => context.phase === 'shutdown')) machine.meetings.note(machine.context.job);
  const called = each(listeners, ({ callback, context }) =>
    // Work that listens stays work, and the shutdown stays the shutdown, whoever emits.
    context.phase === 'startup'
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

/** What `events.once` returns. */
export function nextEvent(machine: Machine, emitter: Value, event: Value, options?: Value): PromiseObject {
  return promised(machine, (promise) => {
    const [fulfil] = resolversOf(promise);
    const listener = Object.assign(new Native(({ args }) => void settle(machine, promise, new List(args))), {
      settles: fulfil.settles,
    });
    whenAborted(machine, options && getProperty(machine, options, 'signal'), (reason) =>
      settle(machine, promise, throwing(reason)),
    );
    if (promise.state !== 'pending') return;
    if (emitter instanceof Thing) callValue(machine, getProperty(machine, emitter, 'once'), emitter, [event, listener]);
    else
      subscribe(machine, outsideWait(machine, { kind: 'call', by: 'unknown' }), promise, () =>
        settle(machine, promise, new List([new Unknown()])),
      );
  });
}

/** What `events.on` returns. */
function everyEvent(machine: Machine, emitter: Value, event: Value, options: Value): Generator {
  const next = (): Outcome =>
    bind(awaiting(machine, nextEvent(machine, emitter, event, options)), (args) =>
      bind(suspend('yield', args, machine.context), next),
    );
  return new Generator(next, true);
}

export function emitterClass(name: string): Native {
  const type = builtinClass(
    name,
    ({ machine, self, isSuper }) => {
      // `EventEmitter.call(this)` is the older way to inherit.
      const emitter = building(machine, self, isSuper || (self instanceof Thing && self.prototype !== undefined));
      machine.journal.set(emitter, 'listeners', []);
      return emitter;
    },
    {
      once: ({ machine, args }) => nextEvent(machine, args[0], args[1], args[2]),
      on: ({ machine, args }) => everyEvent(machine, args[0], args[1], args[2]),
      addAbortListener: ({ machine, args }) =>
        void whenAborted(machine, args[0], () => runCallback(machine, args[1], [])),
    },
  );
  type.slots.set('EventEmitter', type).set('EventEmitter2', type);
  return type;
}
