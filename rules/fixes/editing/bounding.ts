import type { Site } from '../../../src/source/site.js';
import { formatDuration } from '../../../src/timeline/messages.js';
import type { Shutdown } from '../../../src/timeline/shutdown.js';
import type { Message, Proposal } from '../../rule.js';
import { budgetFor } from './budget.js';
import { type Part, offer, tentative } from './proposal.js';
import { type Watchdog, hasWatchdog, armWatchdog } from './watchdog.js';

/**
 * Suggests changes that add a wait, with a watchdog if there is none: a cure must not bring a hang. Fills `{{limit}}`.
 * Where the two cannot be written at once, the watchdog is left to the rehearsal that will call for it.
 */
export function offerBounded(
  parts: readonly Part[],
  site: Site,
  shutdown: Shutdown,
  { messageId, data }: Message,
  countAt?: Watchdog['countAt'],
): Proposal | undefined {
  const alone = offer(parts, messageId, { ...data, limit: '' });
  if (!alone || hasWatchdog(shutdown)) return alone;
  const budget = budgetFor(shutdown);
  const watchdog = budget && armWatchdog(budget.ms, site, shutdown, countAt);
  const limit = budget ? `, under a watchdog of ${formatDuration(budget.ms)}` : '';
  return (
    offer([watchdog && { ...watchdog, mayBeFix: false }, ...parts], messageId, { ...data, limit }) ?? tentative(alone)
  );
}
