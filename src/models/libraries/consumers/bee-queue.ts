import type { Call, Library, Ref } from '../library.js';
import { READS } from '../phrases.js';

export const beeQueue: Library = {
  name: 'bee-queue',
  category: 'consumer',
  packages: ['bee-queue'],
  describes: '2.0.0',
  summary: '`close(timeout)` drains for 5 s by default and rejects at the deadline.',
  exports: { default: { makes: 'BeeQueue' } },
  kinds: {
    BeeQueue: {
      role: 'puller',
      members: {
        process: { steps: [{ start: 'this', work: 'arg:fn' }], returns: 'this' },
        close: [
          { when: { all: [{ typeOf: 'arg:0', is: 'number' }, { truthy: 'arg:0' }] }, ...close('arg:0') },
          close(5000),
        ],
        ready: { form: 'either', returns: 'this' },
        isRunning: READS,
      },
    },
  },
};

function close(limit: Ref): Call {
  return {
    form: 'both',
    steps: [
      { stop: 'this' },
      { within: limit, steps: [{ drain: 'this' }], atDeadline: [{ fail: 'Operation timed out.' }] },
    ],
  };
}
