import type { Library } from '../library.js';
import { CLOSES } from '../phrases.js';

export const kysely: Library = {
  name: 'kysely',
  category: 'resource',
  packages: ['kysely'],
  describes: '0.28.21',
  summary: "`destroy()` ends the dialect's pool, with no bound of its own.",
  exports: { Kysely: { makes: 'Kysely' } },
  kinds: { Kysely: { role: 'resource', members: { destroy: CLOSES } } },
};
