/** Loops of start-up that take work for as long as the process lives. */
import type { Context } from '../../interpreter/context.js';
import { awaiting, newPromise, settle } from '../../interpreter/evaluate/promises.js';
import type { Machine } from '../../interpreter/machine.js';
import { after, bind, Suspension, type Outcome } from '../../interpreter/outcome.js';
import type { Turn } from '../../interpreter/seam.js';
import type { TS } from '../../source/compiler.js';
import { siteAt } from '../../source/site.js';
import type { Intake } from '../../timeline/timeline.js';
import { noting } from '../notes.js';
import { woken } from '../waking.js';

/** Turns after which a loop has shown that nothing has stopped it. */
const TURNS_BEFORE_REST = 2;
const MAX_TURNS = 40;

/** A number that changes when a loop has reason to look again: a probe, or a write to something that it reads. */
function epochOf({ run, jobs }: Machine, loop: Intake): number {
  if (!run) return 0;
  if (run.probe) return -run.probe.born;
  // What a loop reads is learnt from its turns, so the first write of a run wakes it regardless.
  return run.writeCount === 0 ? 0 : 1 + jobs.interactions.newsFor(loop, run.written);
}

export function wakeRestingLoops(machine: Machine): void {
  const due = machine.jobs.takeResting(({ intake, epoch }) => epoch !== epochOf(machine, intake));
  for (const { rest } of due) settle(machine, rest, undefined);
}

/** A loop inside one job, such as over pages of results, is taken to end. */
function finishJobLoop(machine: Machine, turn: Turn, index: number, left: number): Outcome<undefined> {
  if (left === 0) return void machine.jobs.piece?.backlog?.noteLoopLeft();
  return bind(turn(index), (goesOn) => (goesOn ? finishJobLoop(machine, turn, index + 1, left - 1) : undefined));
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
  if (outer.notes.job) return finishJobLoop(machine, turn, first, TURNS_BEFORE_REST);
  const intake: Intake = { kind: 'loop', site: siteAt(node, outer.site) };
  const epochNow = (): number => epochOf(machine, intake);

  function pull(index: number, epoch: number, turnsInEpoch: number): Outcome<undefined> {
    const turns = epoch === epochNow() ? turnsInEpoch : 0;
    if (turns >= TURNS_BEFORE_REST || index > MAX_TURNS) {
      const rest = newPromise(machine);
      if (index <= MAX_TURNS) machine.jobs.rest({ intake, epoch: epochNow(), rest });
      return bind(awaiting(machine, rest), () => pull(index, epochNow(), 0));
    }
    const job = machine.jobs.start(intake, undefined);
    const startedIn = epochNow();
    machine.stack.moveTo(noting(outer, { phase: 'work', job }));
    return bind(turn(index), (goesOn) => {
      const activity = machine.run?.activityOf(job);
      if (activity) activity.wentOn ||= goesOn;
      return goesOn ? pull(index + 1, startedIn, turns + 1) : undefined;
    });
  }

  const pulling = pull(first, epochNow(), 0);
  if (pulling instanceof Suspension) machine.intakes.add(intake, { isStarted: true });
  return after(pulling, (ending) => {
    machine.stack.moveTo(woken(machine, outer));
    machine.shutdownRun?.note({ kind: 'stop', intake }, intake.site);
    machine.shutdownRun?.note({ kind: 'woken' }, intake.site);
    return ending;
  });
}
