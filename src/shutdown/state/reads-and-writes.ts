/** Watches reads and writes of the program's state, to learn what work changes and what the shutdown sets. */
import type { Machine } from '../../interpreter/machine.js';
import { Callable, isNullish, List, Table, type Holder, type Stored, type Value } from '../../interpreter/values.js';
import type { TS } from '../../source/compiler.js';
import { noteStored } from '../left-callbacks.js';
import { noteClosedByFlag, noteDropped, noteUse } from '../work/resources.js';

/** Work has read a variable or property. */
export function noteRead(machine: Machine, holder: Holder, name: string, value: Value): void {
  const { run, context } = machine;
  machine.jobs.piece?.noteRead(holder, name, value);
  if (!run) return;
  const { interactions } = machine.jobs;
  if (
    context.notes.job?.intake.kind === 'loop' &&
    holder.born < (run.probe ?? run).born &&
    !(value instanceof Callable)
  ) {
    interactions.noteLoopRead(context.notes.job, holder, name);
    if (value instanceof List || value instanceof Table) interactions.noteLoopRead(context.notes.job, value, '');
  }
  if (!run.written.has(holder, name)) return;
  if (!run.probe) {
    run.lastWriter = run.writerOf.get(holder);
    run.alerted.add(context.notes.job?.intake);
    interactions.note(context.notes.job);
  }
  const activity = run.activityOf(context.notes.job);
  if (activity) activity.sawFlag = true;
  if (isNullish(value)) run.emptyRead = name;
  noteUse(machine, holder, name);
}

function isRise(before: Stored, now: Value): boolean {
  return typeof now === 'number' ? typeof before === 'number' && now > before : Boolean(now) && !before;
}

function noteChange(machine: Machine, holder: Holder, name: string, rises: boolean): void {
  const { run, context } = machine;
  if (context.notes.phase === 'work') {
    if (!isChangedByWork(holder, name)) machine.journal.put(holder.slots, `@@work:${name}`, true);
    if (run && !run.probe && holder.born < run.born)
      machine.jobs.interactions.noteChange(context.notes.job, holder, name);
    if (rises) run?.activityOf(context.notes.job)?.raised.add(holder, name);
  } else if (run && context.notes.phase === 'shutdown' && holder.born < run.born) {
    if (name === '' || !run.written.has(holder, name)) run.writeCount++;
    run.written.add(holder, name);
    if (!run.writerOf.has(holder)) run.writerOf.set(holder, context.notes.listener);
    run.lastWriter = context.notes.listener;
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
  if (machine.notes.phase === 'startup') return;
  machine.jobs.piece?.noteWrite(holder, name, value, assignment);
  noteChange(machine, holder, name, isRise(holder.slots.get(name), value));
  if (assignment && machine.notes.job) machine.jobs.interactions.assignments.add(assignment);
  const run = machine.shutdownRun;
  if (!run) return;
  noteStored(machine, holder, value);
  noteClosedByFlag(machine, run, holder, name);
  // A variable has no slot until it is first read.
  const wasSet = !holder.slots.has(name) || holder.slots.get(name) instanceof Object;
  if (assignment && isNullish(value) && holder.born < run.born && wasSet) noteDropped(machine, run, name, assignment);
  if (assignment && value && run.widenedFrom.has(assignment)) {
    machine.recorder.noteShutdownAssignment(assignment);
    run.isStale = true;
  }
}

/** A collection is about to change. */
export function noteCollectionChange(
  machine: Machine,
  collection: List | Table,
  added?: { readonly value: Value },
): void {
  machine.jobs.piece?.noteChange(collection, added !== undefined);
  noteChange(machine, collection, '', added !== undefined);
  if (added && machine.jobs.runningPiece) machine.jobs.interactions.noteFilled(collection);
  if (added) noteStored(machine, collection, added.value);
}
