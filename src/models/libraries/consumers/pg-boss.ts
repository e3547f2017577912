import type { Library, Step } from '../library.js';
import { drainOrCut, each, isFalse, option, STOPS, STOPS_AND_DRAINS } from '../phrases.js';

const stop: Step[] = [
  {
    if: isFalse('arg:0.graceful'),
    then: [{ stop: 'this' }, { cut: 'this' }],
    else: drainOrCut('this', option('arg:0.timeout', 30_000)),
  },
  { emit: 'stopped' },
];

export const pgBoss: Library = {
  name: 'pg-boss',
  category: 'consumer',
  packages: ['pg-boss'],
  describes: '12.27.0',
  summary:
    '`stop()` drains for 30 s, then fails the jobs and resolves as on success; in 9 it resolves before the drain.',
  exports: each(['default', 'PgBoss'], { makes: 'PgBoss' }),
  kinds: {
    PgBoss: {
      role: 'puller',
      members: {
        start: { form: 'promise', returns: 'this' },
        work: { form: 'promise', steps: [{ start: 'this', work: 'arg:fn' }], returns: 'unknown' },
        stop: [
          {
            when: { any: [{ version: '<10' }, { all: [{ version: '<12' }, isFalse('arg:0.wait')] }] },
            form: 'promise',
            steps: [{ detach: stop }],
          },
          { form: 'promise', steps: stop },
        ],
        offWork: [
          {
            when: { all: [{ version: '>=12' }, { any: [{ falsy: 'arg:1' }, { truthy: 'arg:1.wait' }] }] },
            ...STOPS_AND_DRAINS,
          },
          { ...STOPS, form: 'promise' },
        ],
      },
    },
  },
};
