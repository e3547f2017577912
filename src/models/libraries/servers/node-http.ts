import type { Call, Library } from '../library.js';
import { CHAINS, CLOSES_AT_ONCE, NOTHING, terminateSockets } from '../phrases.js';

const createServer: Call = { makes: 'Server', steps: [{ serve: 'this', work: 'arg:fn' }] };

export const nodeHttp: Library = {
  name: 'node:http and node:https',
  category: 'server',
  packages: ['node:http', 'node:https'],
  describes: '20.19',
  summary: '`close()` takes a callback, so awaiting it waits for nothing; `closeAllConnections()` spares WebSockets.',
  exports: { createServer, Server: createServer, Agent: { makes: 'Agent' }, globalAgent: { object: 'Agent' } },
  kinds: {
    Server: {
      extends: 'node:net#Server',
      members: {
        closeIdleConnections: NOTHING,
        closeAllConnections: { steps: [{ cut: 'this', sparesUpgraded: true }] },
        setTimeout: CHAINS,
        // Added to the server by the stoppable package.
        '#makeStoppable': { keeps: { stoppable: true, grace: 'arg:0' } },
        stop: [
          {
            when: { truthy: 'kept:stoppable' },
            form: 'callback',
            steps: terminateSockets('this', 'kept:grace'),
            callsBackWith: [{ not: 'timedOut' }],
          },
        ],
      },
      onListener: { request: [{ serve: 'this', work: 'arg:0' }] },
    },
    Agent: { role: 'resource', members: { destroy: CLOSES_AT_ONCE } },
  },
};
