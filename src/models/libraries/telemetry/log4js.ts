import type { Library } from '../library.js';
import { READS } from '../phrases.js';

export const log4js: Library = {
  name: 'log4js',
  category: 'telemetry',
  packages: ['log4js'],
  describes: '6.9.1',
  summary: '`shutdown()` takes a callback and returns no promise.',
  exports: { getLogger: { makes: 'Logger' }, configure: READS, shutdown: { form: 'callback' } },
  kinds: { Logger: { role: 'logger' } },
};
