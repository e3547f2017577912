import type { Library } from '../library.js';
import { aliases, CLOSES, CLOSES_AT_ONCE } from '../phrases.js';

export const mysql2: Library = {
  name: 'mysql2',
  category: 'resource',
  packages: ['mysql2'],
  describes: '3.23.4',
  summary: '`end()` takes a callback: awaiting it waits for nothing.',
  exports: { createPool: { makes: 'Pool' }, createConnection: { makes: 'Connection' } },
  kinds: {
    Connection: {
      role: 'resource',
      members: { end: { ...CLOSES, form: 'callback' }, destroy: CLOSES_AT_ONCE, promise: { makes: 'Promised' } },
    },
    ...aliases('Connection', ['Pool']),
    Promised: { role: 'resource', members: { end: CLOSES } },
  },
};
