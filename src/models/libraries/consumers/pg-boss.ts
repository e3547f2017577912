import type { Library, Step } from '../library.js';
import { drainOrCut, each, isFalse, option, RESOLVES } from '../phrases.js';

const stop: Step[] = [
  {
    if: isFalse('arg:0.graceful'),
    then: [{ stop: 'this' }, { cut: 'this' }],
    else: drainOrCut('this', option('arg:0.timeout', 30_000)),
  },
  { emit: 'stopped' },
];

const offWork: Step = { unsubscribe: 'this', from: 'arg:0' };

export const pgBoss: Library = {
  name: 'pg-boss',
  category: 'consumer',
  packages: ['pg-boss'],
  describes: '12.40.0',
  summary: '`stop()` drains for 30 s, then fails the jobs and resolves; before 12 a second call returns at once.',
  exports: each(['default', 'PgBoss'], { makes: 'PgBoss' }),
  kinds: {
    PgBoss: {
      role: 'puller',
      members: {
        start: { form: 'promise', returns: 'this' },
        work: {
          form: 'promise',
          steps: [
            { subscribe: 'this', to: 'arg:0' },
            { start: 'this', work: 'arg:fn' },
          ],
          returns: 'unknown',
        },
        stop: [
          { when: { all: [{ version: '<12' }, { truthy: 'kept:stopping' }] }, ...RESOLVES },
          {
            when: { any: [{ version: '<10' }, { all: [{ version: '<12' }, isFalse('arg:0.wait')] }] },
            form: 'promise',
            keeps: { stopping: true },
            steps: [{ detach: stop }],
          },
          { form: 'promise', keeps: { stopping: true }, steps: stop },
        ],
        offWork: [
          {
            when: { all: [{ version: '>=12' }, { any: [{ falsy: 'arg:1' }, { truthy: 'arg:1.wait' }] }] },
            form: 'promise',
            steps: [offWork, { if: { stopped: 'this' }, then: [{ drain: 'this' }], else: [{ flush: 'this' }] }],
          },
          { form: 'promise', steps: [offWork] },
        ],
      },
    },
  },
};
