import type { Library } from '../library.js';
import { option, terminateSockets } from '../phrases.js';

export const lilHttpTerminator: Library = {
  name: 'lil-http-terminator',
  category: 'lifecycle',
  packages: ['lil-http-terminator'],
  describes: '1.2.3',
  summary: '`terminate()` cuts the sockets after 1 s and still reports `success: true`.',
  exports: { default: { makes: 'Terminator' } },
  kinds: {
    Terminator: {
      members: {
        terminate: {
          form: 'promise',
          steps: [
            {
              within: option('made:0.maxWaitTimeout', 30_000),
              steps: terminateSockets('made:0.server', option('made:0.gracefulTerminationTimeout', 1000)),
            },
          ],
          returns: 'unknown',
        },
      },
    },
  },
};
