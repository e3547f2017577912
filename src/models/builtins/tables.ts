// `Map` and `Set`, which a rehearsal holds as a `Table`.
import { callValue } from '../../interpreter/evaluate/calls.js';
import { keepEntries, setEntry } from '../../interpreter/evaluate/collections.js';
import { itemsOf } from '../../interpreter/evaluate/iteration.js';
import type { Machine } from '../../interpreter/machine.js';
import { each, type Abrupt } from '../../interpreter/outcome.js';
import {
  likely,
  List,
  settledUnknown,
  Table,
  Unknown,
  type Behaviour,
  type Native,
  type Thing,
  type Value,
} from '../../interpreter/values.js';
import { builtinClass, natives } from './natives.js';

/** An unknown with a default is filed under that default, if it has one that tells entries apart. */
function keyFor(value: Value): Value {
  return likely(value) ?? value;
}

function method(act: (table: Table, args: readonly Value[], machine: Machine) => Value | Abrupt): Behaviour {
  return ({ machine, self, args }) => (self instanceof Table ? act(self, args, machine) : new Unknown());
}

function store(machine: Machine, table: Table, key: Value, value: Value): Table {
  setEntry(machine, table, keyFor(key), value);
  return table;
}

/** The one element that stands for all those of a list that cannot be seen, by the set that was made from that list. */
const standIns = new WeakMap<Table, Value>();

/** A set of names that cannot be seen, as of the parts that are switched on, may hold any name. Its answers agree. */
function holds(machine: Machine, table: Table, key: Value): Value {
  if (table.entries.has(key)) return true;
  const isUnseen = standIns.has(table) && table.entries.has(standIns.get(table));
  if (!isUnseen || typeof key !== 'string') return false;
  return machine.singleton(`member:${table.born}:${key}`, () => settledUnknown());
}

export const TABLE_METHODS = natives({
  get: method(({ entries }, [key], machine) => {
    if (entries.has(keyFor(key)) || !(key instanceof Unknown)) return entries.get(keyFor(key));
    const values = [...entries.values()];
    return machine.phase.entry(machine, machine.site.node, values) ?? values[0];
  }),
  has: method((table, [key], machine) => holds(machine, table, keyFor(key))),
  set: method((table, [key, value], machine) => store(machine, table, key, value)),
  add: method((table, [value], machine) => store(machine, table, value, value)),
  delete: method((table, [key], machine) => {
    // Two unknown keys may well be the same one, and an entry that stayed would look like work that never ends.
    const isGone = (other: Value): boolean =>
      other === keyFor(key) || (key instanceof Unknown && other instanceof Unknown && !table.entries.has(key));
    const had = [...table.entries.keys()].some(isGone);
    keepEntries(machine, table, (other) => !isGone(other));
    return had;
  }),
  clear: method((table, _, machine) => void keepEntries(machine, table, () => false)),
  keys: method(({ entries }) => new List([...entries.keys()])),
  values: method(({ entries }) => new List([...entries.values()])),
  entries: method(({ entries }) => new List([...entries].map((entry) => new List(entry)))),
  forEach: method(
    (table, [callback], machine) =>
      each([...table.entries], ([key, value]) => callValue(machine, callback, undefined, [value, key, table])) as
        Abrupt | undefined,
  ),
});

export function tableClass(name: 'Map' | 'Set'): Native {
  return builtinClass(name, ({ machine, self, args: [source], isSuper }) => {
    if (isSuper) return void machine.journal.set(self as Thing, 'isOpen', true);
    const table = new Table(name === 'Set');
    const entryOf = (item: Value): [Value, Value] => {
      if (table.isSet) return [keyFor(item), item];
      const [key, value] = item instanceof List ? item.items : [new Unknown(), new Unknown()];
      return [keyFor(key), value];
    };
    table.entries = new Map((source ? itemsOf(machine, source) : []).map(entryOf));
    if (table.isSet && likely(source) instanceof Unknown) standIns.set(table, [...table.entries.keys()][0]);
    return table;
  });
}
