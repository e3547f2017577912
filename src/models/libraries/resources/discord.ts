import type { Library } from '../library.js';
import { CLOSES, CLOSES_AT_ONCE, READS } from '../phrases.js';

export const discord: Library = {
  name: 'discord.js',
  category: 'resource',
  packages: ['discord.js'],
  describes: '14.28.1',
  summary: '`destroy()` closes the gateway without waiting for running handlers; from 14.12 it returns a promise.',
  exports: { Client: { makes: 'Client' } },
  kinds: {
    Client: {
      role: 'resource',
      members: { destroy: [{ when: { version: '<14.12' }, ...CLOSES_AT_ONCE }, CLOSES], isReady: READS },
    },
  },
};
