import type { Library } from '../library.js';
import { each, NOTHING, STOPS, STOPS_AND_DRAINS } from '../phrases.js';

export const grpc: Library = {
  name: '@grpc/grpc-js',
  category: 'server',
  packages: ['@grpc/grpc-js'],
  describes: '1.14.3',
  summary: '`tryShutdown()` takes a callback and has no bound; `forceShutdown()` cancels the calls.',
  exports: { Server: { makes: 'Server' } },
  kinds: {
    Server: {
      role: 'server',
      members: {
        bindAsync: { form: 'callback', steps: [{ start: 'this' }], callsBackWith: ['unknown'] },
        tryShutdown: { ...STOPS_AND_DRAINS, form: 'callback' },
        forceShutdown: { steps: [{ stop: 'this' }, { cut: 'this' }] },
        unbind: STOPS,
        drain: {
          steps: [{ detach: [{ within: 'arg:1', steps: [{ drain: 'this' }], atDeadline: [{ cut: 'this' }] }] }],
        },
        ...each(['start', 'addService'], NOTHING),
      },
    },
  },
};
