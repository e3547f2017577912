import type { Call, Library, Step } from '../library.js';
import { CHAINS, each, stopAndDrain } from '../phrases.js';

const attach: Step = {
  if: { typeOf: 'arg:0', is: 'number' },
  then: [{ start: 'this' }],
  else: [{ attach: 'this', to: 'arg:0' }],
};

// The first argument may be options alone; a server is told from them by its `listen`.
const server: Call[] = [
  { when: { typeOf: 'arg:0', is: 'number' }, makes: 'Server', steps: [attach] },
  { when: { truthy: 'arg:0.listen' }, makes: 'Server', keeps: { httpServer: 'arg:0' }, steps: [attach] },
  { makes: 'Server' },
];

const close: Step[] = [
  { stop: 'this' },
  { endStreams: 'this' },
  { if: { typeOf: 'kept:httpServer', is: 'object' }, then: stopAndDrain('kept:httpServer'), else: [{ drain: 'this' }] },
];

export const socketIo: Library = {
  name: 'socket.io',
  category: 'server',
  packages: ['socket.io'],
  describes: '4.8.3',
  summary: '`close()` disconnects every client and closes the HTTP server too; before 4.8 it returns no promise.',
  exports: { default: server, Server: server },
  kinds: {
    Server: {
      role: 'server',
      holdsStreams: true,
      members: {
        ...each(['attach', 'listen'], { keeps: { httpServer: 'arg:0' }, steps: [attach], returns: 'this' }),
        close: [
          { when: { version: '<4.8.0' }, form: 'callback', steps: close },
          { form: 'both', steps: close },
        ],
        disconnectSockets: { steps: [{ endStreams: 'this' }] },
        fetchSockets: { form: 'promise', returns: 'this.sockets.sockets' },
        sockets: { object: 'Namespace' },
        of: { returns: 'this.sockets' },
        engine: { object: 'Engine' },
        local: { value: 'this' },
        ...each(['use', 'to', 'in', 'except', 'adapter'], CHAINS),
      },
      onListener: { connection: [{ serve: 'this', work: 'arg:0' }] },
    },
    Namespace: {
      members: {
        sockets: { clientsOf: 'parent' },
        disconnectSockets: { steps: [{ endStreams: 'parent' }] },
        ...each(['use', 'to', 'in'], CHAINS),
      },
    },
    Engine: { members: { close: { steps: [{ endStreams: 'parent' }], returns: 'this' } } },
  },
};
