import type { Library } from '../library.js';
import { CHAINS, each, HTTP_VERBS } from '../phrases.js';

export const elysia: Library = {
  name: 'elysia',
  category: 'server',
  packages: ['elysia'],
  describes: '1.4.32',
  summary: '`stop()` drains with no bound, then calls the `onStop` hooks without waiting for them.',
  exports: each(['default', 'Elysia'], { makes: 'Elysia' }),
  kinds: {
    Elysia: {
      members: {
        server: { object: 'bun#Server' },
        listen: {
          steps: [{ start: 'this.server' }, { call: 'arg:fn', with: ['this.server'], waits: 'never' }],
          returns: 'this',
        },
        stop: {
          form: 'promise',
          steps: [
            { call: 'this.server', method: 'stop', with: ['arg:0'] },
            { hooks: 'stop', with: ['this'], waits: 'never' },
          ],
          returns: 'this',
        },
        onStop: { steps: [{ addHook: 'stop', fn: 'arg:0' }], returns: 'this' },
        ...each(HTTP_VERBS, { steps: [{ serve: 'this.server', work: 'arg:fn' }], returns: 'this' }),
        ...each(
          [
            'use',
            'group',
            'guard',
            'state',
            'decorate',
            'derive',
            'resolve',
            'model',
            'mount',
            'ws',
            'onStart',
            'onError',
            'onRequest',
            'onBeforeHandle',
            'onAfterHandle',
            'onAfterResponse',
          ],
          CHAINS,
        ),
      },
    },
  },
};
