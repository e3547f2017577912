import type { Call, Library, Step } from '../library.js';
import { CHAINS, each, emitSoon, READS, stopAndDrain } from '../phrases.js';

const createServer: Call = { makes: 'Server', steps: [{ serve: 'this', work: 'arg:fn' }] };

const drain: Step[] = [...stopAndDrain('this'), { emit: 'close' }];

export const nodeNet: Library = {
  name: 'node:net and node:tls',
  category: 'server',
  packages: ['node:net', 'node:tls'],
  describes: '20.19',
  summary: '`close()` waits for every socket, idle ones too, with no bound.',
  exports: { createServer, Server: createServer },
  kinds: {
    Server: {
      role: 'server',
      members: {
        listen: {
          form: 'callback',
          steps: [{ start: 'this' }, { onAbort: 'arg:0.signal', steps: drain }, emitSoon('listening')],
          returns: 'this',
        },
        close: [
          {
            when: { stopped: 'this' },
            form: 'callback',
            steps: [{ drain: 'this' }, { fail: 'Server is not running.' }],
            returns: 'this',
          },
          { form: 'callback', steps: drain, returns: 'this' },
        ],
        '@@asyncDispose': { form: 'promise', steps: drain },
        // Added to the server by the server-destroy package.
        '#makeDestroyable': { keeps: { destroyable: true } },
        destroy: [
          {
            when: { truthy: 'kept:destroyable' },
            form: 'callback',
            steps: [{ stop: 'this' }, { endStreams: 'this' }, { cut: 'this' }, { emit: 'close' }],
          },
        ],
        getConnections: { form: 'callback', callsBackWith: ['unknown'], returns: 'this' },
        address: READS,
        listening: { isOpen: true },
        ...each(['ref', 'unref'], CHAINS),
      },
    },
  },
};
