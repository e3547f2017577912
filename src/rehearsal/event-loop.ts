/** The virtual event loop: tasks, microtasks, and the allowances within which they run. */
import type { Site } from '../source/site.js';
import type { Firing, Intake, Timer } from '../timeline/timeline.js';
import { STARTUP, type Context } from './context.js';
import { Halt, type Machine } from './machine.js';
import { backdated } from './values.js';

/** Something that happens in a later turn of the event loop. */
export interface Scheduled {
  readonly context: Context;
  readonly run: () => void;
  /** For the shutdown, milliseconds since the signal. For work, milliseconds since it could first go on. */
  readonly due: number;
  /** Set for a timer of the shutdown. Anything else only inherits a cause. */
  readonly timer?: Timer;
  readonly cause?: Firing;
  /** Set for the next tick of an intake, which comes only when it is tried on purpose. */
  readonly intake?: Intake;
  /** Set for a timer of start-up. */
  readonly site?: Site;
  readonly pollKey?: string;
  /** Stands for whatever can cancel it. */
  readonly owner?: object;
}

export function schedule(machine: Machine, task: Scheduled): void {
  // The list is copied, so a program that floods it has to pay for that.
  machine.steps += machine.scheduled.length >> 2;
  machine.journal.append(machine, 'scheduled', task);
}

export function cancel(machine: Machine, test: (task: Scheduled) => boolean): void {
  const kept = machine.scheduled.filter((task) => !test(task));
  if (kept.length < machine.scheduled.length) machine.journal.set(machine, 'scheduled', kept);
}

/** Takes the next step of in-flight work, or of start-up, as soon as the scenario lets it. */
export function soon(machine: Machine, run: () => void): void {
  const { context } = machine;
  if (context.phase === 'work') schedule(machine, { context, run, due: workTime(machine) + 0.01 });
  else enqueue(machine, context, run);
}

/** How long in-flight work has been free to go on. */
export function workTime(machine: Machine): number {
  return Math.max(0, machine.now - (machine.run?.scenario.workEndsAt ?? 0));
}

export function enqueue(machine: Machine, context: Context, run: () => void): void {
  machine.microtasks.push({ context, run });
}

function attempt(machine: Machine, context: Context, run: () => void): void {
  if (machine.hasExited(context.listener) || (machine.run?.probe && context.phase === 'shutdown')) return;
  const { depth } = machine;
  try {
    machine.within(context, run);
  } catch (error) {
    machine.depth = depth;
    if (!(error instanceof Halt) || error.reason !== 'exit') throw error;
  }
}

/** Runs code and then every microtask that it leads to, leaving those of the code around it for later. */
export function runTask(machine: Machine, context: Context, run: () => void): void {
  const outer = machine.microtasks;
  const queue = (machine.microtasks = [{ context, run }]);
  try {
    for (const task of queue) {
      machine.step();
      attempt(machine, task.context, task.run);
    }
  } finally {
    machine.microtasks = outer;
  }
}

/** Runs code within an allowance of steps. Returns whether that was enough. */
export function withinSteps(machine: Machine, steps: number, act: () => void): boolean {
  const { stepLimit, depth } = machine;
  machine.stepLimit = Math.min(stepLimit, machine.steps + steps);
  try {
    act();
    return true;
  } catch (error) {
    // Node's own stack can run out before our limit on depth, on deeply nested syntax.
    if (!(error instanceof Halt) && !(error instanceof RangeError)) throw error;
    machine.depth = depth;
    return false;
  } finally {
    machine.stepLimit = stepLimit;
  }
}

/** Runs code that may load only so many more files. */
export function withinFiles<Result>(machine: Machine, files: number, act: () => Result): Result {
  const { fileAllowance } = machine;
  machine.fileAllowance = files;
  const result = act();
  machine.fileAllowance = fileAllowance;
  return result;
}

/** Does now what start-up would have done long ago, such as loading a module that nothing had needed. */
export function belatedly(machine: Machine, run: () => void, context: Context = STARTUP): void {
  const { depth } = machine;
  if (machine.run) backdated(() => runTask(machine, context, run));
  else runTask(machine, context, run);
  machine.depth = depth;
}
