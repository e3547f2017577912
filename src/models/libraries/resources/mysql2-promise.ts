import type { Library } from '../library.js';
import { aliases, CLOSES, CLOSES_AT_ONCE, NOTHING } from '../phrases.js';

export const mysql2Promise: Library = {
  name: 'mysql2/promise',
  category: 'resource',
  packages: ['mysql2/promise', 'mysql2/promise.js'],
  describes: '3.23.4',
  summary: '`end()` lets queued commands finish, with no bound, but does not wait for an open transaction.',
  exports: { createPool: { makes: 'Pool' }, createConnection: { makes: 'Connection', holds: 'this', form: 'promise' } },
  kinds: {
    Connection: { role: 'resource', members: { end: CLOSES, destroy: CLOSES_AT_ONCE } },
    ...aliases('Connection', ['Pool']),
    PoolConnection: { members: { release: NOTHING } },
  },
};
