/** How many turns a loop takes. */

import type { Machine } from '../../interpreter/machine.js';
import { after, bind, Suspension, type Outcome } from '../../interpreter/outcome.js';
import type { Loop } from '../../interpreter/seam.js';
import { nextSerial } from '../../interpreter/values.js';
import type { TS } from '../../source/compiler.js';
import { siteAt } from '../../source/site.js';
import { enclosingFunction } from '../../source/syntax.js';
import { LIMITS } from '../limits.js';
import { noting, type WaitingLoop } from '../notes.js';
import { endPolling } from '../polling.js';
import type { Run } from '../run.js';
import { pullForEver } from '../work/pulling-loops.js';
import { isCountedLoop } from './branches.js';

interface Pace {
  /** The turns that it may take in a row without waiting. */
  readonly limit: number;
  /** The limit counts the turns that wait too. */
  readonly isLimitTotal?: boolean;
  /** If it may not end, it is a source of work once it has waited. */
  readonly pulls: boolean;
  readonly endsAfterOneWait?: boolean;
}

export function mayNotEnd({ node, over }: Loop): boolean {
  return over === 'condition' ? !isCountedLoop(node) : over === 'iterator';
}

export function takeTurns(machine: Machine, loop: Loop, pace: Pace): Outcome<undefined> {
  const { node, turn } = loop;
  const { limit, isLimitTotal, endsAfterOneWait } = pace;
  const entry = machine.context;
  const isEndless = mayNotEnd(loop);
  const pulls = isEndless && pace.pulls && !enclosingFunction(node)?.asteriskToken;

  function leave(turns: number): undefined {
    machine.tell({ kind: 'not-followed', node, reason: `This loop was taken to end after ${turns} turns.` });
    return void machine.jobs.piece?.backlog?.noteLoopLeft();
  }

  function takeFrom(first: number, unpaced: number): Outcome<undefined> {
    // A loop that sleeps is paced by the clock. One that only ever waits for replies has shown all that it does.
    if (isEndless && unpaced > LIMITS.waitingTurns) return leave(LIMITS.waitingTurns);
    if (isLimitTotal && first >= limit) return void machine.jobs.piece?.backlog?.noteLoopLeft();
    const { cause } = machine.recorder;
    for (let index = first; index < first + limit; index++) {
      const again = turn(index);
      if (again === true) continue;
      if (!(again instanceof Suspension)) return again === false ? undefined : again;
      return bind(again, (goesOn) => {
        if (!goesOn || endsAfterOneWait) return undefined;
        if (pulls) return pullForEver(machine, node, entry, turn, index + 1);
        return takeFrom(index + 1, machine.recorder.cause === cause ? unpaced + 1 : 0);
      });
    }
    return leave(limit);
  }
  return takeFrom(0, 0);
}

/** On the shutdown path, a loop that waits may be polling for work to finish. */
export function whileWaiting(machine: Machine, node: TS.Node, act: () => Outcome<undefined>): Outcome<undefined> {
  const run = machine.run as Run;
  const { loop: outer, executor } = machine.notes;
  const loop: WaitingLoop = { site: siteAt(node, machine.context.site), born: nextSerial(), executor };
  machine.stack.moveTo(noting(machine.context, { loop }));
  const outcome = act();
  const sawSpent = run.events.some(({ kind, order }) => kind === 'spent-budget' && order > loop.born);
  if (!(outcome instanceof Suspension) && (run.sawBusy.serial > loop.born || sawSpent))
    run.note({ kind: 'skipped-wait' }, loop.site);
  return after(outcome, (ending) => {
    endPolling(machine, run, loop.wait);
    machine.stack.moveTo(noting(machine.context, { loop: outer }));
    return ending;
  });
}
