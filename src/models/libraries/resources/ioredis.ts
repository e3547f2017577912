import type { Call, Library, Ref } from '../library.js';
import { aliases, CLOSES, CLOSES_AT_ONCE, each } from '../phrases.js';

const isLazy = { any: ['arg:0', 'arg:1', 'arg:2'].map((options) => ({ truthy: `${options}.lazyConnect` })) };

const client: Call[] = [
  { when: isLazy, makes: 'Redis' },
  { makes: 'Redis', holds: 'this' },
];

function quitWithin(limit: Ref): Call {
  return {
    when: { typeOf: limit, is: 'number' },
    form: 'both',
    steps: [{ within: limit, steps: [{ close: 'this' }], atDeadline: [{ fail: 'Command timed out' }] }],
  };
}

// A duplicate has its parent's options.
const OPTIONS = ['made:0', 'made:1', 'made:2', 'parent.made:0', 'parent.made:1', 'parent.made:2'];

const quit: Call[] = [
  { when: { stopped: 'this' }, form: 'both', steps: [{ fail: 'Connection is closed.' }] },
  ...OPTIONS.map((options) => quitWithin(`${options}.commandTimeout`)),
  { ...CLOSES, form: 'both' },
];

export const ioredis: Library = {
  name: 'ioredis',
  category: 'resource',
  packages: ['ioredis'],
  describes: '6.2.0',
  summary: '`quit()` waits for earlier commands, with no bound but `commandTimeout`; `disconnect()` is synchronous.',
  exports: { ...each(['default', 'Redis'], client), Cluster: { makes: 'Cluster' } },
  kinds: {
    Redis: {
      role: 'resource',
      members: {
        connect: { form: 'either', holds: 'this' },
        duplicate: { makes: 'Redis' },
        quit,
        ...each(['disconnect', 'end'], CLOSES_AT_ONCE),
      },
    },
    ...aliases('Redis', ['Cluster']),
  },
};
