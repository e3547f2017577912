import type { Library } from '../library.js';
import { aliases, CLOSES_AT_ONCE, CLOSES_EITHER_WAY, each, NOTHING } from '../phrases.js';

const DISPATCHERS = ['Agent', 'Pool', 'BalancedPool', 'Client', 'ProxyAgent'];

export const undici: Library = {
  name: 'undici',
  category: 'resource',
  packages: ['undici'],
  describes: '8.10.0',
  summary: '`close()` waits for running and queued requests, with no bound; `destroy()` fails them at once.',
  exports: { ...each([...DISPATCHERS, 'getGlobalDispatcher'], { makes: 'Dispatcher' }), setGlobalDispatcher: NOTHING },
  kinds: {
    Dispatcher: {
      role: 'resource',
      members: { close: CLOSES_EITHER_WAY, destroy: { ...CLOSES_AT_ONCE, form: 'either' } },
    },
    ...aliases('Dispatcher', DISPATCHERS),
  },
};
