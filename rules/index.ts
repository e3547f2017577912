import { awaitBackgroundWork } from './await-background-work.js';
import { awaitDrain } from './await-drain.js';
import { budgetWithinGrace } from './budget-within-grace.js';
import { clearBudgetTimer } from './clear-budget-timer.js';
import { closeResourcesLast } from './close-resources-last.js';
import { closeStreamsFirst } from './close-streams-first.js';
import { distinctExitCode } from './distinct-exit-code.js';
import { REMEDIES } from './fixes/index.js';
import { forwardStopSignal } from './forward-stop-signal.js';
import { handleEarlySignal } from './handle-early-signal.js';
import { handleStopSignal } from './handle-stop-signal.js';
import { noAbortedBudget } from './no-aborted-budget.js';
import { noCompetingExit } from './no-competing-exit.js';
import { noCrashInShutdown } from './no-crash-in-shutdown.js';
import { noFalseSuccess } from './no-false-success.js';
import { noLingeringHandle } from './no-lingering-handle.js';
import { noReentrantShutdown } from './no-reentrant-shutdown.js';
import { noUnusableBudget } from './no-unusable-budget.js';
import { reportAbandonedWork } from './report-abandoned-work.js';
import { requireDrainTimeout } from './require-drain-timeout.js';
import { requireDrain } from './require-drain.js';
import type { Check, Rule } from './rule.js';
import { stopIntakeFirst } from './stop-intake-first.js';
import { waitForLoadBalancer } from './wait-for-load-balancer.js';

const CHECKS: readonly Check[] = [
  requireDrainTimeout,
  noAbortedBudget,
  stopIntakeFirst,
  noFalseSuccess,
  budgetWithinGrace,
  reportAbandonedWork,
  distinctExitCode,
  clearBudgetTimer,
  awaitDrain,
  closeResourcesLast,
  noCompetingExit,
  requireDrain,
  awaitBackgroundWork,
  closeStreamsFirst,
  noReentrantShutdown,
  noLingeringHandle,
  noUnusableBudget,
  noCrashInShutdown,
  waitForLoadBalancer,
  handleEarlySignal,
  handleStopSignal,
  forwardStopSignal,
];

/** A finding ends by naming the configuration that it needs, if any. */
function withCondition(messages: Check['messages']): Check['messages'] {
  return Object.fromEntries(Object.entries(messages).map(([id, text]) => [id, `${text}{{condition}}`]));
}

export const RULES: readonly Rule[] = CHECKS.map((check) => {
  const remedy = REMEDIES[check.name];
  // ESLint keeps the messages of findings and of suggestions in one table.
  const clash = Object.keys(remedy?.messages ?? {}).find((id) => id in check.messages);
  if (clash) throw new Error(`${check.name} and its remedy both have the message ${clash}`);
  return {
    ...check,
    remedy,
    options: check.options ?? {},
    messages: { ...(check.auditOnly ? check.messages : withCondition(check.messages)), ...remedy?.messages },
    auditOnly: check.auditOnly ?? false,
    fixable: remedy?.fixable ?? false,
    hasSuggestions: Object.keys(remedy?.messages ?? {}).length > 0,
  };
});
