import type { Library } from '../library.js';
import { aliases, CLOSES_AT_ONCE, each, READS } from '../phrases.js';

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
        ...each(['exec', 'run', 'pragma'], READS),
        ...each(['prepare', 'query'], { makes: 'Statement' }),
      },
    },
    ...aliases('Database', ['DatabaseSync']),
    Statement: { members: each(['run', 'get', 'all'], READS) },
  },
};
