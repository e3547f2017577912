import type { Library } from '../library.js';
import { aliases, CHAINS, each, emitSoon, HTTP_VERBS, ROUTE } from '../phrases.js';

export const hono: Library = {
  name: 'hono',
  category: 'server',
  packages: ['@hono/node-server', 'hono'],
  describes: '@hono/node-server 2.0.11',
  summary: '`serve()` listens at once and returns a `node:http` server, whose `close()` has no bound.',
  exports: {
    Hono: { makes: 'Hono' },
    serve: {
      makes: 'node:http#Server',
      steps: [
        { start: 'this', work: 'arg:0.fetch' },
        { call: 'arg:1', with: ['unknown'], waits: 'never' },
        emitSoon('listening'),
      ],
    },
    createAdaptorServer: { makes: 'node:http#Server', steps: [{ serve: 'this', work: 'arg:0.fetch' }] },
  },
  kinds: {
    Hono: {
      members: {
        ...each([...HTTP_VERBS, 'use'], ROUTE),
        route: { steps: [{ serve: 'this', work: 'arg:1' }], returns: 'this' },
        ...each(['basePath', 'onError', 'notFound'], CHAINS),
        fetch: { value: 'this' },
      },
    },
    ...aliases('node:http#Server', ['ServerType']),
  },
};
