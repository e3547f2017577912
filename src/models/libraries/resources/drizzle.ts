import type { Call, Library, Ref } from '../library.js';
import { CLOSES_EITHER_WAY } from '../phrases.js';

/** Every query goes through the driver's client, so that client stands for the database. */
function over(client: Ref): Call {
  return { steps: [{ assign: client, key: { text: '$client' }, value: client }], returns: client };
}

export const drizzle: Library = {
  name: 'drizzle-orm',
  category: 'resource',
  packages: ['node-postgres', 'postgres-js', 'mysql2'].map((driver) => `drizzle-orm/${driver}`),
  describes: '0.45.4',
  summary: "Has no close of its own: its queries use the driver's pool, which is `db.$client`.",
  exports: {
    drizzle: [
      { when: { truthy: 'arg:0.client' }, ...over('arg:0.client') },
      { when: { all: [{ typeOf: 'arg:0', is: 'object' }, { falsy: 'arg:0.connection' }] }, ...over('arg:0') },
      { makes: 'Pool', ...over('this') },
    ],
  },
  kinds: {
    Pool: {
      role: 'resource',
      members: {
        end: [
          {
            when: { truthy: 'arg:0.timeout' },
            form: 'promise',
            steps: [{ within: { scale: 'arg:0.timeout', by: 1000 }, steps: [{ close: 'this' }] }],
          },
          CLOSES_EITHER_WAY,
        ],
      },
    },
  },
};
