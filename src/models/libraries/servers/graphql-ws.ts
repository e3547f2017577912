import type { Library } from '../library.js';

export const graphqlWs: Library = {
  name: 'graphql-ws',
  category: 'server',
  packages: ['graphql-ws/use/ws', 'graphql-ws/lib/use/ws'],
  describes: '6.5.0',
  summary: '`dispose()` ends every client, and then closes the WebSocket server.',
  exports: { useServer: { makes: 'Disposable' } },
  kinds: {
    Disposable: {
      members: {
        dispose: {
          form: 'promise',
          steps: [{ endStreams: 'made:1' }, { call: 'made:1', method: 'close', waits: 'callback' }],
        },
      },
    },
  },
};
