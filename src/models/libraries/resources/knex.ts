import type { Library } from '../library.js';
import { CLOSES, each } from '../phrases.js';

export const knex: Library = {
  name: 'knex',
  category: 'resource',
  packages: ['knex'],
  describes: '3.3.0',
  summary: '`destroy()` waits for connections in use, with no bound; an open transaction hangs it.',
  exports: each(['default', 'knex'], { makes: 'Knex' }),
  kinds: { Knex: { role: 'resource', members: { destroy: { ...CLOSES, form: 'both' } } } },
};
