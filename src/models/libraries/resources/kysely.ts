import type { Library } from '../library.js';
import { CLOSES, CLOSES_AT_ONCE } from '../phrases.js';

export const kysely: Library = {
  name: 'kysely',
  category: 'resource',
  packages: ['kysely'],
  describes: '0.28.21',
  summary: "`destroy()` ends the dialect's pool, with no bound of its own.",
  exports: { Kysely: { makes: 'Kysely' }, SqliteDialect: { makes: 'SqliteDialect', keeps: { isSynchronous: true } } },
  kinds: {
    Kysely: {
      role: 'resource',
      members: {
        // SQLite's driver is synchronous, so it has nothing left to send.
        destroy: [
          { when: { truthy: 'made:0.dialect.kept:isSynchronous' }, ...CLOSES_AT_ONCE, form: 'promise' },
          CLOSES,
        ],
      },
    },
    SqliteDialect: { members: {} },
  },
};
