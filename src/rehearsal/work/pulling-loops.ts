/** Loops of start-up that take work for as long as the process lives. */
import type { TS } from '../../source/compiler.js';
import type { Intake } from '../../timeline/timeline.js';
import { newJob, type Context } from '../context.js';
import type { Turn } from '../evaluate/loops.js';
import type { Machine } from '../machine.js';
import { Suspension, after, bind, type Outcome } from '../outcome.js';
import { awaiting, newPromise, settle, woken } from '../promises.js';
import type { PromiseObject } from '../values.js';
import { addIntake } from './intake.js';

/** Turns after which a loop has shown that nothing has stopped it. */
const TURNS_BEFORE_REST = 2;
const MAX_TURNS = 40;

/** A loop that has shown that nothing has stopped it, and waits for a reason to look again. */
export interface RestingLoop {
  readonly intake: Intake;
  readonly epoch: number;
  readonly rest: PromiseObject;
}

/** A number that changes when a loop has reason to look again: a probe, or a write to something that it reads. */
function epochOf({ run, meetings }: Machine, loop: Intake): number {
  if (!run) return 0;
  if (run.probe) return -run.probe.born;
  // What a loop reads is learnt from its turns, so the first write of a run wakes it regardless.
  return run.writeCount === 0 ? 0 : 1 + meetings.newsFor(loop, run.written);
}

export function wakeRestingLoops(machine: Machine): void {
  const due = machine.restingLoops.filter(({ intake, epoch }) => epoch !== epochOf(machine, intake));
  if (due.length === 0) return;
  machine.journal.set(
    machine,
    'restingLoops',
    machine.restingLoops.filter((loop) => !due.includes(loop)),
  );
  for (const { rest } of due) settle(machine, rest, undefined);
}

/** A loop inside one job, such as over pages of results, is taken to end. */
function finishJobLoop(turn: Turn, index: number, left: number): Outcome<undefined> {
  return left === 0
    ? undefined
    : bind(turn(index), (goesOn) => (goesOn ? finishJobLoop(turn, index + 1, left - 1) : undefined));
}

/**
 * Goes on with a loop of start-up that has waited once and has not ended: from here each turn is a job.
 * If it ends after the signal, the code after it is part of the shutdown path.
 */
export function pullForEver(
  machine: Machine,
  node: TS.IterationStatement,
  outer: Context,
  turn: Turn,
  first: number,
): Outcome<undefined> {
  if (outer.job) return finishJobLoop(turn, first, TURNS_BEFORE_REST);
  const intake: Intake = { kind: 'loop', site: { node, caller: outer.site } };
  const epochNow = (): number => epochOf(machine, intake);

  function pull(index: number, epoch: number, turnsInEpoch: number): Outcome<undefined> {
    const turns = epoch === epochNow() ? turnsInEpoch : 0;
    if (turns >= TURNS_BEFORE_REST || index > MAX_TURNS) {
      const rest = newPromise(machine);
      if (index <= MAX_TURNS) machine.journal.append(machine, 'restingLoops', { intake, epoch: epochNow(), rest });
      return bind(awaiting(machine, rest), () => pull(index, epochNow(), 0));
    }
    const job = newJob(intake, undefined);
    const startedIn = epochNow();
    machine.context = { ...outer, phase: 'work', job };
    return bind(turn(index), (goesOn) => {
      const activity = machine.run?.activityOf(job);
      if (activity) activity.wentOn ||= goesOn;
      return goesOn ? pull(index + 1, startedIn, turns + 1) : undefined;
    });
  }

  const pulling = pull(first, epochNow(), 0);
  if (pulling instanceof Suspension) addIntake(machine, intake, { isStarted: true });
  return after(pulling, (ending) => {
    machine.context = woken(machine, outer);
    machine.shutdownRun?.note({ kind: 'stop', intake }, intake.site);
    machine.shutdownRun?.note({ kind: 'woken' }, intake.site);
    return ending;
  });
}
