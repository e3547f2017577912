/** Loops of start-up that take work for as long as the process lives. */
import type { TS } from '../source/compiler.js';
import type { Intake } from '../timeline/timeline.js';
import type { Turn } from './evaluate/loops.js';
import { addIntake } from './intake.js';
import type { Machine } from './machine.js';
import { Suspension, after, bind, type Outcome } from './outcome.js';
import { awaiting, newPromise, settle, woken } from './promises.js';
import { newJob, type Context } from './context.js';

/** Turns after which a loop has shown that nothing has stopped it. */
const TURNS_BEFORE_REST = 2;
const MAX_TURNS = 40;

export function wakeRestingLoops(machine: Machine): void {
  const { restingLoops } = machine;
  machine.journal.set(machine, 'restingLoops', []);
  for (const rest of restingLoops) settle(machine, rest, undefined);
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
  const epochNow = (): number => machine.run?.probe?.born ?? machine.run?.writes ?? -1;

  function pull(index: number, epoch: number, turnsInEpoch: number): Outcome<undefined> {
    const turns = epoch === epochNow() ? turnsInEpoch : 0;
    if (turns >= TURNS_BEFORE_REST || index > MAX_TURNS) {
      const rest = newPromise(machine);
      if (index <= MAX_TURNS) machine.journal.append(machine, 'restingLoops', rest);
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
    machine.shutdown?.note({ kind: 'stop', intake }, intake.site);
    machine.shutdown?.note({ kind: 'woken' }, intake.site);
    return ending;
  });
}
