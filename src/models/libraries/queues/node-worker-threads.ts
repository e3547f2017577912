import type { Library } from '../library.js';
import { each, emitSoon, NOTHING } from '../phrases.js';

export const nodeWorkerThreads: Library = {
  name: 'node:worker_threads',
  category: 'queue',
  packages: ['node:worker_threads'],
  describes: '20.19',
  summary: '`terminate()` kills the thread without a drain.',
  exports: { Worker: { makes: 'Worker', holds: 'this' } },
  kinds: {
    Worker: {
      members: {
        terminate: { form: 'promise', steps: [emitSoon('exit', 1)], returns: 1 },
        // A thread that the shutdown sends a message is being asked to finish.
        postMessage: {
          form: 'sync',
          steps: [{ if: { shuttingDown: true }, then: [emitSoon('exit', 0)], else: [{ detach: [{ flush: 'this' }] }] }],
        },
        ...each(['ref', 'unref'], NOTHING),
      },
    },
  },
};
