import type { Library } from '../library.js';
import { CHAINS, each, NOTHING, READS } from '../phrases.js';

export const nodeReadline: Library = {
  name: 'node:readline',
  category: 'resource',
  packages: ['node:readline', 'node:readline/promises'],
  describes: '20.19',
  summary: "`close()` is synchronous, and emits `'close'` inside the call.",
  exports: { createInterface: { makes: 'Interface' }, ...each(['clearLine', 'cursorTo', 'moveCursor'], READS) },
  kinds: {
    Interface: {
      members: {
        close: { steps: [{ emit: 'close' }] },
        ...each(['pause', 'resume'], CHAINS),
        ...each(['prompt', 'setPrompt', 'write'], NOTHING),
      },
    },
  },
};
