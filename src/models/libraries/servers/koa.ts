import type { Library } from '../library.js';
import { aliases, CHAINS, LISTENS_ON_NEW_SERVER, ROUTE } from '../phrases.js';

export const koa: Library = {
  name: 'koa',
  category: 'server',
  packages: ['koa'],
  describes: '3.2.0',
  summary: '`app.listen()` returns a `node:http` server, whose `close()` has no bound.',
  exports: { default: { makes: 'Koa' } },
  kinds: {
    Koa: { lacks: ['close'], members: { use: ROUTE, callback: CHAINS, listen: LISTENS_ON_NEW_SERVER } },
    ...aliases('Koa', ['Application']),
  },
};
