import type { TS } from '../../../src/source/compiler.js';
import type { Site } from '../../../src/source/site.js';
import { formatDuration } from '../../../src/timeline/messages.js';
import type { Shutdown } from '../../../src/timeline/shutdown.js';
import type { Message, Proposal } from '../../rule.js';
import { budgetFor } from './budget.js';
import { together, type Edits } from './edits.js';
import { offer } from './proposal.js';
import { armWatchdog, hasWatchdog } from './watchdog.js';

/** Suggests edits that add a wait, with a watchdog if there is none: a cure must not bring a hang. Fills `{{limit}}`. */
export function offerBounded(
  near: TS.Node,
  edits: Edits,
  site: Site,
  shutdown: Shutdown,
  { messageId, data }: Message,
): Proposal | undefined {
  if (hasWatchdog(shutdown)) return offer({ near, edits }, messageId, { ...data, limit: '' });
  const budget = budgetFor(shutdown);
  const watchdog = budget && armWatchdog(budget.ms, site, shutdown);
  if (!budget || watchdog?.near.getSourceFile() !== near.getSourceFile()) return undefined;
  const limit = `, under a watchdog of ${formatDuration(budget.ms)}`;
  return offer({ near, edits: together(watchdog.edits, edits), limitMs: budget.ms }, messageId, { ...data, limit });
}
