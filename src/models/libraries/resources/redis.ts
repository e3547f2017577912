import type { Library } from '../library.js';
import { aliases, CLOSES, CLOSES_AT_ONCE, each, NOTHING, onlyOnce } from '../phrases.js';

const CLOSED = 'The client is closed';

export const redis: Library = {
  name: 'redis',
  category: 'resource',
  packages: ['redis', '@redis/client'],
  describes: '6.2.1',
  summary: '`close()` and `quit()` wait for pending commands, with no bound; a second close rejects.',
  exports: each(['createClient', 'createCluster', 'createClientPool', 'createSentinel'], { makes: 'RedisClientType' }),
  kinds: {
    RedisClientType: {
      role: 'resource',
      members: {
        connect: { form: 'promise', holds: 'this', returns: 'this' },
        duplicate: { makes: 'RedisClientType' },
        quit: [{ when: { version: '<4' }, ...CLOSES, form: 'callback' }, ...onlyOnce(CLOSES, CLOSED)],
        ...each(['QUIT', 'close'], onlyOnce(CLOSES, CLOSED)),
        disconnect: { ...CLOSES_AT_ONCE, form: 'promise' },
        ...each(['destroy', 'end'], CLOSES_AT_ONCE),
        ...each(['ref', 'unref'], NOTHING),
      },
    },
    ...aliases('RedisClientType', ['RedisClient', 'RedisClusterType']),
  },
};
