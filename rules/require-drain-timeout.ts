import { isUnbounded, trialsIn, trialsOf } from '../src/timeline/bounds.js';
import { spentBudgetOf } from '../src/timeline/budgets.js';
import { lossesOf } from '../src/timeline/losses.js';
import type { Shutdown } from '../src/timeline/shutdown.js';
import { verdictsOf } from '../src/timeline/verdicts.js';
import { also, quote, type Check, type Fault } from './rule.js';

/** Nothing waits for the work but the event loop. The fault is the whole process's, so the last listener is told of it. */
function heldByWork({ handler, runs }: Shutdown): Fault[] {
  const listener = runs.clean.listeners.findLast((one) => one.handler);
  const verdict = verdictsOf(runs).find(({ endless }) => endless && !trialsIn(endless.stuck).some(isUnbounded));
  const work = verdict?.endless?.at;
  if (listener?.handler !== handler || !work || trialsOf(runs).some(isUnbounded)) return [];
  const site = listener.registration;
  return [{ messageId: 'work', data: { intake: quote(verdict.intake.site, site), work: quote(work, site) }, site }];
}

export const requireDrainTimeout: Check = {
  name: 'require-drain-timeout',
  description: 'Require a time limit on every wait in a shutdown',
  preset: 'recommended',
  messages: {
    drain:
      '{{wait}} can wait for ever: one stuck job holds this process until the platform kills it. Bound the wait or arm a watchdog first.{{others}}',
    work: 'The process is left to end when its work does, so one job of {{intake}} that is stuck at {{work}} holds it until the platform kills it. Arm a watchdog.',
    close:
      '{{wait}} can wait for ever: one peer that does not answer holds this process until the platform kills it. Bound the wait or arm a watchdog first.{{others}}',
  },
  options: {
    drainsOnly: { description: 'Report only waits for in-flight work, and not closes and flushes.', default: false },
  },

  inShutdown(shutdown, { drainsOnly }) {
    if (spentBudgetOf(shutdown)) return [];
    const trials = trialsOf(shutdown.runs).filter((trial) => trial.wait.begin.handler && isUnbounded(trial));
    const waits = trials.map(({ wait }) => wait).filter(({ kind }) => kind === 'drain' || !drainsOnly);
    const drains = waits.filter(({ kind, intake }) => kind === 'drain' && !intake?.isAuxiliary);
    // A drain that the exit does not wait for only seems stuck because another is.
    const passed = lossesOf(shutdown, 'not-awaited').map(({ cause }) => cause.wait.key);
    const wait = drains.find(({ key }) => !passed.includes(key)) ?? drains[0] ?? waits[0];
    if (!wait) return heldByWork(shutdown);
    // One watchdog would bound them all, whichever listeners and hooks they are in.
    if (wait.begin.handler !== shutdown.handler) return [];
    const sharedWith = waits.flatMap(({ begin }) => begin.handler ?? []);
    const site = wait.rejoined ?? wait.begin.site;
    const names = waits
      .filter((other) => other !== wait && !passed.includes(other.key))
      .map(({ begin }) => quote(begin.site));
    const others = also(
      'unbounded',
      names.filter((name) => name !== quote(site)),
    );
    return [
      {
        messageId: wait.kind === 'drain' ? 'drain' : 'close',
        data: { wait: quote(site), others },
        site,
        wait,
        sharedWith,
      },
    ];
  },
};
