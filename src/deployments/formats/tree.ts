import type { Line } from '../../source/place.js';

/** Stands in a string for a part that is only settled when the service is deployed. */
export const UNKNOWN = '\uE000';

export function isKnown(text: string | undefined): text is string {
  return text !== undefined && !text.includes(UNKNOWN);
}

/** Text with its unknown parts made fit for a message. */
export function shown(text: string): string {
  return text.replaceAll(UNKNOWN, '…');
}

type Value = string | number | boolean | null | Tree[] | Map<string, Tree>;

/** A value of a manifest in any format. Each part keeps its own line, so a merged value still shows where it came from. */
export class Tree {
  constructor(
    readonly at: Line,
    readonly value?: Value,
    readonly tag?: string,
  ) {}

  get exists(): boolean {
    return this.value !== undefined && this.value !== null;
  }

  /** A scalar as text, so that `30` and `"30"` read alike. */
  get text(): string | undefined {
    return this.exists && typeof this.value !== 'object' ? String(this.value) : undefined;
  }

  get items(): readonly Tree[] {
    return Array.isArray(this.value) ? this.value : [];
  }

  /** The items of a list, or the value itself where a format allows one in place of a list. */
  get oneOrMany(): readonly Tree[] {
    return Array.isArray(this.value) || !this.exists ? this.items : [this];
  }

  get entries(): [string, Tree][] {
    return this.value instanceof Map ? [...this.value] : [];
  }

  get texts(): string[] {
    return this.oneOrMany.map((item) => item.text ?? UNKNOWN);
  }

  /** A missing part is an absent value at its parent's line, or an unknown one if the parent is partly unknown. */
  get(...keys: readonly string[]): Tree {
    return keys.reduce<Tree>(({ at, value }, key) => {
      if (value instanceof Map) return value.get(key) ?? new Tree(at, value.has(UNKNOWN) ? UNKNOWN : undefined);
      if (Array.isArray(value)) return value[Number(key)] ?? new Tree(at);
      return new Tree(at, value === UNKNOWN ? UNKNOWN : undefined);
    }, this);
  }

  or(fallback: Tree): Tree {
    return this.exists ? this : fallback;
  }

  with(key: string, child: Tree): Tree {
    return new Tree(this.at, new Map([...this.entries, [key, child]]));
  }

  mapText(change: (text: string) => string): Tree {
    const { at, value, tag } = this;
    if (typeof value === 'string') return new Tree(at, change(value), tag);
    if (value instanceof Map)
      return new Tree(at, new Map(this.entries.map(([key, child]) => [key, child.mapText(change)])), tag);
    if (!Array.isArray(value)) return this;
    const items = value.map((item) => item.mapText(change));
    return new Tree(at, items, tag);
  }

  toJSON(): unknown {
    if (this.value instanceof Map) return Object.fromEntries(this.entries.map(([key, child]) => [key, child.toJSON()]));
    return Array.isArray(this.value) ? this.items.map((item) => item.toJSON()) : this.value;
  }
}

/** Decides how two lists under one key combine. Without an answer the later list replaces the earlier. */
export type ListMerger = (key: string, base: Tree, over: Tree) => Tree[] | undefined;

/** Lays one value over another: maps merge key by key, and everything else is replaced. */
export function merge(base: Tree, over: Tree, mergeLists?: ListMerger, key = ''): Tree {
  if (over.value === undefined) return base;
  if (over.tag === '!reset') return new Tree(over.at, null);
  if (over.tag === '!override') return over;
  if (Array.isArray(base.value) && Array.isArray(over.value))
    return new Tree(over.at, mergeLists?.(key, base, over) ?? over.value);
  if (!(base.value instanceof Map && over.value instanceof Map)) return over;
  const merged = new Map(base.value);
  for (const [name, child] of over.value) merged.set(name, merge(base.get(name), child, mergeLists, name));
  return new Tree(base.at, merged);
}

/** Sets, inserts or (without a value) removes what a path leads to. */
export function editAt(tree: Tree, [key, ...rest]: readonly string[], value: Tree | undefined, inserts = false): Tree {
  if (key === undefined) return value ?? new Tree(tree.at);
  if (!Array.isArray(tree.value)) return tree.with(key, editAt(tree.get(key), rest, value, inserts));
  const index = key === '-' ? tree.items.length : Number(key);
  const splice = (removed: number, ...added: Tree[]): Tree =>
    new Tree(tree.at, tree.items.toSpliced(index, removed, ...added));
  if (rest.length > 0) return splice(1, editAt(tree.get(key), rest, value, inserts));
  return value ? splice(inserts ? 0 : 1, value) : splice(1);
}
