import type { Call, Library } from '../library.js';
import { aliases, CHAINS } from '../phrases.js';

const createServer: Call = { makes: 'Http2Server', steps: [{ serve: 'this', work: 'arg:fn' }] };

export const nodeHttp2: Library = {
  name: 'node:http2',
  category: 'server',
  packages: ['node:http2'],
  describes: '20.19',
  summary: '`close()` waits for every connection, idle ones too, and there is no `closeAllConnections()`.',
  exports: { createServer, createSecureServer: createServer },
  kinds: {
    Http2Server: {
      extends: 'node:net#Server',
      members: { setTimeout: CHAINS },
      onListener: { request: [{ serve: 'this', work: 'arg:0' }], stream: [{ serve: 'this', work: 'arg:0' }] },
    },
    ...aliases('Http2Server', ['Http2SecureServer']),
  },
};
