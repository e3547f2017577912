import type { Library } from '../library.js';

export const nestjsBullmq: Library = {
  name: '@nestjs/bullmq',
  category: 'consumer',
  packages: ['@nestjs/bullmq'],
  describes: '12.0.0',
  summary: "A processor's `this.worker` is a BullMQ worker, which the module closes in `onApplicationShutdown`.",
  provider: { decorator: 'Processor', base: 'WorkerHost' },
  // The module starts and closes the worker, so it is not intake that the project has to stop.
  exports: { WorkerHost: { makes: 'WorkerHost' }, QueueEventsHost: { makes: 'QueueEventsHost' } },
  kinds: {
    WorkerHost: {
      members: {
        worker: { object: 'bullmq#Worker' },
        onApplicationShutdown: { form: 'promise', steps: [{ call: 'this.worker', method: 'close' }] },
      },
    },
    QueueEventsHost: { members: { queueEvents: { object: 'bullmq#QueueEvents' } } },
  },
};
