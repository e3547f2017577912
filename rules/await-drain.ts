import { suggests } from '../src/guesses/suggests.js';
import { labelOf } from '../src/source/site.js';
import { isPrompt, timerBehind, trialsOf, type Trial } from '../src/timeline/bounds.js';
import { spentBudgetOf } from '../src/timeline/budgets.js';
import { lossesOf } from '../src/timeline/losses.js';
import { exitOf, failsWhenClean, waitsOf } from '../src/timeline/shutdown.js';
import type { EventOf, Wait } from '../src/timeline/timeline.js';
import { firstFault, quote, type Check, type Fault } from './rule.js';

/** The exit that comes although the wait is neither over nor given up on at a deadline. */
function exitOver({ timeline, wait }: Trial): EventOf<'exit'> | undefined {
  const { begin, left, end } = wait;
  const exit = timeline.waits.some(({ isUncertain }) => isUncertain) ? undefined : exitOf(timeline, begin.listener);
  if (
    !exit ||
    exit.by === 'crash' ||
    end ||
    wait.intake?.isAuxiliary ||
    wait.by === 'woken' ||
    (left && timerBehind(left, begin))
  )
    return undefined;
  // An unknown call that nobody waits for is not known to be a close.
  if (wait.kind === 'call' && !suggests('endsSomething', labelOf(begin.site.node).split('(')[0] ?? ''))
    return undefined;
  return isPrompt(exit, begin) ? exit : undefined;
}

export const awaitDrain: Check = {
  name: 'await-drain',
  description: 'Require the process to wait for the drains and closes that it starts',
  preset: 'recommended',
  messages: {
    drain:
      'The process exits without waiting for {{wait}}, so every deploy cuts in-flight work off. Wait for it to finish before the exit.',
    close:
      'The process exits without waiting for {{wait}}, so what it still has to send is lost. Wait for it to finish before the exit.',
    atExit:
      '{{wait}} is asynchronous, and nothing asynchronous runs in an `exit` listener. Do it in the signal handler, and wait for it there.',
  },

  inShutdown(shutdown) {
    const { handler, runs } = shutdown;
    if (spentBudgetOf(shutdown) || failsWhenClean(shutdown)) return [];
    const own = waitsOf(runs.clean, handler);
    const isAccounted = ({ kind, by, intake }: Wait): boolean =>
      kind === 'drain' &&
      runs.accounts.length > 0 &&
      (by !== 'library'
        ? runs.accounts.every((account) => account.intake.isWorkSeen)
        : intake?.kind === 'server' || runs.accounts.some((account) => account.intake === intake));
    const ofWork = lossesOf(shutdown, 'not-awaited').map(({ cause: { wait }, event }) => ({ wait, event }));
    // What only the deadline branch starts is a best effort.
    const others = trialsOf(runs)
      .filter(({ wait }) => !wait.isAtExit && !isAccounted(wait) && own.some(({ key }) => key === wait.key))
      .map((trial) => ({ wait: trial.wait, event: exitOver(trial) }));
    const faults = [...ofWork, ...others].flatMap(({ wait, event }): Fault[] => {
      const { site } = wait.begin;
      return event && !wait.isAtExit
        ? [{ messageId: wait.kind === 'drain' ? 'drain' : 'close', data: { wait: quote(site) }, site, wait, event }]
        : [];
    });
    if (faults.length > 0) return firstFault(faults);
    const wait = own.find(
      ({ isAtExit, begin }) => isAtExit && !own.some((other) => other.end && other.begin.site.node === begin.site.node),
    );
    return wait ? [{ messageId: 'atExit', data: { wait: quote(wait.begin.site) }, site: wait.begin.site, wait }] : [];
  },
};
