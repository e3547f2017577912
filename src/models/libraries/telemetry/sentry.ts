import type { Call, Library } from '../library.js';
import { each, READS } from '../phrases.js';

const flush: Call[] = [
  // The limit applies to two phases in turn.
  {
    when: { truthy: 'arg:0' },
    form: 'promise',
    steps: [{ within: { scale: 'arg:0', by: 2 }, steps: [{ flush: 'module' }] }],
    returns: { not: 'timedOut' },
  },
  { form: 'promise', steps: [{ flush: 'module' }], returns: true },
];

export const sentry: Library = {
  name: 'Sentry',
  category: 'telemetry',
  packages: ['node', 'nestjs', 'nextjs', 'bun'].map((name) => `@sentry/${name}`),
  describes: '10.63.0',
  summary: '`flush(ms)` and `close(ms)` can take twice their limit, and have none without one.',
  exports: {
    flush,
    close: flush,
    ...each(
      [
        'init',
        'captureException',
        'captureMessage',
        'captureEvent',
        'addBreadcrumb',
        'setTag',
        'setContext',
        'setUser',
        'isInitialized',
      ],
      READS,
    ),
  },
  kinds: { Module: { role: 'telemetry' } },
};
