import type { Library } from '../library.js';
import { CHAINS, each, emitSoon } from '../phrases.js';

export const winston: Library = {
  name: 'winston',
  category: 'telemetry',
  packages: ['winston'],
  describes: '3.19.0',
  summary: "`end()` returns no promise: the `'finish'` event marks the flush.",
  exports: { createLogger: { makes: 'Logger' } },
  kinds: {
    Logger: {
      role: 'logger',
      members: {
        end: { form: 'callback', steps: [emitSoon('finish')], returns: 'this' },
        close: { steps: [{ emit: 'close' }], returns: 'this' },
        ...each(['child', 'add', 'remove'], CHAINS),
      },
    },
  },
};
