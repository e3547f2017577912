import { isFunction } from '../../src/source/syntax.js';
import { formatDuration } from '../../src/timeline/messages.js';
import { drainsOf, eventsOf, exitOf, hasBlindSpot, listenerOf, type Shutdown } from '../../src/timeline/shutdown.js';
import type { Remedy } from '../rule.js';
import { offer } from './editing/proposal.js';
import { armWatchdog, budgetFor } from './editing/watchdog.js';

/** Whether the application itself is seen to end a clean shutdown, so that the watchdog cannot fire after one. */
function endsByItself({ handler, runs: { clean, sawStartup } }: Shutdown): boolean {
  const exits = eventsOf(clean, 'exit');
  if (handler.library !== undefined || exits.some(({ by }) => by === 'library' || by === 'crash')) return false;
  const listener = listenerOf(clean, handler);
  // A listener that only flushes, beside another that runs the shutdown, has no say in how long the process lives.
  const isBystander = clean.listeners.length > 1 && !exitOf(clean, listener) && drainsOf(clean, handler).length === 0;
  if (isBystander) return false;
  if (exits.some(({ by }) => by === 'project')) return true;
  return exits.length > 0 && sawStartup && !hasBlindSpot(clean) && clean.liveIntakes.length === 0;
}

/** Whether intake outlives even a clean shutdown. A watchdog would then end each one as a failure: the stop must come first. */
function runsOn({ runs: { clean, intakes } }: Shutdown): boolean {
  const isLive = intakes.some((intake) => clean.liveIntakes.includes(intake));
  return isLive && eventsOf(clean, 'exit').length === 0 && !hasBlindSpot(clean);
}

export const requireDrainTimeout: Remedy = {
  fixable: true,
  messages: {
    armWatchdog: 'Arm a watchdog that logs and exits 1 after {{budget}}.',
    armInHook:
      'Arm a watchdog that logs and exits 1 after {{budget}}. It will also be armed if anything but a signal runs this hook.',
  },

  propose({ site, wait }, shutdown) {
    if (runsOn(shutdown)) return {};
    const budget = budgetFor(shutdown);
    const change = budget && armWatchdog(budget.ms, wait?.begin.site ?? site, shutdown);
    if (!budget || !change) return {};
    const isSafe = change.isSafe && budget.isCertain && endsByItself(shutdown);
    const messageId = shutdown.handler.library !== undefined && isFunction(change.near) ? 'armInHook' : 'armWatchdog';
    return offer({ ...change, isSafe }, messageId, { budget: formatDuration(budget.ms) }) ?? {};
  },
};
