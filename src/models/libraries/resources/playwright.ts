import type { Library } from '../library.js';
import { each, launchesBrowser, READS } from '../phrases.js';

export const playwright: Library = {
  name: 'playwright',
  category: 'resource',
  packages: ['playwright', 'playwright-core'],
  describes: 'commit 014f80e',
  summary: 'Closes every browser on SIGTERM unless `handleSIGTERM: false`; `close()` kills it after 30 s.',
  exports: each(['chromium', 'firefox', 'webkit'], { object: 'BrowserType' }),
  kinds: {
    BrowserType: { members: { launch: launchesBrowser([{ call: 'this', method: 'close' }]) } },
    Browser: {
      role: 'resource',
      members: {
        close: { form: 'promise', steps: [{ within: 30_000, steps: [{ close: 'this' }] }] },
        isConnected: READS,
      },
    },
  },
};
