import type { Call, Library } from '../library.js';
import { aliases, each, emitSoon, NOTHING, READS, stopAndDrain, unless } from '../phrases.js';

const server: Call = {
  makes: 'WebSocketServer',
  steps: [
    {
      if: { truthy: 'arg:0.server' },
      then: [{ attach: 'this', to: 'arg:0.server' }],
      else: [unless({ truthy: 'arg:0.noServer' }, [{ start: 'this' }, emitSoon('listening')])],
    },
  ],
};

export const ws: Library = {
  name: 'ws',
  category: 'server',
  packages: ['ws'],
  describes: '8.23.4',
  summary:
    '`close()` disconnects nobody: one open client holds it, and the HTTP server, until the code ends `clients`.',
  exports: {
    WebSocketServer: server,
    Server: server,
    ...each(['default', 'WebSocket'], { makes: 'WebSocket' }),
    OPEN: { value: 1 },
  },
  kinds: {
    WebSocketServer: {
      role: 'server',
      holdsStreams: true,
      members: {
        clients: { clientsOf: 'this' },
        close: {
          form: 'callback',
          steps: [
            { if: { version: '<8' }, then: [{ endStreams: 'this' }] },
            ...stopAndDrain('this'),
            { emit: 'close' },
          ],
        },
        address: READS,
      },
      onListener: { connection: [{ serve: 'this', work: 'arg:0' }] },
    },
    ...aliases('WebSocketServer', ['Server']),
    WebSocket: { members: each(['send', 'ping'], NOTHING) },
  },
};
