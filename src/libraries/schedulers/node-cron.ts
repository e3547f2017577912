import type { Library, Step } from '../library.js';
import { each, isFalse, option, READS, STOPS, STOPS_AND_DRAINS, unless } from '../phrases.js';

const register: Step = { addHook: 'tasks', fn: 'this', of: 'module' };

const start: Step = { start: 'this', work: 'made:1' };

export const nodeCron: Library = {
  name: 'node-cron',
  category: 'scheduler',
  packages: ['node-cron'],
  describes: '4.6.2',
  summary: '`task.stop()` does not wait; `shutdown()` waits 5 s, but skips tasks that were stopped first.',
  exports: {
    schedule: { makes: 'ScheduledTask', steps: [register, unless(isFalse('arg:2.scheduled'), [start])] },
    createTask: { makes: 'ScheduledTask', steps: [register] },
    shutdown: {
      form: 'promise',
      steps: [{ within: option('arg:0', 5000), steps: [{ hooks: 'tasks', of: 'module', order: 'together' }] }],
    },
    validate: READS,
  },
  kinds: {
    ScheduledTask: {
      role: 'puller',
      members: {
        start: { steps: [start] },
        ...each(['stop', 'destroy'], STOPS),
        // What `shutdown()` does with each task.
        '()': [{ when: { stopped: 'this' } }, STOPS_AND_DRAINS],
      },
    },
  },
};
