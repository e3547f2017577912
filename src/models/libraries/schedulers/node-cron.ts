import type { Library, Step } from '../library.js';
import {
  each,
  isFalse,
  JOB_LIST,
  JOB_MEMBERS,
  option,
  READS,
  REGISTER_JOB,
  SHUT_DOWN_JOBS,
  STOPS,
  unless,
} from '../phrases.js';

const start: Step = { start: 'this', work: 'made:1' };

export const nodeCron: Library = {
  name: 'node-cron',
  category: 'scheduler',
  packages: ['node-cron'],
  describes: '4.6.2',
  summary: '`task.stop()` does not wait; `shutdown()` waits 5 s, but skips tasks that were stopped first.',
  exports: {
    schedule: { makes: 'ScheduledTask', steps: [REGISTER_JOB, unless(isFalse('arg:2.scheduled'), [start])] },
    createTask: { makes: 'ScheduledTask', steps: [REGISTER_JOB] },
    shutdown: {
      form: 'promise',
      steps: [{ within: option('arg:0', 5000), steps: SHUT_DOWN_JOBS }],
    },
    validate: READS,
  },
  kinds: {
    Module: JOB_LIST,
    ScheduledTask: {
      role: 'puller',
      members: {
        start: { steps: [start] },
        ...each(['stop', 'destroy'], STOPS),
        ...JOB_MEMBERS,
      },
    },
  },
};
