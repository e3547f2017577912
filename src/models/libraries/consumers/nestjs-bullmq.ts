import type { Call, Condition, Library } from '../library.js';
import { isFalse, NOTHING, unless } from '../phrases.js';

const CLOSES_LAST: Condition = { version: '<12.0.2' };
const closesWorker: Call = { form: 'promise', steps: [{ call: 'kept:worker', method: 'close' }] };

export const nestjsBullmq: Library = {
  name: '@nestjs/bullmq',
  category: 'consumer',
  packages: ['@nestjs/bullmq'],
  describes: '12.0.2',
  summary: 'The module closes each worker in `onModuleDestroy` or, before 12.0.2, in `onApplicationShutdown`.',
  decorators: {
    Processor: {
      method: 'process',
      call: {
        makes: 'Explorer',
        keeps: { worker: 'arg:1.instance.worker' },
        steps: [unless(isFalse('arg:2.autorun'), [{ start: 'kept:worker', work: 'arg:0' }])],
      },
    },
  },
  exports: { WorkerHost: { makes: 'WorkerHost' }, QueueEventsHost: { makes: 'QueueEventsHost' } },
  kinds: {
    Explorer: {
      members: {
        onModuleDestroy: [{ when: CLOSES_LAST }, closesWorker],
        onApplicationShutdown: [{ when: CLOSES_LAST, ...closesWorker }, NOTHING],
      },
    },
    WorkerHost: { members: { worker: { object: 'bullmq#Worker' } } },
    QueueEventsHost: { members: { queueEvents: { object: 'bullmq#QueueEvents' } } },
  },
};
