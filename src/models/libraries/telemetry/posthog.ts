import type { Library } from '../library.js';
import { each, option, ROUND_TRIP } from '../phrases.js';

export const posthog: Library = {
  name: 'posthog-node',
  category: 'telemetry',
  packages: ['posthog-node'],
  describes: '5.50.0',
  summary: '`shutdown(ms)` waits 30 s by default, then logs and resolves.',
  exports: { PostHog: { makes: 'PostHog' } },
  kinds: {
    PostHog: {
      role: 'telemetry',
      members: {
        shutdown: [
          { when: { version: '<4' } },
          { form: 'promise', steps: [{ within: option('arg:0', 30_000), steps: [{ flush: 'this' }] }] },
        ],
        ...each(['flush', 'shutdownAsync'], ROUND_TRIP),
      },
    },
  },
};
