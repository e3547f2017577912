import type { Call, Library } from '../library.js';
import { option } from '../phrases.js';

// A limit on the gap between values bounds the total only for a source with one value, so only promises are followed.
const toPromise: Call[] = [
  {
    when: { truthy: 'arg:0.kept:limit' },
    form: 'promise',
    steps: [
      {
        within: 'arg:0.kept:limit',
        projectOwned: true,
        steps: [{ await: 'arg:0.kept:source' }],
        atDeadline: [{ fail: 'Timeout has occurred' }],
      },
    ],
    returns: 'unknown',
  },
];

export const rxjs: Library = {
  name: 'rxjs',
  category: 'timeout',
  packages: ['rxjs', 'rxjs/operators'],
  describes: '7.8.2',
  summary:
    '`timeout()` limits the gap between values, not the total; it is followed in `from(promise).pipe(timeout(ms))`.',
  exports: {
    from: { makes: 'FromPromise', keeps: { source: 'arg:0' } },
    timeout: [
      { when: { typeOf: 'arg:0', is: 'number' }, makes: 'TimeoutOperator', keeps: { limit: 'arg:0' } },
      {
        when: { falsy: 'arg:0.with' },
        makes: 'TimeoutOperator',
        keeps: { limit: option('arg:0.first', 'arg:0.each') },
      },
    ],
    firstValueFrom: toPromise,
    lastValueFrom: toPromise,
  },
  kinds: {
    FromPromise: {
      members: {
        pipe: [
          {
            when: { all: [{ truthy: 'arg:0.kept:limit' }, { falsy: 'arg:1' }] },
            makes: 'FromPromise',
            keeps: { source: 'parent.kept:source', limit: 'arg:0.kept:limit' },
          },
        ],
      },
    },
    TimeoutOperator: {},
  },
};
