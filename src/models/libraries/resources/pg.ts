import type { Library } from '../library.js';
import { CLOSES_EITHER_WAY, NOTHING, onlyOnce } from '../phrases.js';

export const pg: Library = {
  name: 'pg',
  category: 'resource',
  packages: ['pg'],
  describes: '8.23.0',
  summary: '`pool.end()` waits for every checked-out client, with no bound; a second call rejects.',
  exports: { Pool: { makes: 'Pool' }, Client: { makes: 'Client' } },
  kinds: {
    Pool: { role: 'resource', members: { end: onlyOnce(CLOSES_EITHER_WAY, 'Called end on pool more than once') } },
    Client: { role: 'resource', members: { connect: { form: 'either', holds: 'this' }, end: CLOSES_EITHER_WAY } },
    PoolClient: { members: { release: NOTHING } },
  },
};
