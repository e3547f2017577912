import type { Library } from '../library.js';
import { aliases, each, emitSoon, NOTHING, READS } from '../phrases.js';

export const nodeChildProcess: Library = {
  name: 'node:child_process',
  category: 'queue',
  packages: ['node:child_process'],
  describes: '20.19',
  summary: "`kill()` only sends the signal; the wait is the `'exit'` event, with no bound.",
  exports: {
    spawn: { makes: 'ChildProcess' },
    fork: { makes: 'ChildProcess', holds: 'this' },
    ...each(['spawnSync', 'execSync', 'execFileSync'], READS),
  },
  kinds: {
    ChildProcess: {
      outsideEvents: ['exit'],
      members: {
        kill: [{ when: { equals: ['arg:0', { text: 'SIGKILL' }] }, steps: [emitSoon('exit')] }, READS],
        send: READS,
        stdin: { object: 'Input' },
        ...each(['disconnect', 'ref', 'unref'], NOTHING),
      },
    },
    // A child that reads its work from its input finishes when that ends.
    Input: {
      members: { write: READS, end: { steps: [{ detach: [{ flush: 'parent' }, { emit: 'exit', on: 'parent' }] }] } },
    },
    ...aliases('ChildProcess', ['ChildProcessWithoutNullStreams']),
  },
};
