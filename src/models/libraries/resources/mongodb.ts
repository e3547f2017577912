import type { Library } from '../library.js';
import { CLOSES_EITHER_WAY } from '../phrases.js';

export const mongodb: Library = {
  name: 'mongodb',
  category: 'resource',
  packages: ['mongodb'],
  describes: '7.5.0',
  summary: '`close()` interrupts running operations and has no bound.',
  exports: { MongoClient: { object: 'MongoClientClass' } },
  kinds: {
    MongoClientClass: {
      members: {
        '()': { makes: 'MongoClient' },
        connect: { makes: 'MongoClient', holds: 'this', form: 'either', callsBackWith: ['this'] },
      },
    },
    MongoClient: {
      role: 'resource',
      members: {
        connect: { form: 'either', holds: 'this', returns: 'this', callsBackWith: ['this'] },
        close: CLOSES_EITHER_WAY,
      },
    },
  },
};
