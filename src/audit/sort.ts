function compare(a: string, b: string): number {
  if (a === b) return 0;
  return a < b ? -1 : 1;
}

/** Sorts by code unit, so that the order is the same in every locale. */
export function sortBy<Item>(items: Iterable<Item>, keys: (item: Item) => readonly (string | number)[]): Item[] {
  const spell = (item: Item): string =>
    keys(item)
      .map((key) => (typeof key === 'number' ? String(key).padStart(10, '0') : key))
      .join('\0');
  return [...items]
    .map((item) => ({ item, key: spell(item) }))
    .sort((a, b) => compare(a.key, b.key))
    .map(({ item }) => item);
}
