import type { Library } from '../library.js';
import { STOPS, STOPS_AND_DRAINS } from '../phrases.js';

export const nodeSchedule: Library = {
  name: 'node-schedule',
  category: 'scheduler',
  packages: ['node-schedule'],
  describes: '2.1.1',
  summary: '`job.cancel()` does not wait; `gracefulShutdown()` does, with no bound, but skips jobs cancelled first.',
  exports: {
    scheduleJob: {
      makes: 'Job',
      steps: [
        { addHook: 'jobs', fn: 'this', of: 'module' },
        { start: 'this', work: 'arg:fn' },
      ],
    },
    gracefulShutdown: { form: 'promise', steps: [{ hooks: 'jobs', of: 'module', order: 'together' }] },
  },
  kinds: {
    Job: {
      role: 'puller',
      members: {
        cancel: { ...STOPS, returns: true },
        // What `gracefulShutdown()` does with each job.
        '()': [{ when: { stopped: 'this' } }, STOPS_AND_DRAINS],
      },
    },
  },
};
