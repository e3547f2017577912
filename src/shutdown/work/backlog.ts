/** A list that fills while many pieces of work come at once. */
import type { Machine } from '../../interpreter/machine.js';
import { List, type Holder, type Stored, type Value } from '../../interpreter/values.js';
import type { Site } from '../../source/site.js';

/** What a read adds to the count of looks at a collection's items. One of its size takes back the read that led to it. */
export function looksAt(collection: Holder, holder: Holder, name: string, value: Value): number {
  if (value === collection) return 1;
  return holder === collection && (name === 'length' || name === 'size') ? -1 : 0;
}

export class Backlog {
  /** How often anything has been taken from it. */
  readonly takes: number = 0;
  /** What is taken from it is seen to be sent on. A list of recent events, say, only forgets. */
  readonly isSent: boolean = false;
  /** The list may be swapped for another. */
  readonly list: List | undefined;
  /** The shutdown's reads of it since it last took from it, other than for its length. */
  readonly looks: number = 0;

  /** A loop of work was taken to end, and might have emptied it. */
  readonly isInDoubt: boolean = false;

  /** `site` is the call that adds to it. Without one, it is the first that the work is seen to add with. */
  constructor(
    private readonly machine: Machine,
    readonly site: Site | undefined,
  ) {}

  get size(): number {
    return this.list?.items.length ?? 0;
  }

  /** A shutdown that reads the items and leaves them there may have put them somewhere safe. */
  get isLeftBehind(): boolean {
    return this.isSent && this.size > 0 && this.looks <= 0 && !this.isInDoubt;
  }

  noteFilling(list: List): void {
    if (this.site) return;
    this.#set('site', this.machine.site);
    this.#set('list', list);
  }

  noteSent(): void {
    this.#set('isSent', true);
  }

  noteLoopLeft(): void {
    this.#set('isInDoubt', true);
  }

  noteChange(collection: Holder, grows: boolean): void {
    if (!(collection instanceof List)) return;
    if (grows && this.machine.site.node === this.site?.node) this.#set('list', collection);
    else if (!grows && collection === this.list) this.#noteTake();
  }

  noteWrite(before: Stored, value: Value): void {
    if (!this.list || before !== this.list) return;
    this.#set('list', value instanceof List ? value : undefined);
    this.#noteTake();
  }

  noteShutdownRead(holder: Holder, name: string, value: Value): void {
    const looks = this.list ? looksAt(this.list, holder, name, value) : 0;
    if (looks !== 0) this.#set('looks', this.looks + looks);
  }

  #noteTake(): void {
    this.#set('takes', this.takes + 1);
    this.#set('looks', 0);
  }

  #set<Key extends keyof Backlog>(key: Key, value: Backlog[Key]): void {
    this.machine.journal.set(this as Backlog, key, value);
  }
}
