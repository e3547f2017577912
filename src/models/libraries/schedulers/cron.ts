import type { Library, Step } from '../library.js';
import { STOPS, STOPS_AND_DRAINS } from '../phrases.js';

const start: Step = { start: 'this', work: 'kept:onTick' };

export const cron: Library = {
  name: 'cron',
  category: 'scheduler',
  packages: ['cron'],
  describes: '4.4.0',
  summary: '`stop()` waits for a running job only with `waitForCompletion`, and then with no bound.',
  exports: { CronJob: { object: 'CronJobClass' } },
  kinds: {
    CronJobClass: {
      members: {
        '()': {
          makes: 'CronJob',
          keeps: { onTick: 'arg:1', waits: 'arg:9' },
          steps: [{ if: { truthy: 'arg:3' }, then: [start] }],
        },
        from: {
          makes: 'CronJob',
          keeps: { onTick: 'arg:0.onTick', waits: 'arg:0.waitForCompletion' },
          steps: [{ if: { truthy: 'arg:0.start' }, then: [start] }],
        },
      },
    },
    CronJob: {
      role: 'puller',
      members: {
        start: { steps: [start] },
        stop: [{ when: { version: '<4.2' }, ...STOPS }, { when: { truthy: 'kept:waits' }, ...STOPS_AND_DRAINS }, STOPS],
        isCallbackRunning: { gauge: true },
      },
    },
  },
};
