import type { Library } from '../library.js';
import { each, NOTHING, READS } from '../phrases.js';

export const nestjsSchedule: Library = {
  name: '@nestjs/schedule',
  category: 'scheduler',
  packages: ['@nestjs/schedule'],
  describes: '12.0.4',
  summary: "The module stops its own jobs; the registry's calls are synchronous and wait for none.",
  exports: { SchedulerRegistry: { makes: 'SchedulerRegistry' } },
  kinds: {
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
