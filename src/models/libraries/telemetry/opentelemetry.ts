import type { Library } from '../library.js';
import { aliases, each, ROUND_TRIP } from '../phrases.js';

const PROVIDERS = ['NodeSDK', 'NodeTracerProvider', 'BasicTracerProvider', 'MeterProvider', 'LoggerProvider'];

export const opentelemetry: Library = {
  name: 'OpenTelemetry',
  category: 'telemetry',
  packages: ['sdk-node', 'sdk-trace-node', 'sdk-trace-base', 'sdk-metrics', 'sdk-logs'].map(
    (name) => `@opentelemetry/${name}`,
  ),
  describes: 'sdk-node 0.221.0',
  summary: '`shutdown()` takes no limit: only each export has one. Spans that end later are dropped.',
  exports: each([...PROVIDERS, 'startNodeSDK'], { makes: 'Provider' }),
  kinds: {
    Provider: { role: 'telemetry', members: each(['shutdown', 'forceFlush'], ROUND_TRIP) },
    ...aliases('Provider', PROVIDERS),
  },
};
