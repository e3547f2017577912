const ABSENT = Symbol('absent');

/**
 * Every change to the interpreted program's state goes through here, so that it can be undone.
 * The program is then started once, however many futures are tried from there.
 */
export class Journal {
  /** Triples of target, key and former value, flat because there are very many. */
  readonly #entries: unknown[] = [];
  /** With no mark open, nothing can be undone, and an entry would only keep garbage alive. */
  #openMarks = 0;

  set<Target extends object, Key extends keyof Target>(target: Target, key: Key, value: Target[Key]): void {
    if (this.#openMarks > 0) this.#entries.push(target, key, target[key]);
    target[key] = value;
  }

  append<Key extends string, Target extends Record<Key, readonly unknown[]>>(
    target: Target,
    key: Key,
    item: Target[Key][number],
  ): void {
    this.set(target, key, [...target[key], item] as unknown as Target[Key]);
  }

  put<Key, Item>(map: Map<Key, Item>, key: Key, value: Item): void {
    if (this.#openMarks > 0) this.#entries.push(map, key, map.has(key) ? map.get(key) : ABSENT);
    map.set(key, value);
  }

  remove<Key, Item>(map: Map<Key, Item>, key: Key): boolean {
    if (!map.has(key)) return false;
    if (this.#openMarks > 0) this.#entries.push(map, key, map.get(key));
    return map.delete(key);
  }

  /** Opens a mark, which `keep` or `undoTo` closes. */
  mark(): number {
    this.#openMarks++;
    return this.#entries.length;
  }

  keep(): void {
    if (--this.#openMarks === 0) this.#entries.length = 0;
  }

  undoTo(mark: number): void {
    this.#openMarks--;
    const entries = this.#entries;
    while (entries.length > mark) {
      const former = entries.pop();
      const key = entries.pop();
      const target = entries.pop();
      if (!(target instanceof Map)) (target as Record<string, unknown>)[key as string] = former;
      else if (former === ABSENT) target.delete(key);
      else target.set(key, former);
    }
  }
}
