import type { Library } from '../library.js';
import { aliases, CLOSES, each, onlyOnce } from '../phrases.js';

export const typeorm: Library = {
  name: 'typeorm',
  category: 'resource',
  packages: ['typeorm'],
  describes: '1.1.0',
  summary: '`destroy()` has no bound, and rejects if the data source is already destroyed.',
  exports: { DataSource: { makes: 'DataSource' }, createConnection: { makes: 'DataSource', form: 'promise' } },
  kinds: {
    DataSource: {
      role: 'resource',
      members: {
        initialize: { form: 'promise', returns: 'this' },
        ...each(['destroy', 'close'], onlyOnce(CLOSES, 'Connection is not established')),
      },
    },
    ...aliases('DataSource', ['Connection']),
  },
};
