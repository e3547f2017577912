import type { TS } from '../../source/compiler.js';
import { SIZE_LIMITS } from '../limits.js';
import type { Machine } from '../machine.js';
import { isControl } from '../outcome.js';
import type { Scope } from '../scope.js';
import {
  ABSENT,
  Accessor,
  ClassValue,
  Closure,
  isNullish,
  isPrimitive,
  Lazy,
  likely,
  List,
  onUseOf,
  record,
  Thing,
  Unknown,
  type Stored,
  type Value,
} from '../values.js';
import { callValue } from './calls.js';
import { setItems } from './collections.js';

/** A value as a property's name. Undefined if that cannot be known. */
export function toKey(value: Value): string | undefined {
  const known = likely(value);
  return isPrimitive(known) ? String(known) : undefined;
}

function force(machine: Machine, stored: Stored, self: Value): Value {
  if (stored instanceof Lazy) return stored.compute();
  if (!(stored instanceof Accessor)) return stored;
  const result = stored.get && callValue(machine, stored.get, self, []);
  return isControl(result) ? new Unknown() : result;
}

function lookUp(machine: Machine, start: Thing | undefined, key: string, self: Thing): Stored | typeof ABSENT {
  for (let thing = start; thing; thing = thing.prototype) if (thing.has(key)) return thing.slots.get(key);
  const inherited = self.inherited ? self.inherited(key, self) : ABSENT;
  return inherited === ABSENT ? machine.host.member(machine, self, key) : inherited;
}

function isOpen(thing: Thing | undefined): boolean {
  return thing !== undefined && (thing.isOpen || isOpen(thing.prototype));
}

function unknownMember(machine: Machine, holder: Thing | Unknown, key: string): Value {
  const isForeign =
    holder instanceof Unknown ? holder.facts.isForeign : !holder.origin || holder.prototype !== undefined;
  const onUse = onUseOf(holder);
  const { neverBlocks, source } = holder instanceof Unknown ? holder.facts : {};
  const member = new Unknown({ isForeign, onUse, neverBlocks, source });
  // Reading it again must give the same thing, or two tests of it could disagree.
  machine.journal.put(holder.slots, key, member);
  return member;
}

function propertyOfUnknown(machine: Machine, value: Unknown, key: string, at: TS.Node | undefined): Value {
  if (!isNullish(likely(value)) && likely(value) !== value) return getProperty(machine, likely(value), key, at);
  if (value.has(key)) return force(machine, value.slots.get(key), value);
  const member = machine.host.member(machine, value, key);
  return member === ABSENT ? unknownMember(machine, value, key) : force(machine, member, value);
}

/** Reads a property. `at` is the code that reads it, unless that is the host. */
export function getProperty(machine: Machine, value: Value, key: string | undefined, at?: TS.Node): Value {
  if (key === undefined) return new Unknown();
  if (value instanceof Unknown) return propertyOfUnknown(machine, value, key, at);
  if (isPrimitive(value)) {
    // Real code does not read from nothing: such a value is one that we failed to see being set.
    const member = isNullish(value) ? new Unknown() : machine.host.member(machine, value, key);
    return member === ABSENT ? undefined : force(machine, member, value);
  }
  if (value instanceof List && /^\d/.test(key)) return value.items[Number(key)];
  if (key === 'prototype' && value instanceof Closure && !value.has(key))
    machine.journal.put(value.slots, key, record({ constructor: value }));
  const stored = lookUp(machine, value, key, value);
  if (stored === ABSENT && isOpen(value)) return unknownMember(machine, value, key);
  const result = stored === ABSENT ? undefined : force(machine, stored, value);
  return machine.phase.read(machine, value, key, result, at);
}

/** Reads `super.key`. */
export function inheritedProperty(scope: Scope, key: string): Value {
  const { self, home } = scope.frame;
  if (!home || !(self instanceof Thing)) return new Unknown();
  const start = self instanceof ClassValue ? home.prototype : home.instancePrototype.prototype;
  const stored = lookUp(scope.machine, start, key, self);
  return stored === ABSENT ? new Unknown({ isForeign: true }) : force(scope.machine, stored, self);
}

export function hasProperty(machine: Machine, value: Value, key: string | undefined): boolean | undefined {
  if (!(value instanceof Thing) || key === undefined) return undefined;
  return lookUp(machine, value, key, value) !== ABSENT || (isOpen(value) ? undefined : false);
}

export function setProperty(
  machine: Machine,
  target: Value,
  key: string | undefined,
  value: Value,
  at?: TS.Node,
): void {
  if (isPrimitive(target) || machine.phase.ignoresWrite(machine, target, key)) return;
  // Any item may be the one that an unknown index replaces.
  if (target instanceof List && key === undefined && target.items[0] instanceof Thing)
    return setItems(machine, target, target.items.with(0, value));
  if (target instanceof List && key !== undefined && /^(\d+|length)$/.test(key)) {
    const index = Number(key);
    if (key === 'length')
      return setItems(machine, target, target.items.slice(0, typeof value === 'number' ? value : 0));
    if (index < SIZE_LIMITS.collectionSize)
      setItems(machine, target, Array.from(Object.assign([...target.items], { [index]: value })));
    return;
  }
  // A key that cannot be known still makes an entry, which a later walk over the object will find.
  const name = key ?? `@unknown${target.slots.size}`;
  for (let thing = target instanceof Thing ? target : undefined; thing; thing = thing.prototype) {
    const stored = thing.slots.get(name);
    if (stored instanceof Accessor) return void (stored.set && callValue(machine, stored.set, target, [value]));
  }
  machine.observer.writes(machine, target, name, value, at);
  machine.journal.put(target.slots, name, value);
}

export function deleteProperty(machine: Machine, target: Value, key: string | undefined): true {
  if (!isPrimitive(target) && key !== undefined) machine.journal.remove(target.slots, key);
  return true;
}

/** The names that `Object.keys` would give. */
export function ownKeys(value: Thing): string[] {
  if (value instanceof List) return value.items.map((_, index) => String(index));
  return [...(value.inheritedKeys ?? []), ...value.slots.keys()].filter(
    (key) => !key.startsWith('@@') && !key.startsWith('#'),
  );
}

/** Does what a spread does. Imports and getters among the properties stay unread. */
export function copyProperties(
  machine: Machine,
  target: Thing,
  source: Value,
  except: readonly (string | undefined)[] = [],
): void {
  const known = likely(source);
  if (isPrimitive(known)) return;
  if (known instanceof Unknown || known.isOpen) machine.journal.set(target, 'isOpen', true);
  if (known instanceof Unknown) return;
  if (known.inherited && !known.prototype && !target.inherited) {
    const inherited: Thing['inherited'] = (name) => known.inherited?.(name, known);
    machine.journal.set(target, 'inherited', inherited);
  }
  for (const key of ownKeys(known)) {
    if (except.includes(key) || (!known.has(key) && known.inheritedKeys)) continue;
    const stored = known.slots.get(key);
    machine.journal.put(target.slots, key, stored instanceof Lazy ? stored : getProperty(machine, known, key));
  }
}
