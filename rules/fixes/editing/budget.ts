// How long a budget that an edit writes should be.
import { formatDuration } from '../../../src/timeline/messages.js';
import { eventsOf, type Shutdown } from '../../../src/timeline/shutdown.js';
import type { Timer } from '../../../src/timeline/timeline.js';
import { roundMs, worstCaseOf } from '../../../src/timeline/worst-case.js';
import { slackFor } from '../../budget-within-grace.js';

/** Fits the shortest grace period that is a common default, Docker's 10 s, with its slack. */
const DEFAULT_BUDGET_MS = 9000;

export type Limits = Pick<Shutdown, 'grace' | 'settings'>;

export interface Budget {
  readonly ms: number;
  /** The settings or all the deployments state it, and it cuts no sleep or other budget short. */
  readonly isCertain: boolean;
}

/** The time that the grace period leaves for a shutdown, in round figures. */
export function roomOf({ grace, settings }: Limits): number | undefined {
  return grace && Math.floor((grace.ms - slackFor(grace.ms, settings.slackMs)) / 100) * 100;
}

/** The timers of every run in which nothing fails. */
export function timersOf({ runs: { clean, stuckWork, slow, stuck } }: Shutdown): Timer[] {
  return [clean, stuckWork, slow, ...stuck.values()].flatMap(({ timers }) => timers);
}

/** How long the process's sleeps and budgets may last, other listeners' included. It is uncertain if one is unknown. */
function planOf(shutdown: Shutdown): Budget {
  const timers = timersOf(shutdown).filter(
    ({ fired, polls, repeats, armed }) => fired && !polls && !repeats && armed.listener,
  );
  const known = timers.filter(({ isAssumed }) => !isAssumed);
  const own = worstCaseOf(shutdown)?.ms;
  // Budgets that follow each other add up, even where a wait between them has none.
  const { slow } = shutdown.runs;
  const inTurn = slow.timers.some(({ isAssumed }) => isAssumed) ? 0 : roundMs(eventsOf(slow, 'exit')[0]?.at ?? 0);
  return {
    ms: known.reduce((longest, { armed, delayMs }) => Math.max(longest, roundMs(armed.at + delayMs)), own ?? inTurn),
    isCertain: own !== undefined && known.length === timers.length,
  };
}

/** A budget that outlasts those sleeps and budgets. Undefined if they already use up the grace period. */
export function budgetFor(shutdown: Shutdown | Limits): Budget | undefined {
  const room = roomOf(shutdown) ?? Infinity;
  const given = Math.min(shutdown.settings.budgetMs ?? Infinity, room);
  const plan = 'runs' in shutdown ? planOf(shutdown) : { ms: 0, isCertain: true };
  if (given === Infinity) return { ms: DEFAULT_BUDGET_MS + Math.floor(plan.ms / 1000) * 1000, isCertain: false };
  const isStated = given === shutdown.settings.budgetMs || Boolean(shutdown.grace?.isStated);
  if (plan.ms < given) return { ms: given, isCertain: plan.isCertain && isStated };
  return plan.ms < room ? { ms: Math.min(plan.ms + given, room), isCertain: false } : undefined;
}

/** Whether a time limit may be written into a shutdown with nobody to look at it. */
export function isCertainLimit(ms: number, shutdown: Shutdown): boolean {
  const budget = budgetFor(shutdown);
  return budget?.ms === ms && budget.isCertain;
}

/** Where a budget's number comes from, for the comment above it. */
export function reasonFor({ grace, settings }: Limits, ms: number): string[] {
  const rule = `Must stay below the ${grace ? `grace period of ${formatDuration(grace.ms)}` : "platform's grace period"}`;
  if (grace?.at) return [rule, `(${grace.source.replace(/\s+/g, ' ')}).`];
  return [
    grace || ms === settings.budgetMs || ms > DEFAULT_BUDGET_MS ? `${rule}.` : `${rule}, which is 10 s under Docker.`,
  ];
}
