import type { Call, Library, Step } from '../library.js';

function end(steps: readonly Step[]): Call {
  return { form: 'promise', keeps: { ending: true }, steps };
}

export const postgres: Library = {
  name: 'postgres',
  category: 'resource',
  packages: ['postgres'],
  describes: '3.4.9',
  summary: '`sql.end({ timeout })` counts in seconds and has no bound by default; a second call cannot add one.',
  exports: { default: { makes: 'Sql' } },
  kinds: {
    Sql: {
      role: 'resource',
      members: {
        end: [
          {
            when: { any: [{ truthy: 'kept:ending' }, { typeOf: 'arg:0.timeout', is: 'undefined' }] },
            ...end([{ close: 'this' }]),
          },
          end([{ within: { scale: 'arg:0.timeout', by: 1000 }, steps: [{ close: 'this' }] }]),
        ],
      },
    },
  },
};
