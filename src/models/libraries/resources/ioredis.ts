import type { Library } from '../library.js';
import { aliases, CLOSES, CLOSES_AT_ONCE, each, onlyOnce } from '../phrases.js';

export const ioredis: Library = {
  name: 'ioredis',
  category: 'resource',
  packages: ['ioredis'],
  describes: '6.2.0',
  summary: '`quit()` waits for earlier commands, with no bound; `disconnect()` is synchronous.',
  exports: { ...each(['default', 'Redis'], { makes: 'Redis' }), Cluster: { makes: 'Cluster' } },
  kinds: {
    Redis: {
      role: 'resource',
      members: {
        connect: { form: 'either' },
        duplicate: { makes: 'Redis' },
        quit: onlyOnce({ ...CLOSES, form: 'both' }, 'Connection is closed.'),
        disconnect: CLOSES_AT_ONCE,
      },
    },
    ...aliases('Redis', ['Cluster']),
  },
};
