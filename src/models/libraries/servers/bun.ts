import type { Library, Members } from '../library.js';
import { each, NOTHING, STOPS_AND_DRAINS } from '../phrases.js';

const bunMembers: Members = {
  serve: { makes: 'Server', steps: [{ start: 'this', work: 'arg:0.fetch' }] },
  // Local files do not block.
  ...each(['file', 'write'], { returns: 'inert' }),
  sleep: { form: 'promise', steps: [{ sleep: 'arg:0', projectOwned: true }] },
};

export const bun: Library = {
  name: 'Bun.serve',
  category: 'server',
  packages: ['bun'],
  describes: 'commit 00036dc',
  summary:
    '`stop()` returns a promise of the drain, with no bound; `stop(true)` cuts requests and WebSockets. A default export with `fetch` is served too.',
  exports: bunMembers,
  command: {
    name: 'export default',
    steps: [
      {
        if: {
          any: [
            { typeOf: 'arg:0.default.fetch', is: 'function' },
            { typeOf: 'arg:0.default.fetch', is: 'object' },
          ],
        },
        then: [{ start: 'this.server', work: 'arg:0.default.fetch' }],
      },
    ],
  },
  globals: { Bun: { object: 'Bun' } },
  kinds: {
    Module: { members: { server: { object: 'Server' } } },
    Bun: { members: bunMembers },
    Server: {
      role: 'server',
      members: {
        stop: [
          {
            when: { truthy: 'arg:0' },
            form: 'promise',
            steps: [{ stop: 'this' }, { endStreams: 'this' }, { cut: 'this' }],
          },
          STOPS_AND_DRAINS,
        ],
        pendingRequests: { gauge: true },
        ...each(['ref', 'unref'], NOTHING),
      },
    },
  },
};
