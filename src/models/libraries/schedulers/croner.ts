import type { Library } from '../library.js';
import { each, READS, STOPS } from '../phrases.js';

export const croner: Library = {
  name: 'croner',
  category: 'scheduler',
  packages: ['croner'],
  describes: '10.0.1',
  summary: '`stop()` and `pause()` do not wait; `isBusy()` can be polled.',
  exports: each(['default', 'Cron'], {
    makes: 'Cron',
    steps: [{ if: { truthy: 'arg:fn' }, then: [{ start: 'this', work: 'arg:fn' }] }],
  }),
  kinds: {
    Cron: {
      role: 'puller',
      members: {
        schedule: { steps: [{ start: 'this', work: 'arg:fn' }], returns: 'this' },
        ...each(['stop', 'pause'], STOPS),
        '#running': { gauge: true },
        isBusy: { returns: 'this.#running' },
        ...each(['isRunning', 'isStopped', 'nextRun'], READS),
      },
    },
  },
};
