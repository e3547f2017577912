import type { Library } from '../library.js';
import { aliases, each, NOTHING } from '../phrases.js';

const METRICS = ['Counter', 'Gauge', 'Histogram', 'Summary', 'Registry'];

export const promClient: Library = {
  name: 'prom-client',
  category: 'telemetry',
  packages: ['prom-client'],
  describes: '15.1.3',
  summary: 'Metrics are kept in memory, so recording or clearing them never waits.',
  exports: { ...each(METRICS, { makes: 'Metric' }), register: { object: 'Metric' }, collectDefaultMetrics: NOTHING },
  kinds: { Metric: { role: 'telemetry' }, ...aliases('Metric', METRICS) },
};
