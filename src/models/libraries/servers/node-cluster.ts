import type { Library } from '../library.js';
import { CHAINS, each, NOTHING, READS } from '../phrases.js';

export const nodeCluster: Library = {
  name: 'node:cluster',
  category: 'server',
  packages: ['node:cluster'],
  describes: '20.19',
  summary: "A worker's `disconnect()` and `kill()` wait for nothing, and workers exit at once when the primary does.",
  exports: {
    fork: { makes: 'Worker', forksWorker: true },
    disconnect: { form: 'callback', steps: [{ flush: 'module' }] },
    setupPrimary: NOTHING,
  },
  kinds: {
    Worker: {
      members: {
        disconnect: CHAINS,
        ...each(['kill', 'destroy'], NOTHING),
        ...each(['send', 'isDead', 'isConnected'], READS),
        process: { object: 'node:child_process#ChildProcess' },
      },
    },
  },
};
