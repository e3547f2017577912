import type { Library } from '../library.js';
import { option, stopAndDrain, terminateSockets } from '../phrases.js';

export const httpTerminator: Library = {
  name: 'http-terminator',
  category: 'lifecycle',
  packages: ['http-terminator'],
  describes: '3.2.0',
  summary:
    '`terminate()` cuts the sockets after `gracefulTerminationTimeout` (1 s) and resolves as after a clean drain.',
  exports: { createHttpTerminator: { makes: 'HttpTerminator', keeps: { madeOnSignal: 'signal' } } },
  kinds: {
    HttpTerminator: {
      members: {
        terminate: [
          // Made inside the handler, it has missed the open sockets and cannot cut them.
          {
            when: { typeOf: 'kept:madeOnSignal', is: 'string' },
            form: 'promise',
            steps: stopAndDrain('made:0.server'),
          },
          {
            form: 'promise',
            steps: terminateSockets('made:0.server', option('made:0.gracefulTerminationTimeout', 1000)),
          },
        ],
      },
    },
  },
};
