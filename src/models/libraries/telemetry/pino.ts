import type { Library } from '../library.js';
import { aliases, CHAINS, each, READS } from '../phrases.js';

export const pino: Library = {
  name: 'pino',
  category: 'telemetry',
  packages: ['pino'],
  describes: '10.3.1',
  summary: '`flush()` takes a callback and returns nothing; destinations flush themselves on exit.',
  exports: {
    ...each(['default', 'pino'], { makes: 'Logger' }),
    ...each(['destination', 'transport', 'multistream'], READS),
  },
  kinds: {
    Logger: { role: 'logger', members: { child: CHAINS, flush: { form: 'callback' } } },
    ...aliases('Logger', ['BaseLogger']),
  },
};
