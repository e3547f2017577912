import { suggests } from '../src/guesses/suggests.js';
import { labelOf } from '../src/source/site.js';
import { isPrompt, timerBehind, trialsIn, trialsOf, type Trial } from '../src/timeline/bounds.js';
import { spentBudgetOf } from '../src/timeline/budgets.js';
import { exitOf, failsWhenClean, waitsOf } from '../src/timeline/shutdown.js';
import type { EventOf, Timeline, Wait } from '../src/timeline/timeline.js';
import { firstFault, quote, type Check, type Fault } from './rule.js';

/** Whether the path waits for the server that this one takes its connections from. */
function isCoveredByHost({ intake }: Wait, clean: Timeline): boolean {
  const isHosts = (other: Wait): boolean =>
    intake !== undefined && other.intake !== intake && other.covers?.includes(intake) === true;
  return clean.waits.some((other) => isHosts(other) && other.isAwaited);
}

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
    // A server's drain does not cover the project's own jobs, which show only once that drain is out of the way.
    const jobs = runs.stuckJobs
      ? trialsIn(runs.stuckJobs).filter(
          ({ wait }) => wait.by === 'promise' && wait.begin.handler !== wait.begin.listener?.handler,
        )
      : [];
    const faults = [...trialsOf(runs), ...jobs].flatMap((trial): Fault[] => {
      const { wait } = trial;
      // What only the deadline branch starts is a best effort.
      const event = !wait.isAtExit && own.some(({ key }) => key === wait.key) && exitOver(trial);
      if (!event || isCoveredByHost(wait, runs.clean)) return [];
      const { site } = wait.begin;
      return [{ messageId: wait.kind === 'drain' ? 'drain' : 'close', data: { wait: quote(site) }, site, wait, event }];
    });
    if (faults.length > 0) return firstFault(faults);
    const wait = own.find(
      ({ isAtExit, begin }) => isAtExit && !own.some((other) => other.end && other.begin.site.node === begin.site.node),
    );
    return wait ? [{ messageId: 'atExit', data: { wait: quote(wait.begin.site) }, site: wait.begin.site, wait }] : [];
  },
};
