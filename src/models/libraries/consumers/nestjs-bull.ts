import type { Library } from '../library.js';
import { each, READS } from '../phrases.js';

export const nestjsBull: Library = {
  name: '@nestjs/bull',
  category: 'consumer',
  packages: ['@nestjs/bull'],
  describes: '12.0.0',
  summary: 'An injected queue is a Bull queue, which the module closes in `onApplicationShutdown`.',
  exports: each(['InjectQueue', 'Processor', 'Process', 'getQueueToken'], READS),
};
