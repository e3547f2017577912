import { callValue } from '../../interpreter/evaluate/calls.js';
import { advance, itemsOf } from '../../interpreter/evaluate/iteration.js';
import {
  copyProperties,
  getProperty,
  hasProperty,
  ownKeys,
  setProperty,
  toKey,
} from '../../interpreter/evaluate/properties.js';
import type { Machine } from '../../interpreter/machine.js';
import { Abrupt, throwing, type Outcome } from '../../interpreter/outcome.js';
import { startAsync } from '../../interpreter/evaluate/promises.js';
import { render } from '../../interpreter/render.js';
import {
  Accessor,
  Callable,
  Generator,
  List,
  Native,
  Thing,
  Unknown,
  isPrimitive,
  likely,
  settledUnknown,
  type Behaviour,
  type Invocation,
  type Value,
} from '../../interpreter/values.js';
import { building, builtinClass, natives } from './natives.js';

function listing(describe: (key: string, read: () => Value) => Value): Behaviour {
  return ({ machine, args }) => {
    const source = likely(args[0]);
    if (!(source instanceof Thing) || (source.isOpen && source.slots.size === 0)) return new Unknown();
    return new List(ownKeys(source).map((key) => describe(key, () => getProperty(machine, source, key))));
  };
}

function defineProperty(machine: Machine, target: Value, key: Value, descriptor: Value): Value {
  const name = toKey(key);
  if (!(target instanceof Thing) || !(descriptor instanceof Thing) || name === undefined) return target;
  const field = (part: string): Value => getProperty(machine, descriptor, part);
  machine.journal.put(target.slots, name, field('get') ? new Accessor(field('get'), field('set')) : field('value'));
  return target;
}

export function setPrototype(machine: Machine, target: Value, prototype: Value): Value {
  if (!(target instanceof Thing) || !(prototype instanceof Thing) || prototype instanceof Callable) return target;
  if (!isBelow(prototype, target)) machine.journal.set(target, 'prototype', prototype);
  return target;
}

function isBelow(thing: Thing | undefined, ancestor: Thing): boolean {
  return thing !== undefined && (thing === ancestor || isBelow(thing.prototype, ancestor));
}

const same: Behaviour = ({ args }) => args[0];
const has = (machine: Machine, target: Value, key: Value): Value =>
  hasProperty(machine, target, toKey(key)) ?? settledUnknown();

export function objectClass(): Native {
  return builtinClass('Object', ({ args }) => args[0] ?? new Thing(), {
    keys: listing((key) => key),
    values: listing((_, read) => read()),
    entries: listing((key, read) => new List([key, read()])),
    freeze: same,
    seal: same,
    assign: ({ machine, args: [target, ...sources] }) => {
      if (target instanceof Thing) for (const source of sources) copyProperties(machine, target, source);
      return target;
    },
    create: ({ machine, args }) => setPrototype(machine, new Thing(), args[0]),
    setPrototypeOf: ({ machine, args }) => setPrototype(machine, args[0], args[1]),
    defineProperty: ({ machine, args }) => defineProperty(machine, args[0], args[1], args[2]),
    hasOwn: ({ machine, args }) => has(machine, args[0], args[1]),
    fromEntries: ({ machine, args }) => {
      const thing = new Thing();
      for (const entry of itemsOf(machine, args[0])) {
        if (entry instanceof List) setProperty(machine, thing, toKey(entry.items[0]), entry.items[1]);
        else thing.isOpen = true;
      }
      return thing;
    },
  });
}

export const OBJECT_METHODS = natives({
  hasOwnProperty: ({ machine, self, args }: Invocation) => has(machine, self, args[0]),
  toString: ({ self }: Invocation) => render(self),
});

/** A function that passes its calls on to another. */
export function wrapper(wraps: Value, behaviour: Behaviour): Native {
  return Object.assign(new Native(behaviour), { wraps, settles: wraps instanceof Native ? wraps.settles : undefined });
}

export const FUNCTION_METHODS = natives({
  call: ({ machine, self, args: [receiver, ...rest] }) => callValue(machine, self, receiver, rest),
  apply: ({ machine, self, args: [receiver, rest] }) =>
    callValue(machine, self, receiver, isPrimitive(rest) ? [] : itemsOf(machine, rest)),
  bind: ({ self, args: [receiver, ...bound] }) =>
    wrapper(self, ({ machine, args }) => callValue(machine, self, receiver, [...bound, ...args])),
});

function resuming(inputOf: (value: Value) => Value | Abrupt): Behaviour {
  return ({ machine, self, args }) => {
    if (!(self instanceof Generator)) return new Unknown();
    const step = (): Outcome => advance(machine, self, inputOf(args[0]));
    return self.isAsync ? startAsync(machine, step) : (step() as Value | Abrupt);
  };
}

export const GENERATOR_METHODS = natives({
  next: resuming((value) => value),
  return: resuming((value) => new Abrupt('return', value)),
  throw: resuming(throwing),
  '@@iterator': ({ self }) => self,
  '@@asyncIterator': ({ self }) => self,
});

export function errorClass(name: string): Native {
  return builtinClass(name, ({ machine, self, args, isSuper }) => {
    const message = (name === 'AggregateError' ? args[1] : args[0]) ?? '';
    const ownName = name === 'DOMException' ? args[1] : name;
    return building(machine, self, isSuper, { name: ownName, message, stack: message, '@@error': true });
  });
}
