import type { Remedy } from '../rule.js';
import { awaitDrain } from './await-drain.js';
import { budgetWithinGrace } from './budget-within-grace.js';
import { clearBudgetTimer } from './clear-budget-timer.js';
import { closeResourcesLast } from './close-resources-last.js';
import { closeStreamsFirst } from './close-streams-first.js';
import { distinctExitCode } from './distinct-exit-code.js';
import { isHalfMeasure } from './editing/proposal.js';
import { noAbortedBudget } from './no-aborted-budget.js';
import { noCompetingExit } from './no-competing-exit.js';
import { noFalseSuccess } from './no-false-success.js';
import { noReentrantShutdown } from './no-reentrant-shutdown.js';
import { reportAbandonedWork } from './report-abandoned-work.js';
import { requireDrain } from './require-drain.js';
import { requireDrainTimeout } from './require-drain-timeout.js';
import { stopIntakeFirst } from './stop-intake-first.js';

const BY_RULE: Readonly<Record<string, Remedy>> = {
  'await-drain': awaitDrain,
  'budget-within-grace': budgetWithinGrace,
  'clear-budget-timer': clearBudgetTimer,
  'close-resources-last': closeResourcesLast,
  'close-streams-first': closeStreamsFirst,
  'distinct-exit-code': distinctExitCode,
  'no-aborted-budget': noAbortedBudget,
  'no-competing-exit': noCompetingExit,
  'no-false-success': noFalseSuccess,
  'no-reentrant-shutdown': noReentrantShutdown,
  'report-abandoned-work': reportAbandonedWork,
  'require-drain': requireDrain,
  'require-drain-timeout': requireDrainTimeout,
  'stop-intake-first': stopIntakeFirst,
};

/** A remedy that breaks costs its edit, and never the finding. */
function guarded(rule: string, remedy: Remedy): Remedy {
  return {
    ...remedy,
    propose(fault, shutdown) {
      if (fault.hasOthers) return undefined;
      try {
        const proposal = remedy.propose(fault, shutdown);
        return proposal && isHalfMeasure(proposal.fix, shutdown.handler) ? undefined : proposal;
      } catch (error) {
        process.emitWarning(`No fix is offered for ${rule}, because of a fault in its remedy: ${String(error)}`);
        return undefined;
      }
    },
  };
}

/** By the rule's name. */
export const REMEDIES: Readonly<Record<string, Remedy>> = Object.fromEntries(
  Object.entries(BY_RULE).map(([rule, remedy]) => [rule, guarded(rule, remedy)]),
);
