import type { Library } from './library.js';

const createServer = { makes: 'Server', steps: [{ serve: 'this', work: 'arg:fn' }] } as const;

export const nodeHttp: Library = {
  name: 'node:http and node:https',
  category: 'server',
  packages: ['node:http', 'node:https'],
  describes: '20.19',
  summary: '`close()` takes a callback and has no bound; awaiting it waits for nothing.',
  exports: { createServer, Server: createServer },
  kinds: {
    Server: {
      extends: 'node:net#Server',
      members: {
        closeIdleConnections: {},
        closeAllConnections: { steps: [{ cut: 'this' }] },
        setTimeout: { returns: 'this' },
      },
      onListener: { request: [{ serve: 'this', work: 'arg:0' }] },
    },
  },
};
