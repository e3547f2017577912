/** The `events` module. */

import { callValue } from '../../interpreter/evaluate/calls.js';
import { awaiting, resolversOf, settle, subscribe } from '../../interpreter/evaluate/promises.js';
import { getProperty } from '../../interpreter/evaluate/properties.js';
import type { Machine } from '../../interpreter/machine.js';
import { bind, suspend, throwing, type Outcome } from '../../interpreter/outcome.js';
import { Generator, List, Native, Thing, Unknown, type PromiseObject, type Value } from '../../interpreter/values.js';
import { runCallback } from '../../shutdown/exit.js';
import { outsideWait } from '../../shutdown/waits.js';
import { whenAborted } from './abort.js';
import { building, builtinClass } from './natives.js';
import { promised } from './promise.js';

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
