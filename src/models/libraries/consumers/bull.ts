import type { Library } from '../library.js';
import { CLOSES, DRAINS, STOPS, STOPS_AND_DRAINS } from '../phrases.js';

export const bull: Library = {
  name: 'bull',
  category: 'consumer',
  packages: ['bull'],
  describes: '4.15.0',
  summary: '`close()` and `pause(true)` drain with no bound; a bare `pause()` is global and does not wait.',
  exports: { default: { makes: 'Queue' } },
  kinds: {
    Queue: {
      role: 'puller',
      members: {
        process: { keeps: { processing: true }, steps: [{ start: 'this', work: 'arg:fn' }], returns: 'unknown' },
        close: [
          // A second call joins the first, so it cannot force it.
          { when: { truthy: 'kept:closing' }, ...DRAINS },
          { when: { truthy: 'arg:0' }, form: 'promise', steps: [{ stop: 'this' }, { cut: 'this' }] },
          // A queue that only produces has no jobs to wait for.
          { when: { falsy: 'kept:processing' }, ...CLOSES },
          { ...STOPS_AND_DRAINS, keeps: { closing: true } },
        ],
        pause: [
          { when: { all: [{ truthy: 'arg:0' }, { truthy: 'arg:1' }] }, ...STOPS, form: 'promise' },
          { when: { truthy: 'arg:0' }, ...STOPS_AND_DRAINS },
          { form: 'promise', steps: [{ stop: 'this' }, { flush: 'this' }] },
        ],
        whenCurrentJobsFinished: DRAINS,
        isReady: { form: 'promise', returns: 'this' },
        name: { value: 'made:0' },
      },
    },
  },
};
