/**
 * Work that is put off in state which no job empties first: a dirty flag, a sum, an offset, or an item that stays where it is
 * until it has been sent. Whatever a piece changes is a mark, and a trial tells which of them stand for work.
 */
import type { Machine } from '../../interpreter/machine.js';
import { List, membersOf, Table, type Holder, type Stored, type Value } from '../../interpreter/values.js';
import type { TS } from '../../source/compiler.js';
import type { Site } from '../../source/site.js';
import type { Cells } from '../state/cells.js';
import { looksAt } from './backlog.js';
import type { Job } from './jobs.js';
import type { WorkWait } from './piece.js';

interface Mark {
  readonly holder: Holder;
  /** Empty for an item of a collection, or an entry of an object. */
  readonly name: string;
  readonly site: Site;
  readonly by: Job | undefined;
  /** Whether the state is as the piece found it. */
  readonly isUndone: () => boolean;
  /** The other jobs that have read it. The shutdown is no job. */
  readonly readers: readonly (Job | undefined)[];
  /** Their reads, other than for a collection's size. */
  readonly looks: number;
  /** What they have called since. */
  readonly calls: readonly WorkWait[];
  readonly isSwapped: boolean;
}

export class Marks {
  readonly all: readonly Mark[] = [];
  /** Other work is being given a turn, to see what it does with them. */
  readonly isOnTrial: boolean = false;
  /** The writes whose marks make other work send something. */
  readonly #owing = new Set<TS.Node>();

  constructor(private readonly machine: Machine) {}

  get areLeft(): boolean {
    return this.all.some((mark) => !mark.isUndone());
  }

  /** The write of what other work would have sent on, if nothing has. */
  get unsent(): Site | undefined {
    const owing = this.all.filter(({ site }) => this.#owing.has(site.node));
    return owing.some(({ calls }) => calls.length > 0) ? undefined : owing[0]?.site;
  }

  /** The calls that other code has made after a look at any of them. */
  get calls(): WorkWait[] {
    return [...new Set(this.all.flatMap(({ calls }) => calls))];
  }

  /** Whether the piece has put a value in a variable or field that outlives it. */
  hold(value: unknown): boolean {
    return this.all.some(({ holder, name }) => name !== '' && holder.slots.get(name) === value);
  }

  areAmong(cells: Cells): boolean {
    return this.all.some(({ holder, name }) => cells.has(holder, name));
  }

  /** What the piece has itself set back, as it does a count of the work in flight, is not put off. */
  beginTrial(): void {
    this.#keep((mark) => !mark.isUndone());
    this.machine.journal.set(this as Marks, 'isOnTrial', true);
  }

  /** A mark stands for work if it led to a call that is made only once, or if it was cleared as well. */
  endTrial(sent: readonly WorkWait[], isRepeated: (call: WorkWait) => boolean): void {
    for (const { site, calls, isSwapped, isUndone } of this.all)
      if (calls.some((call) => sent.includes(call) && (isSwapped || isUndone() || !isRepeated(call))))
        this.#owing.add(site.node);
  }

  /** The piece is about to write to something that outlives it. */
  noteOwnWrite(holder: Holder, key: string, site: Site, isEntry: boolean): void {
    const before = holder.slots.get(key);
    const isUndone = (): boolean => (before ? holder.slots.get(key) === before : !holder.slots.get(key));
    this.#add({ holder, name: isEntry ? '' : key, site, isUndone });
  }

  noteOwnItem(holder: List | Table, site: Site): void {
    const { length } = membersOf(holder);
    this.#add({ holder, name: '', site, isUndone: () => membersOf(holder).length <= length });
  }

  noteReplaced(before: Stored): void {
    for (const mark of this.all)
      if (mark.name === '' && mark.holder === before) this.machine.journal.set(mark, 'isSwapped', true);
  }

  /** Returns whether the running code has read one that may stand for work. */
  noteRead(holder: Holder, name: string, value: Value): boolean {
    if (!this.isOnTrial && this.#owing.size === 0) return false;
    const { journal, notes } = this.machine;
    let isRead = false;
    for (const mark of this.all) {
      if (notes.job === mark.by || !(this.isOnTrial || this.#owing.has(mark.site.node))) continue;
      const looks =
        mark.name === ''
          ? looksAt(mark.holder, holder, name, value)
          : Number(holder === mark.holder && name === mark.name);
      if (looks === 0) continue;
      isRead = true;
      journal.set(mark, 'looks', mark.looks + looks);
      if (!mark.readers.includes(notes.job)) journal.append(mark, 'readers', notes.job);
    }
    return isRead;
  }

  noteCall(call: WorkWait): void {
    const { journal, notes } = this.machine;
    for (const mark of this.all)
      if (mark.looks > 0 && mark.readers.includes(notes.job)) journal.append(mark, 'calls', call);
  }

  /** The first write of a cell stands for the later ones. */
  #add(made: Pick<Mark, 'holder' | 'name' | 'site' | 'isUndone'>): void {
    const { journal, notes } = this.machine;
    const isReader = this.all.some(({ readers }) => readers.includes(notes.job));
    if (isReader || this.all.some(({ holder, name }) => holder === made.holder && name === made.name)) return;
    const mark = { ...made, by: notes.job, readers: [], looks: 0, calls: [], isSwapped: false };
    journal.append(this as Marks, 'all', mark);
  }

  #keep(test: (mark: Mark) => boolean): void {
    this.machine.journal.set(this as Marks, 'all', this.all.filter(test));
  }
}
