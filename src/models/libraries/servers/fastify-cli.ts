import type { Library } from '../library.js';
import { exitAfter, option, TERM_AND_INT } from '../phrases.js';

export const fastifyCli: Library = {
  name: 'fastify-cli',
  category: 'server',
  packages: ['fastify-cli'],
  describes: '7.4.1',
  summary:
    '`fastify start` closes its server on the signal, and exits after `--close-grace-delay` (500 ms) at the latest.',
  exports: {},
  command: {
    name: 'fastify start',
    steps: [
      { call: 'this.app', method: 'register', with: [{ first: ['arg:0.default', 'arg:0'] }] },
      {
        onSignal: TERM_AND_INT,
        handler: 'unasked',
        steps: exitAfter({ duration: option('env:FASTIFY_CLOSE_GRACE_DELAY', 500) }, [
          { call: 'this.app', method: 'close' },
        ]),
      },
      { call: 'this.app', method: 'listen' },
    ],
  },
  kinds: { Module: { members: { app: { object: 'fastify#FastifyInstance' } } } },
};
