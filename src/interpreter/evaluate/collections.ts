/** Changes to lists and tables. */

import { SIZE_LIMITS } from '../limits.js';
import type { Machine } from '../machine.js';
import { List, Thing, type Table, type Value } from '../values.js';

/** Plain data that does not fit is of no account, but an object or function may have been a hook. */
function noteDropped(machine: Machine, value: Value): void {
  if (value instanceof Thing)
    machine.gap(machine.site.node, `Only the first ${SIZE_LIMITS.collectionSize} items that are added here are kept.`);
}

export function setItems(machine: Machine, list: List, items: readonly Value[]): void {
  const grows = items.length > list.items.length;
  if (items.length > SIZE_LIMITS.collectionSize) noteDropped(machine, items.at(-1));
  machine.observer.changes(machine, list, grows ? { value: items.at(-1) } : undefined);
  machine.journal.set(
    list,
    'items',
    items.length > SIZE_LIMITS.collectionSize ? items.slice(0, SIZE_LIMITS.collectionSize) : items,
  );
}

export function setEntry(machine: Machine, table: Table, key: Value, value: Value): void {
  machine.observer.changes(machine, table, { value });
  if (table.entries.size < SIZE_LIMITS.collectionSize)
    machine.journal.set(table, 'entries', new Map(table.entries).set(key, value));
  else noteDropped(machine, value);
}

export function keepEntries(machine: Machine, collection: Table | List, keeps: (key: Value) => boolean): void {
  if (collection instanceof List) return setItems(machine, collection, collection.items.filter(keeps));
  machine.observer.changes(machine, collection);
  machine.journal.set(collection, 'entries', new Map([...collection.entries].filter(([key]) => keeps(key))));
}
