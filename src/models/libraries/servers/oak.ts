import type { Library } from '../library.js';
import { ROUTE, text } from '../phrases.js';

export const oak: Library = {
  name: 'oak',
  category: 'server',
  packages: ['@oak/oak', '@oak/oak/application', 'jsr:@oak/oak', 'jsr:@oak/oak/application', '@oakserver/oak', 'oak'],
  describes: '14.1.0',
  summary: 'Aborting the `signal` of `listen()` stops the server; the promise of `listen()` marks the end.',
  exports: { Application: { makes: 'Application' } },
  kinds: {
    Application: {
      role: 'server',
      members: {
        use: ROUTE,
        listen: {
          form: 'promise',
          steps: [
            { start: 'this' },
            { onAbort: 'arg:0.signal', steps: [{ stop: 'this' }, { emit: 'closing' }] },
            { until: 'this', event: text('closing') },
            // Whether running requests are waited for or cut depends on the runtime's server.
            { within: 'unknown', steps: [{ drain: 'this' }] },
          ],
        },
      },
    },
  },
};
