import type { Library } from '../library.js';
import { CHAINS, each, ROUTE, STOPS } from '../phrases.js';

export const telegraf: Library = {
  name: 'telegraf',
  category: 'consumer',
  packages: ['telegraf'],
  describes: '4.16.3',
  summary: '`stop()` is synchronous and does not wait for running handlers.',
  exports: { Telegraf: { makes: 'Telegraf' } },
  kinds: {
    Telegraf: {
      role: 'puller',
      members: {
        launch: { form: 'promise', steps: [{ start: 'this' }] },
        stop: STOPS,
        ...each(['use', 'on', 'start', 'help', 'command', 'hears', 'action'], ROUTE),
        catch: CHAINS,
      },
    },
  },
};
