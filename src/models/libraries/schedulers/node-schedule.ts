import type { Library } from '../library.js';
import { JOB_LIST, JOB_MEMBERS, REGISTER_JOB, SHUT_DOWN_JOBS, STOPS } from '../phrases.js';

export const nodeSchedule: Library = {
  name: 'node-schedule',
  category: 'scheduler',
  packages: ['node-schedule'],
  describes: '2.1.1',
  summary: '`job.cancel()` does not wait; `gracefulShutdown()` does, with no bound, but skips jobs cancelled first.',
  exports: {
    scheduleJob: {
      makes: 'Job',
      steps: [REGISTER_JOB, { start: 'this', work: 'arg:fn' }],
    },
    gracefulShutdown: { form: 'promise', steps: SHUT_DOWN_JOBS },
  },
  kinds: {
    Module: JOB_LIST,
    Job: {
      role: 'puller',
      members: {
        cancel: { ...STOPS, returns: true },
        ...JOB_MEMBERS,
      },
    },
  },
};
