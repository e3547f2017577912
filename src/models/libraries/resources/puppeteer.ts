import type { Library } from '../library.js';
import { launchesBrowser, option } from '../phrases.js';

export const puppeteer: Library = {
  name: 'puppeteer',
  category: 'resource',
  packages: ['puppeteer', 'puppeteer-core'],
  describes: '24.43.1',
  summary: 'Kills the browser on SIGTERM unless `handleSIGTERM: false`; `close()` can take `protocolTimeout` (180 s).',
  exports: { launch: launchesBrowser([]) },
  kinds: {
    Browser: {
      role: 'resource',
      members: {
        close: {
          form: 'promise',
          steps: [{ within: option('made:0.protocolTimeout', 180_000), steps: [{ close: 'this' }] }],
        },
      },
    },
  },
};
