import type { Library, Step } from '../library.js';
import { DRAINS, each, NOTHING, READS, STOPS } from '../phrases.js';

const add: Step[] = [{ enqueue: 'this' }];

export const fastq: Library = {
  name: 'fastq',
  category: 'queue',
  packages: ['fastq'],
  describes: '1.20.5',
  summary: '`drained()` has no bound; `killAndDrain()` drops the backlog and does not wait.',
  exports: { default: { makes: 'queue' }, promise: { makes: 'queueAsPromised' } },
  kinds: {
    queue: {
      role: 'queue',
      members: {
        ...each(['push', 'unshift'], { steps: add }),
        pause: STOPS,
        ...each(['kill', 'killAndDrain', 'abort', 'resume'], NOTHING),
        ...each(['idle', 'length', 'running'], READS),
      },
    },
    queueAsPromised: {
      extends: 'queue',
      members: {
        ...each(['push', 'unshift'], { form: 'promise', steps: [...add, { await: 'unknown' }], returns: 'unknown' }),
        drained: DRAINS,
      },
    },
  },
};
