import type { TS } from '../../source/compiler.js';
import { SIZE_LIMITS } from '../limits.js';
import type { Machine } from '../machine.js';
import { Abrupt, bind, isThrow, repeat, Suspension, type Outcome } from '../outcome.js';
import { Callable, Generator, likely, List, record, Table, Thing, Unknown, type Value } from '../values.js';
import { callValue, from } from './calls.js';
import { seemsTrue } from './conditions.js';
import { awaitingAt } from './promises.js';
import { getProperty } from './properties.js';

export const DONE = Symbol('done');

/** Steps through something iterable. It keeps no position of its own, so an undone loop can go over it again. */
export interface Cursor {
  readonly next: (index: number) => Outcome<Value | typeof DONE>;
  /** Tells the source that the loop has left early. */
  readonly close?: () => Outcome<unknown>;
  /** It may never end. */
  readonly isEndless?: boolean;
}

function stepResult(machine: Machine, generator: Generator, outcome: Outcome): Outcome {
  if (!(outcome instanceof Suspension)) {
    if (isThrow(outcome)) return outcome;
    return record({ value: outcome instanceof Abrupt ? outcome.value : outcome, done: true });
  }
  if (outcome.pause.kind === 'await')
    return new Suspension(outcome.pause, (input) => stepResult(machine, generator, outcome.resume(input)));
  machine.journal.set(generator, 'resume', outcome.resume);
  return record({ value: outcome.pause.value, done: false });
}

/** Runs a generator to its next `yield`. Its awaits become those of the caller. */
export function advance(machine: Machine, generator: Generator, input: Value | Abrupt): Outcome {
  const { resume } = generator;
  machine.journal.set(generator, 'resume', undefined);
  return stepResult(machine, generator, resume ? resume(input) : undefined);
}

function over(items: () => readonly Value[]): Cursor {
  return { next: (index) => (index < items().length ? items()[index] : DONE) };
}

function itemOfStep(machine: Machine, step: Value): Value | typeof DONE {
  return step instanceof Thing && !seemsTrue(getProperty(machine, step, 'done'))
    ? getProperty(machine, step, 'value')
    : DONE;
}

function overIterator(machine: Machine, iterator: Value, awaitedAt: TS.Node | undefined): Cursor {
  if (iterator instanceof Generator)
    return {
      next: () => bind(advance(machine, iterator, undefined), (step) => itemOfStep(machine, step)),
      close: () => advance(machine, iterator, new Abrupt('return')),
      isEndless: true,
    };
  if (iterator instanceof List) return over(() => iterator.items);
  const step = (): Outcome => callValue(machine, getProperty(machine, iterator, 'next'), iterator, []);
  return {
    next: () =>
      bind(
        awaitedAt ? bind(from(machine, awaitedAt, step), (result) => awaitingAt(machine, awaitedAt, result)) : step(),
        (result) => itemOfStep(machine, result),
      ),
    isEndless: true,
  };
}

/** `awaitedAt` is the code that iterates, if it does so asynchronously. */
export function cursorOver(machine: Machine, source: Value, awaitedAt?: TS.Node): Cursor {
  const value = likely(source);
  if (value instanceof List) return over(() => value.items);
  if (value instanceof Generator) return overIterator(machine, value, awaitedAt);
  if (value instanceof Table || typeof value === 'string') {
    const items =
      typeof value === 'string'
        ? [...value]
        : [...value.entries].map((entry) => (value.isSet ? entry[0] : new List(entry)));
    return over(() => items);
  }
  if (value instanceof Thing && !value.isOpen) {
    const method =
      (awaitedAt && getProperty(machine, value, '@@asyncIterator')) || getProperty(machine, value, '@@iterator');
    const iterator = method instanceof Callable ? callValue(machine, method, value, []) : undefined;
    if (iterator instanceof Thing) return overIterator(machine, iterator, awaitedAt);
  }
  // A collection that cannot be seen is given one element: taken as empty, it would hide every wait in the loop.
  const element = value instanceof Unknown ? getProperty(machine, value, '0') : new Unknown();
  return over(() => [element]);
}

/** Visits each item for as long as `visit` gives true. */
export function walk(cursor: Cursor, visit: (item: Value) => Outcome<boolean>): Outcome<undefined> {
  return repeat(
    (index) => index < SIZE_LIMITS.collectionSize && bind(cursor.next(index), (item) => item !== DONE && visit(item)),
  );
}

/** The items of an iterable, or the first `count` of them. */
export function itemsOf(machine: Machine, value: Value, count = Infinity): readonly Value[] {
  if (value instanceof List) return value.items;
  const items: Value[] = [];
  walk(cursorOver(machine, value), (item) => items.push(item) < count);
  return items;
}
