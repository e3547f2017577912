import type { Library } from '../library.js';
import { aliases, each, NOTHING, READS } from '../phrases.js';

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
    ChildProcess: { members: { ...each(['kill', 'send'], READS), ...each(['disconnect', 'ref', 'unref'], NOTHING) } },
    ...aliases('ChildProcess', ['ChildProcessWithoutNullStreams']),
  },
};
