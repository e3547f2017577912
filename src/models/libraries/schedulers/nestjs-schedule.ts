import type { Decorator, Library } from '../library.js';
import { each, NOTHING, READS, STOPS, STOPS_AND_DRAINS, unless } from '../phrases.js';

const schedules: Decorator = {
  needs: 'ScheduleModule',
  call: { makes: 'Job', steps: [unless({ truthy: 'arg:2.disabled' }, [{ start: 'this', work: 'arg:0' }])] },
};

export const nestjsSchedule: Library = {
  name: '@nestjs/schedule',
  category: 'scheduler',
  packages: ['@nestjs/schedule'],
  describes: '12.0.4',
  summary: 'The module stops its jobs, and waits only for those with `waitForCompletion`.',
  decorators: { Cron: schedules, Interval: schedules },
  exports: { SchedulerRegistry: { makes: 'SchedulerRegistry' } },
  kinds: {
    Job: {
      role: 'puller',
      members: {
        beforeApplicationShutdown: [
          { when: { version: '<6' } },
          { when: { version: '<12' }, ...STOPS },
          { when: { truthy: 'made:2.waitForCompletion' }, ...STOPS_AND_DRAINS },
          STOPS,
        ],
        onApplicationShutdown: STOPS,
      },
    },
    SchedulerRegistry: {
      members: {
        ...each(
          ['addCronJob', 'deleteCronJob', 'deleteInterval', 'deleteTimeout', 'addInterval', 'addTimeout'],
          NOTHING,
        ),
        ...each(['getCronJob', 'getCronJobs', 'getInterval', 'getIntervals', 'getTimeouts', 'doesExist'], READS),
      },
    },
  },
};
