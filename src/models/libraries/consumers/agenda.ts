import type { Call, Library, Ref } from '../library.js';
import { each, ROUTE, STOPS_AND_DRAINS } from '../phrases.js';

function drain(limit: Ref): Call {
  return {
    form: 'promise',
    steps: [{ stop: 'this' }, { within: limit, steps: [{ drain: 'this' }] }],
    returns: { fields: { timedOut: 'timedOut', completed: 'unknown', running: 'unknown', aborted: false } },
  };
}

export const agenda: Library = {
  name: 'agenda',
  category: 'consumer',
  packages: ['agenda'],
  describes: '6.2.2',
  summary:
    '`stop()` does not wait and unlocks running jobs; `drain()` waits, with a bound only from 6 and if given one.',
  exports: each(['default', 'Agenda'], { makes: 'Agenda' }),
  kinds: {
    Agenda: {
      role: 'puller',
      members: {
        define: ROUTE,
        start: { form: 'promise', steps: [{ start: 'this' }] },
        stop: { form: 'promise', steps: [{ stop: 'this' }, { flush: 'this' }] },
        drain: [
          { when: { version: '<6' }, ...STOPS_AND_DRAINS },
          { when: { typeOf: 'arg:0', is: 'number' }, ...drain('arg:0') },
          // The signal resolves the wait rather than rejecting it.
          {
            when: { truthy: 'arg:0.signal' },
            form: 'promise',
            steps: [
              { stop: 'this' },
              { try: [{ within: 'arg:0.timeout', signal: 'arg:0.signal', steps: [{ drain: 'this' }] }], catch: [] },
            ],
            returns: 'unknown',
          },
          drain('arg:0.timeout'),
        ],
      },
    },
  },
};
