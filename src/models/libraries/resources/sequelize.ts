import type { Library } from '../library.js';
import { CLOSES, each } from '../phrases.js';

export const sequelize: Library = {
  name: 'sequelize',
  category: 'resource',
  packages: ['sequelize', 'sequelize-typescript'],
  describes: '6.37.8',
  summary: '`close()` waits for connections in use, with no bound; an open transaction hangs it.',
  exports: each(['default', 'Sequelize'], { makes: 'Sequelize' }),
  kinds: { Sequelize: { role: 'resource', members: { close: CLOSES } } },
};
