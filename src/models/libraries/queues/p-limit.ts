import type { Library } from '../library.js';
import { each, NOTHING } from '../phrases.js';

export const pLimit: Library = {
  name: 'p-limit',
  category: 'queue',
  packages: ['p-limit'],
  describes: '7.3.3',
  summary: 'Has no drain of its own: `activeCount` and `pendingCount` can be polled.',
  exports: { default: { makes: 'LimitFunction' } },
  kinds: {
    LimitFunction: {
      role: 'queue',
      members: {
        '()': {
          form: 'promise',
          steps: [{ enqueue: 'this' }, { call: 'arg:0', with: ['arg:1', 'arg:2'] }],
          returns: 'unknown',
        },
        ...each(['activeCount', 'pendingCount'], { gauge: true }),
        clearQueue: NOTHING,
      },
    },
  },
};
