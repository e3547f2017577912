import type { Proposal, Proposals, Remedies, Remedy } from '../rule.js';
import { awaitDrain } from './await-drain.js';
import { budgetWithinGrace } from './budget-within-grace.js';
import { clearBudgetTimer } from './clear-budget-timer.js';
import { closeResourcesLast } from './close-resources-last.js';
import { closeStreamsFirst } from './close-streams-first.js';
import { distinctExitCode } from './distinct-exit-code.js';
import { isHalfMeasure, tentative } from './editing/proposal.js';
import { noAbortedBudget } from './no-aborted-budget.js';
import { noCompetingExit } from './no-competing-exit.js';
import { noFalseSuccess } from './no-false-success.js';
import { noReentrantShutdown } from './no-reentrant-shutdown.js';
import { reportAbandonedWork } from './report-abandoned-work.js';
import { drainEverything } from './drain-everything.js';
import { handleStopSignal } from './handle-stop-signal.js';
import { spareWork } from './spare-work.js';
import { requireDrainTimeout } from './require-drain-timeout.js';
import { stopIntakeFirst } from './stop-intake-first.js';
import { failsWhenClean } from '../../src/timeline/shutdown.js';
import { capTotal } from './cap-total.js';

/** A rule's own remedy makes the smallest edit, and so comes before the general ones. */
const BY_RULE: Readonly<Record<string, readonly Remedy[]>> = {
  'await-background-work': [drainEverything],
  'await-drain': [awaitDrain, drainEverything],
  'budget-within-grace': [budgetWithinGrace, capTotal],
  'clear-budget-timer': [clearBudgetTimer],
  'close-resources-last': [closeResourcesLast, drainEverything],
  'close-streams-first': [closeStreamsFirst],
  'distinct-exit-code': [distinctExitCode],
  'handle-stop-signal': [handleStopSignal],
  'no-aborted-budget': [noAbortedBudget],
  'no-competing-exit': [noCompetingExit],
  'no-false-success': [noFalseSuccess],
  'no-reentrant-shutdown': [noReentrantShutdown],
  'report-abandoned-work': [reportAbandonedWork],
  'require-drain': [drainEverything, spareWork],
  'require-drain-timeout': [requireDrainTimeout],
  'stop-intake-first': [stopIntakeFirst, drainEverything],
};

/** A remedy that breaks costs its edit, and never the finding. */
function* guarded(rule: string, propose: () => Proposals): Generator<Proposal> {
  try {
    const given = propose();
    for (const proposal of given && Symbol.iterator in given ? given : [given]) if (proposal) yield proposal;
  } catch (error) {
    process.emitWarning(`No fix is offered for ${rule}, because of a fault in its remedy: ${String(error)}`);
  }
}

function combined(rule: string, remedies: readonly Remedy[]): Remedies {
  return {
    fixable: remedies.some(({ fixable }) => fixable),
    messages: Object.fromEntries(remedies.flatMap(({ messages }) => Object.entries(messages))),

    *inShutdown(fault, shutdown, files) {
      // An edit needs a rehearsal that can be trusted to its end.
      if (failsWhenClean(shutdown)) return;
      const partial: Proposal[] = [];
      for (const { propose, isForAll } of remedies)
        for (const proposal of guarded(rule, () => propose?.(fault, shutdown, files))) {
          // Small edits for each of several faults read better than one general edit for them all.
          const leavesOthers = fault.hasOthers && (!isForAll || partial.length > 0);
          if (leavesOthers || isHalfMeasure(proposal.fix, shutdown.handler)) partial.push(proposal);
          else yield proposal;
        }
      yield* partial.flatMap((proposal) => tentative(proposal) ?? []);
    },

    *inService(fault, service, files) {
      for (const { proposeForService } of remedies)
        yield* guarded(rule, () => proposeForService?.(fault, service, files));
    },
  };
}

/** By the rule's name. */
export const REMEDIES: Readonly<Record<string, Remedies>> = Object.fromEntries(
  Object.entries(BY_RULE).map(([rule, remedies]) => [rule, combined(rule, remedies)]),
);
