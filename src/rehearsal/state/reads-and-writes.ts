/** Watches reads and writes of the program's state, to learn what work changes and what the shutdown sets. */
import type { TS } from '../../source/compiler.js';
import { LIMITS } from '../limits.js';
import type { Machine } from '../machine.js';
import { Callable, List, Table, type Holder, type Stored, type Value } from '../values.js';
import { noteStored } from '../waits.js';
import { noteClosedByFlag, noteUse } from '../work/resources.js';

/** Work has read a variable or property. */
export function noteRead(machine: Machine, holder: Holder, name: string, value: Value): void {
  const { run, context, meetings } = machine;
  if (context.phase !== 'work' || !run) return;
  if (context.job?.intake.kind === 'loop' && holder.born < (run.probe ?? run).born && !(value instanceof Callable)) {
    meetings.noteLoopRead(context.job, holder, name);
    if (value instanceof List || value instanceof Table) meetings.noteLoopRead(context.job, value, '');
  }
  if (!run.written.has(holder, name)) return;
  if (!run.probe) {
    run.lastWriter = run.writerOf.get(holder);
    run.alerted.add(context.job?.intake);
    meetings.note(context.job);
  }
  const activity = run.activityOf(context.job);
  if (activity) activity.sawFlag = true;
  noteUse(machine, holder, name);
}

function isRise(before: Stored, now: Value): boolean {
  return typeof now === 'number' ? typeof before === 'number' && now > before : Boolean(now) && !before;
}

function noteChange(machine: Machine, holder: Holder, name: string, rises: boolean): void {
  const { run, context } = machine;
  if (context.phase === 'work') {
    if (!isChangedByWork(holder, name)) machine.journal.put(holder.slots, `@@work:${name}`, true);
    if (run && !run.probe && holder.born < run.born) machine.meetings.noteChange(context.job, holder, name);
    if (rises) run?.activityOf(context.job)?.raised.add(holder, name);
  } else if (run && context.phase === 'shutdown' && holder.born < run.born) {
    if (name === '' || !run.written.has(holder, name)) run.writeCount++;
    run.written.add(holder, name);
    if (!run.writerOf.has(holder)) run.writerOf.set(holder, context.listener);
    run.lastWriter = context.listener;
    run.lastWriteTick = run.tick;
  }
}

/** Whether work has been seen to change this, which makes it a measure of work. A collection has the empty name. */
export function isChangedByWork(holder: Holder, name: string): boolean {
  return holder.has(`@@work:${name}`);
}

/** Code is about to write a variable or property. */
export function noteWrite(
  machine: Machine,
  holder: Holder,
  name: string,
  value: Value,
  assignment: TS.Node | undefined,
): void {
  if (machine.context.phase === 'startup') return;
  noteChange(machine, holder, name, isRise(holder.slots.get(name), value));
  const run = machine.shutdownRun;
  if (!run) return;
  noteStored(machine, holder, value);
  noteClosedByFlag(machine, run, holder, name);
  if (assignment && value && run.widenedFrom.has(assignment)) {
    machine.shutdownAssignments.add(assignment);
    run.isStale = true;
  }
}

export function setItems(machine: Machine, list: List, items: readonly Value[]): void {
  const grows = items.length > list.items.length;
  noteChange(machine, list, '', grows);
  if (grows && machine.isShuttingDown) noteStored(machine, list, items.at(-1));
  machine.journal.set(
    list,
    'items',
    items.length > LIMITS.collectionSize ? items.slice(0, LIMITS.collectionSize) : items,
  );
}

export function setEntry(machine: Machine, table: Table, key: Value, value: Value): void {
  noteChange(machine, table, '', true);
  noteStored(machine, table, value);
  if (table.entries.size < LIMITS.collectionSize)
    machine.journal.set(table, 'entries', new Map(table.entries).set(key, value));
}

export function keepEntries(machine: Machine, collection: Table | List, keeps: (key: Value) => boolean): void {
  if (collection instanceof List) return setItems(machine, collection, collection.items.filter(keeps));
  noteChange(machine, collection, '', false);
  machine.journal.set(collection, 'entries', new Map([...collection.entries].filter(([key]) => keeps(key))));
}
