import { isUnbounded, trialsIn, trialsOf } from '../src/timeline/bounds.js';
import { spentBudgetOf } from '../src/timeline/budgets.js';
import type { Shutdown } from '../src/timeline/shutdown.js';
import { verdictsOf } from '../src/timeline/verdicts.js';
import { quote, type Check, type Fault } from './rule.js';

const MAX_NAMED = 3;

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
    const wait = waits.find(({ kind, intake }) => kind === 'drain' && !intake?.isAuxiliary) ?? waits[0];
    if (!wait) return heldByWork(shutdown);
    // One watchdog would bound them all, whichever listeners and hooks they are in.
    if (wait.begin.handler !== shutdown.handler) return [];
    const sharedWith = waits.flatMap(({ begin }) => begin.handler ?? []);
    const site = wait.rejoined ?? wait.begin.site;
    const names = [...new Set(waits.filter((other) => other !== wait).map(({ begin }) => quote(begin.site)))].filter(
      (name) => name !== quote(site),
    );
    const more = names.length > MAX_NAMED ? ' and more' : '';
    const others = names.length > 0 ? ` Also unbounded: ${names.slice(0, MAX_NAMED).join(', ')}${more}.` : '';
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
