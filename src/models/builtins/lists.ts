// `Array`, which a rehearsal holds as a `List`.
import { callValue } from '../../interpreter/evaluate/calls.js';
import { setItems } from '../../interpreter/evaluate/collections.js';
import { truthOf } from '../../interpreter/evaluate/conditions.js';
import { itemsOf } from '../../interpreter/evaluate/iteration.js';
import { joinText } from '../../interpreter/evaluate/operators.js';
import { getProperty } from '../../interpreter/evaluate/properties.js';
import { SIZE_LIMITS } from '../../interpreter/limits.js';
import type { Machine } from '../../interpreter/machine.js';
import { bind, collect, type Abrupt, type Outcome } from '../../interpreter/outcome.js';
import {
  isPrimitive,
  likely,
  List,
  settledUnknown,
  Thing,
  Unknown,
  type Behaviour,
  type Invocation,
  type Native,
  type Value,
} from '../../interpreter/values.js';
import { builtinClass, natives, type Behaviours } from './natives.js';

/** A filter that cannot be decided keeps the item, as dropping it could hide a wait. */
function passes(value: Value): boolean {
  return truthOf(value) ?? (likely(value) === value || Boolean(likely(value)));
}

function flatten(items: readonly Value[]): List {
  return new List(
    items.flatMap((item) => (item instanceof List ? item.items : [item])).slice(0, SIZE_LIMITS.collectionSize),
  );
}

/** A method that calls back for each item, and makes its result from the answers. */
function visiting(conclude: (answers: Value[], items: readonly Value[], machine: Machine) => Value): Behaviour {
  return ({ machine, self, args: [callback, receiver] }) => {
    const items = itemsOf(machine, self);
    const answers = collect(items, (item, index) => callValue(machine, callback, receiver, [item, index, self]));
    return bind(answers, (all) => conclude(all, items, machine)) as Value | Abrupt;
  };
}

/** Where several items may be the one, the phase picks. */
function findAmong(answers: Value[], items: readonly Value[], machine: Machine): Value {
  const found = items.filter((_, index) => passes(answers[index]));
  const isOpen = found.length > 1 && answers.find(passes) instanceof Unknown;
  return (isOpen ? machine.phase.entry(machine, machine.site.node, found) : undefined) ?? found[0];
}

function reducing(isReversed: boolean): Behaviour {
  return ({ machine, self, args: [callback, ...start] }) => {
    const items = itemsOf(machine, self);
    const [first, ...rest] = [...start, ...(isReversed ? items.toReversed() : items)];
    const step = (total: Outcome, item: Value, index: number): Outcome =>
      bind(total, (sum) => callValue(machine, callback, undefined, [sum, item, index, self]));
    return rest.reduce(step, first) as Value | Abrupt;
  };
}

function sorted({ machine, self, args: [compare] }: Invocation): Value[] {
  const order = (first: Value, second: Value): number => {
    const answer = compare && callValue(machine, compare, undefined, [first, second]);
    if (typeof answer === 'number') return answer;
    return !compare && typeof first === 'number' && typeof second === 'number' ? first - second : 0;
  };
  return itemsOf(machine, self).toSorted(order);
}

/** The methods that take a callback. They also serve a collection that cannot be seen. */
const VISITORS: Behaviours = {
  forEach: visiting(() => undefined),
  map: visiting((answers) => new List(answers)),
  flatMap: visiting(flatten),
  filter: visiting((answers, items) => new List(items.filter((_, index) => passes(answers[index])))),
  reduce: reducing(false),
  reduceRight: reducing(true),
};

export const UNKNOWN_LIST_METHODS = natives(VISITORS);

function reading(read: (items: readonly Value[], args: readonly Value[]) => Value): Behaviour {
  return ({ machine, self, args }) => read(itemsOf(machine, self), args.map(likely));
}

/** A method that changes the list. JavaScript's own does the work, on a copy. */
function changing(change: (items: Value[], args: readonly Value[], invocation: Invocation) => Value): Behaviour {
  return (invocation) => {
    const { machine, self, args } = invocation;
    if (!(self instanceof List)) return settledUnknown();
    const items = [...self.items];
    const result = change(items, args, invocation);
    setItems(machine, self, items);
    return result;
  };
}

/** A method that changes the list and returns it. */
function rearranging(change: (items: Value[], invocation: Invocation) => void): Behaviour {
  return changing((items, _, invocation) => {
    change(items, invocation);
    return invocation.self;
  });
}

function anyUnknown(answers: readonly Value[]): boolean {
  return answers.some(
    (answer) => answer instanceof Unknown && truthOf(answer) === undefined && likely(answer) === answer,
  );
}

const numbers = (args: readonly Value[]): [number, number] =>
  args.map((value) => (isPrimitive(value) ? value : 0)) as [number, number];

export const LIST_METHODS = natives({
  ...VISITORS,
  find: visiting(findAmong),
  findLast: visiting((answers, items) => items[answers.findLastIndex(passes)]),
  findIndex: visiting((answers) => answers.findIndex(passes)),
  some: visiting((answers) => (anyUnknown(answers) ? settledUnknown() : answers.some(passes))),
  every: visiting((answers) => (anyUnknown(answers) ? settledUnknown() : answers.every(passes))),
  at: reading((items, args) => items.at(numbers(args)[0])),
  slice: reading((items, args) => new List(items.slice(...numbers(args)))),
  concat: reading((items, args) => flatten([new List(items), ...args])),
  flat: reading(flatten),
  includes: reading(
    (items, [item]) => items.map(likely).includes(item) || (anyUnknown([item, ...items]) && settledUnknown()),
  ),
  indexOf: reading((items, [item]) => items.indexOf(item)),
  join: reading((items, [separator = ',']) =>
    joinText(items.flatMap((item, index) => (index === 0 ? [item] : [separator, item]))),
  ),
  toReversed: reading((items) => new List(items.toReversed())),
  toSorted: (invocation) => new List(sorted(invocation)),
  values: reading((items) => new List(items)),
  toArray: reading((items) => new List(items)),
  '@@iterator': reading((items) => new List(items)),
  keys: reading((items) => new List(items.map((_, index) => index))),
  entries: reading((items) => new List(items.map((item, index) => new List([index, item])))),
  push: changing((items, args) => items.push(...args)),
  unshift: changing((items, args) => items.unshift(...args)),
  pop: changing((items) => items.pop()),
  shift: changing((items) => items.shift()),
  splice: changing(
    (items, args) =>
      new List(items.splice(numbers(args)[0], args.length > 1 ? numbers(args)[1] : items.length, ...args.slice(2))),
  ),
  reverse: rearranging((items) => items.reverse()),
  fill: rearranging((items, { args }) => items.fill(args[0])),
  sort: rearranging((items, invocation) => items.splice(0, items.length, ...sorted(invocation))),
});

/** Start-up makes a few workers or slots where the code asks for a number that cannot be known, or for very many. */
function blanks(machine: Machine, length: Value): Value[] {
  const limit = machine.isShuttingDown ? SIZE_LIMITS.collectionSize : 16;
  const known = likely(length);
  return Array.from({ length: typeof known === 'number' ? Math.min(known, limit) : 1 });
}

function listFrom(machine: Machine, source: Value): readonly Value[] {
  const isArrayLike = source instanceof Thing && source.has('length');
  return isArrayLike ? blanks(machine, getProperty(machine, source, 'length')) : itemsOf(machine, source);
}

export function arrayClass(): Native {
  return builtinClass('Array', ({ machine, args }) => new List(args.length === 1 ? blanks(machine, args[0]) : args), {
    isArray: ({ args: [value] }) =>
      value instanceof Unknown && likely(value) === value ? settledUnknown() : likely(value) instanceof List,
    of: ({ args }) => new List(args),
    from: ({ machine, args: [source, transform] }) => {
      const list = new List(listFrom(machine, source));
      return transform ? (VISITORS.map as Behaviour)({ machine, self: list, args: [transform] }) : list;
    },
  });
}
