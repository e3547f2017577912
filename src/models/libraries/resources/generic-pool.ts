import type { Library } from '../library.js';
import { CLOSES, ROUND_TRIP } from '../phrases.js';

export const genericPool: Library = {
  name: 'generic-pool',
  category: 'resource',
  packages: ['generic-pool'],
  describes: '3.9.0',
  summary:
    '`drain()` refuses new loans at once and waits for the rest, with no bound; `clear()` destroys idle resources.',
  exports: { createPool: { makes: 'Pool' } },
  // Despite its name, `drain()` is a close: a job in flight that has yet to borrow a resource fails.
  kinds: { Pool: { role: 'resource', members: { drain: CLOSES, clear: ROUND_TRIP } } },
};
