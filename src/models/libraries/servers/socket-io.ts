import type { Call, Condition, Library, Members, Ref, Step } from '../library.js';
import { CHAINS, each, NOTHING, stopAndDrain, text, unless } from '../phrases.js';

const isPort: Condition = {
  any: [
    { typeOf: 'arg:0', is: 'number' },
    { typeOf: 'arg:0', is: 'string' },
  ],
};

const attach: Step = {
  if: isPort,
  then: [{ start: 'this' }],
  else: [{ keeps: { httpServer: 'arg:0' } }, { attach: 'this', to: 'arg:0' }],
};

const server: Call = {
  makes: 'Server',
  keeps: { namespaces: { fields: {} } },
  // The first argument may be options alone; a server is told from them by its `listen`.
  steps: [{ if: { any: [isPort, { truthy: 'arg:0.listen' }] }, then: [attach] }],
};

const close: Step[] = [
  { stop: 'this' },
  { endStreams: 'this' },
  { if: { typeOf: 'kept:httpServer', is: 'object' }, then: stopAndDrain('kept:httpServer'), else: [{ drain: 'this' }] },
];

const known: Ref = { read: 'kept:namespaces', key: 'arg:0' };

const of: Call[] = [
  { when: { equals: ['arg:0', text('/')] }, returns: 'this.sockets' },
  {
    when: {
      all: [
        { typeOf: 'arg:0', is: 'string' },
        { typeOf: known, is: 'object' },
      ],
    },
    returns: known,
  },
  {
    when: { typeOf: 'arg:0', is: 'string' },
    makes: 'Namespace',
    steps: [
      { assign: 'parent.kept:namespaces', key: 'arg:0', value: 'this' },
      { attach: 'this', to: 'parent' },
      { serve: 'this', work: 'arg:1' },
      unless({ truthy: 'parent.kept:isServed' }, [{ expectStreams: 'parent', expected: false }]),
    ],
  },
  { makes: 'AnyNamespace' },
];

const accept: Step[] = [
  { keeps: { isServed: true } },
  { expectStreams: 'this', expected: true },
  { serve: 'this', work: 'arg:0' },
];

const namespace: Members = {
  disconnectSockets: { steps: [{ endStreams: 'this', alone: true }] },
  fetchSockets: { form: 'promise', returns: 'this.#clients' },
  '#clients': { clientsOf: 'this' },
  local: { value: 'this' },
  use: CHAINS,
  ...each(['to', 'in', 'except'], { makes: 'Room' }),
};

export const socketIo: Library = {
  name: 'socket.io',
  category: 'server',
  packages: ['socket.io'],
  describes: '4.8.4',
  summary: "`close()` ends every client and the HTTP server too; `disconnectSockets()` ends only one namespace's.",
  exports: { default: server, Server: server },
  kinds: {
    // The server stands for its main namespace too.
    Server: {
      role: 'server',
      holdsStreams: true,
      members: {
        ...namespace,
        ...each(['attach', 'listen'], { steps: [attach], returns: 'this' }),
        close: [
          { when: { version: '<4.8.0' }, form: 'callback', steps: close },
          { form: 'both', steps: close },
        ],
        sockets: { object: 'MainNamespace' },
        of,
        engine: { object: 'Engine' },
        adapter: CHAINS,
      },
      onListener: { connection: accept, connect: accept },
    },
    Namespace: {
      holdsStreams: true,
      members: { ...namespace, sockets: { clientsOf: 'this' } },
      onListener: { connection: accept, connect: accept },
    },
    MainNamespace: {
      members: {
        ...namespace,
        ...each(['sockets', '#clients'], { clientsOf: 'parent' }),
        disconnectSockets: { steps: [{ endStreams: 'parent', alone: true }] },
      },
      onListener: {
        connection: [{ call: 'parent', method: 'on', with: [text('connection'), 'arg:0'], waits: 'never' }],
      },
    },
    // One whose name is a pattern, or cannot be known, is taken to reach every client.
    AnyNamespace: { extends: 'MainNamespace', members: { disconnectSockets: { steps: [{ endStreams: 'parent' }] } } },
    // The clients outside it stay connected.
    Room: { members: { ...each(['to', 'in', 'except'], CHAINS), ...each(['emit', 'disconnectSockets'], NOTHING) } },
    Engine: { members: { close: { steps: [{ endStreams: 'parent' }], returns: 'this' } } },
  },
};
