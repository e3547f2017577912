import type { Proposal, Proposals, Remedies, Remedy, Workspace } from '../rule.js';
import { failsWhenClean } from '../../src/timeline/shutdown.js';
import { awaitDrain } from './await-drain.js';
import { boundAndExit } from './bound-and-exit.js';
import { boundWaits } from './bound-waits.js';
import { budgetWithinGrace } from './budget-within-grace.js';
import { capTotal } from './cap-total.js';
import { clearBudgetTimer } from './clear-budget-timer.js';
import { closeInLastHook } from './close-in-last-hook.js';
import { closeResourcesLast } from './close-resources-last.js';
import { closeStreamsFirst } from './close-streams-first.js';
import { cutAtDeadline } from './cut-at-deadline.js';
import { distinctExitCode } from './distinct-exit-code.js';
import { drainEverything } from './drain-everything.js';
import { drainInHook } from './drain-in-hook.js';
import { tentative } from './editing/proposal.js';
import { forEachTwin } from './editing/twins.js';
import { endStreams } from './end-streams.js';
import { forwardStopSignal } from './forward-stop-signal.js';
import { handleStopSignal } from './handle-stop-signal.js';
import { noAbortedBudget } from './no-aborted-budget.js';
import { noCompetingExit } from './no-competing-exit.js';
import { noFalseSuccess } from './no-false-success.js';
import { noLingeringHandle } from './no-lingering-handle.js';
import { noReentrantShutdown } from './no-reentrant-shutdown.js';
import { noUnusableBudget } from './no-unusable-budget.js';
import { ownHandler } from './own-handler.js';
import { reportAbandonedWork } from './report-abandoned-work.js';
import { requireDrainTimeout } from './require-drain-timeout.js';
import { spareWork } from './spare-work.js';
import { stopIntakeFirst } from './stop-intake-first.js';
import { waitForLoadBalancer } from './wait-for-load-balancer.js';

/** A rule's own remedy makes the smallest edit, and so comes before the general ones. */
const BY_RULE: Readonly<Record<string, readonly Remedy[]>> = {
  'await-background-work': [drainEverything, drainInHook],
  'await-drain': [awaitDrain, drainEverything],
  'budget-within-grace': [budgetWithinGrace, capTotal],
  'clear-budget-timer': [clearBudgetTimer],
  'close-resources-last': [closeResourcesLast, closeInLastHook, drainEverything],
  'close-streams-first': [closeStreamsFirst, endStreams],
  'distinct-exit-code': [distinctExitCode],
  'forward-stop-signal': [forwardStopSignal],
  'handle-stop-signal': [handleStopSignal],
  'no-aborted-budget': [noAbortedBudget],
  'no-competing-exit': [noCompetingExit],
  'no-false-success': [noFalseSuccess, drainEverything],
  'no-lingering-handle': [noLingeringHandle],
  'no-reentrant-shutdown': [noReentrantShutdown],
  'no-unusable-budget': [noUnusableBudget],
  'report-abandoned-work': [reportAbandonedWork],
  'require-drain': [drainEverything, drainInHook, spareWork, cutAtDeadline],
  'require-drain-timeout': [requireDrainTimeout, boundAndExit, boundWaits, capTotal],
  'stop-intake-first': [stopIntakeFirst, drainEverything, ownHandler],
  'wait-for-load-balancer': [waitForLoadBalancer],
};

/** Every proposal passes here. One that reaches into others' code is dropped, and a remedy that breaks costs only its edit. */
function* guarded(rule: string, files: Workspace, propose: () => Proposals): Generator<Proposal> {
  try {
    const given = propose();
    for (const proposal of given && Symbol.iterator in given ? given : [given])
      if (proposal && [proposal.fix, ...proposal.also].every(({ file }) => files.isOwn(file))) yield proposal;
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
        for (const proposal of guarded(rule, files, () => propose?.(fault, shutdown, files))) {
          // Small edits for each of several faults read better than one general edit for them all.
          const leavesOthers = fault.hasOthers && (!isForAll || partial.length > 0);
          const whole = forEachTwin(proposal, shutdown.handler);
          if (whole && !leavesOthers) yield whole;
          else partial.push(whole ?? proposal);
        }
      yield* partial.flatMap((proposal) => tentative(proposal) ?? []);
    },

    *inService(fault, service, files) {
      for (const { proposeForService } of remedies)
        yield* guarded(rule, files, () => proposeForService?.(fault, service, files));
    },
  };
}

/** By the rule's name. */
export const REMEDIES: Readonly<Record<string, Remedies>> = Object.fromEntries(
  Object.entries(BY_RULE).map(([rule, remedies]) => [rule, combined(rule, remedies)]),
);
