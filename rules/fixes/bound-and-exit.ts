import { formatDuration } from '../../src/timeline/messages.js';
import { waitsOf } from '../../src/timeline/shutdown.js';
import { endOf } from '../../src/timeline/verdicts.js';
import type { Remedy } from '../rule.js';
import { budgetFor } from './editing/budget.js';
import { awaits } from './editing/calls.js';
import { passesThrough } from './editing/paths.js';
import { offer, tentative } from './editing/proposal.js';
import { armWatchdog } from './editing/watchdog.js';
import { exitAt, lastPlaces } from './steps/exiting.js';

/** Where even a clean stop is not seen to end, a watchdog alone would end each one as a failure. */
export const boundAndExit: Remedy = {
  messages: { armAndExit: 'Exit after the last step, and arm a watchdog that logs and exits 1 after {{budget}}.' },

  propose({ site, wait }, shutdown) {
    const { clean } = shutdown.runs;
    const budget = budgetFor(shutdown);
    const waits = waitsOf(clean, shutdown.handler);
    // The exit must not cut what another listener, or a step that was let go, still waits for.
    if (!budget || endOf(clean) || clean.liveIntakes.length > 0 || waits.length < clean.waits.length) return undefined;
    const place = lastPlaces(shutdown).find(
      ({ anchor }) =>
        awaits(anchor) && waits.every(({ begin, isAwaited }) => isAwaited && passesThrough(begin.site, anchor)),
    );
    const parts = [armWatchdog(budget.ms, wait?.begin.site ?? site, shutdown), place && exitAt(place)];
    return tentative(offer(parts, 'armAndExit', { budget: formatDuration(budget.ms) }));
  },
};
