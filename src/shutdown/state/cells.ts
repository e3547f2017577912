import type { Holder } from '../../interpreter/values.js';

/** A set of variables and properties. A whole collection goes under the empty name. */
export class Cells {
  readonly #names = new Map<Holder, Set<string>>();

  add(holder: Holder, name: string): void {
    const names = this.#names.get(holder);
    if (names) names.add(name);
    else this.#names.set(holder, new Set([name]));
  }

  has(holder: Holder, name: string): boolean {
    return this.#names.get(holder)?.has(name) ?? false;
  }

  get size(): number {
    return this.#names.size;
  }

  /** How many of these cells are also among the others. */
  countIn(other: Cells): number {
    let count = 0;
    for (const [holder, names] of this.#names) for (const name of names) if (other.has(holder, name)) count++;
    return count;
  }

  overlaps(other: Cells): boolean {
    return this.countIn(other) > 0;
  }
}
