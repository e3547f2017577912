import type { Call, Library } from '../library.js';
import { aliases, CLOSES, CLOSES_AT_ONCE, each, onlyOnce } from '../phrases.js';

const isLazy = { any: ['arg:0', 'arg:1', 'arg:2'].map((options) => ({ truthy: `${options}.lazyConnect` })) };

const client: Call[] = [
  { when: isLazy, makes: 'Redis' },
  { makes: 'Redis', holds: 'this' },
];

export const ioredis: Library = {
  name: 'ioredis',
  category: 'resource',
  packages: ['ioredis'],
  describes: '6.2.0',
  summary: '`quit()` waits for earlier commands, with no bound; `disconnect()` is synchronous.',
  exports: { ...each(['default', 'Redis'], client), Cluster: { makes: 'Cluster' } },
  kinds: {
    Redis: {
      role: 'resource',
      members: {
        connect: { form: 'either', holds: 'this' },
        duplicate: { makes: 'Redis' },
        quit: onlyOnce({ ...CLOSES, form: 'both' }, 'Connection is closed.'),
        disconnect: CLOSES_AT_ONCE,
      },
    },
    ...aliases('Redis', ['Cluster']),
  },
};
