import type { Call, Library } from '../library.js';

const wait: Call = {
  form: 'promise',
  steps: [
    {
      within: 'arg:2.timeout',
      projectOwned: true,
      signal: 'arg:2.signal',
      steps: [{ until: 'arg:0', event: 'arg:1' }],
      atDeadline: [{ fail: 'Promise timed out' }],
    },
  ],
  returns: 'unknown',
};

export const pEvent: Library = {
  name: 'p-event',
  category: 'timeout',
  packages: ['p-event'],
  describes: '6.0.1',
  summary: 'Has no bound without `timeout` or `signal`.',
  exports: { default: wait, pEvent: wait },
};
