import type { Call, Library } from '../library.js';
import { aliases, CLOSES_AT_ONCE, each, READS } from '../phrases.js';

const WRITES: Call = { ...READS, steps: [{ store: 'this' }] };

export const sqlite: Library = {
  name: 'better-sqlite3, node:sqlite and bun:sqlite',
  category: 'resource',
  packages: ['better-sqlite3', 'node:sqlite', 'bun:sqlite'],
  describes: 'better-sqlite3 12.11.1',
  summary: 'Every call is synchronous, `close()` too.',
  exports: each(['default', 'Database', 'DatabaseSync'], { makes: 'Database' }),
  kinds: {
    Database: {
      role: 'resource',
      members: {
        close: CLOSES_AT_ONCE,
        ...each(['exec', 'run'], WRITES),
        pragma: READS,
        transaction: {
          steps: ['deferred', 'immediate', 'exclusive'].map((text) => ({
            assign: 'arg:0',
            key: { text },
            value: 'arg:0',
          })),
          returns: 'arg:0',
        },
        ...each(['prepare', 'query'], { makes: 'Statement' }),
      },
    },
    ...aliases('Database', ['DatabaseSync']),
    Statement: { members: { run: WRITES, ...each(['get', 'all'], READS) } },
  },
};
