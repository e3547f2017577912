import type { Call, Library } from '../library.js';
import { CLOSES_EITHER_WAY, NOTHING, onlyOnce } from '../phrases.js';

/** Unlike a pool, a client destroys its socket under a running query. */
const endClient: Call = { form: 'either', steps: [{ close: 'this', instant: true }, { flush: 'this' }] };

export const pg: Library = {
  name: 'pg',
  category: 'resource',
  packages: ['pg'],
  describes: '8.23.1',
  summary:
    '`pool.end()` waits for every checked-out client, with no bound, and only once; `client.end()` cuts its query.',
  exports: { Pool: { makes: 'Pool' }, Client: { makes: 'Client' } },
  kinds: {
    Pool: { role: 'resource', members: { end: onlyOnce(CLOSES_EITHER_WAY, 'Called end on pool more than once') } },
    Client: { role: 'resource', members: { connect: { form: 'either', holds: 'this' }, end: endClient } },
    PoolClient: { members: { release: NOTHING } },
  },
};
