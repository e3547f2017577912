import type { Library } from '../library.js';

export const trpc: Library = {
  name: '@trpc/server',
  category: 'server',
  packages: ['@trpc/server/adapters/standalone'],
  describes: '11.37.2',
  summary: '`createHTTPServer()` returns a `node:http` server, whose `close()` has no bound.',
  exports: { createHTTPServer: { makes: 'node:http#Server' } },
};
