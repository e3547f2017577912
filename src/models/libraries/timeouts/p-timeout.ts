import type { Call, Condition, Library, Ref, Step } from '../library.js';
import { isFalse, unless } from '../phrases.js';

function timeout(limit: Ref, fallback: Ref): Call {
  const atDeadline: Step = {
    if: { typeOf: fallback, is: 'function' },
    then: [{ call: fallback }, { result: 'unknown' }],
    else: [unless(isFalse('arg:1.message'), [{ fail: 'Promise timed out' }])],
  };
  return {
    form: 'promise',
    steps: [
      {
        within: limit,
        projectOwned: true,
        signal: 'arg:1.signal',
        steps: [{ await: 'arg:0' }, { result: 'arg:0' }],
        atDeadline: [atDeadline],
      },
    ],
  };
}

const positional: Condition = { typeOf: 'arg:1', is: 'number' };

export const pTimeout: Library = {
  name: 'p-timeout',
  category: 'timeout',
  packages: ['p-timeout'],
  describes: '7.0.2',
  summary: 'Rejects at the deadline, but resolves with `fallback` or `message: false`; from 6 the limit is an option.',
  exports: {
    default: [
      {
        when: { all: [{ version: '>=6' }, positional] },
        form: 'promise',
        steps: [{ fail: 'Expected `milliseconds` to be a positive number' }],
      },
      { when: { any: [{ version: '<6' }, positional] }, ...timeout('arg:1', 'arg:2') },
      timeout('arg:1.milliseconds', 'arg:1.fallback'),
    ],
  },
};
