import type { Library } from '../library.js';
import { exitAfter, option, TERM_AND_INT } from '../phrases.js';

const shutdown = exitAfter(option('arg:1.timeout', 10_000), [
  { hooks: 'gracefulShutdown', of: 'arg:0', order: 'together', with: ['signal'], waits: 'arity' },
  { call: 'arg:0', method: 'close' },
]);

export const fastifyGracefulShutdown: Library = {
  name: 'fastify-graceful-shutdown',
  category: 'lifecycle',
  packages: ['fastify-graceful-shutdown'],
  describes: '5.0.0',
  summary: 'Runs its handlers before `fastify.close()`, so while requests are still served; 10 s over all.',
  registrars: ['fastify-graceful-shutdown', 'gracefulShutdown'],
  exports: { default: { steps: [{ onSignal: TERM_AND_INT, steps: shutdown }] } },
};
