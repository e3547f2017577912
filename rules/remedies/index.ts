import type { Remedy } from '../rule.js';
import { noAbortedBudget } from './no-aborted-budget.js';
import { noFalseSuccess } from './no-false-success.js';
import { requireDrainTimeout } from './require-drain-timeout.js';
import { stopIntakeFirst } from './stop-intake-first.js';

const BY_RULE: Readonly<Record<string, Remedy>> = {
  'require-drain-timeout': requireDrainTimeout,
  'no-aborted-budget': noAbortedBudget,
  'stop-intake-first': stopIntakeFirst,
  'no-false-success': noFalseSuccess,
};

/** A remedy that breaks costs its edit, and never the finding. */
function guarded(rule: string, remedy: Remedy): Remedy {
  return {
    ...remedy,
    propose(fault, shutdown) {
      try {
        return remedy.propose(fault, shutdown);
      } catch (error) {
        process.emitWarning(`No fix is offered for ${rule}, because of a fault in its remedy: ${String(error)}`);
        return {};
      }
    },
  };
}

/** By the rule's name. */
export const REMEDIES: Readonly<Record<string, Remedy>> = Object.fromEntries(
  Object.entries(BY_RULE).map(([rule, remedy]) => [rule, guarded(rule, remedy)]),
);
