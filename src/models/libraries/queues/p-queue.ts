import type { Library } from '../library.js';
import { CHAINS, DRAINS, each, NOTHING, STOPS } from '../phrases.js';

export const pQueue: Library = {
  name: 'p-queue',
  category: 'queue',
  packages: ['p-queue'],
  describes: '9.3.5',
  summary: '`onIdle()` has no bound and refuses nothing new; `onEmpty()` resolves while tasks still run.',
  exports: { default: { makes: 'PQueue' } },
  kinds: {
    PQueue: {
      role: 'queue',
      members: {
        ...each(['add', 'addAll'], {
          form: 'promise',
          steps: [{ enqueue: 'this' }, { call: 'arg:0' }],
          returns: 'unknown',
        }),
        ...each(['onIdle', 'onPendingZero'], DRAINS),
        // These wait for the backlog alone, so they are no drain.
        ...each(['onEmpty', 'onSizeLessThan'], { form: 'promise', steps: [{ flush: 'this' }] }),
        ...each(['size', 'pending'], { gauge: true }),
        pause: STOPS,
        clear: NOTHING,
        start: CHAINS,
      },
    },
  },
};
