import { formatDuration } from '../../src/timeline/messages.js';
import type { Remedy } from '../rule.js';
import { roomOf } from './editing/budget.js';
import { tentative, offer } from './editing/proposal.js';
import { armWatchdog } from './editing/watchdog.js';

/** Where no one number can be shortened, a watchdog keeps the sum of them within the grace period. */
export const capTotal: Remedy = {
  messages: { cap: 'Arm a watchdog that logs and exits 1 after {{budget}}, before the platform kills the process.' },

  propose({ site }, shutdown) {
    const room = roomOf(shutdown);
    return room
      ? tentative(offer(armWatchdog(room, site, shutdown), 'cap', { budget: formatDuration(room) }))
      : undefined;
  },
};
