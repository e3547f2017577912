import type { Library, Step } from '../library.js';
import { isFalse, NOTHING, option, TERM_AND_INT, terminateSockets, unless } from '../phrases.js';

const stop: Step[] = [{ hooks: 'drainServer', of: 'module', order: 'together' }];

const listen: Step = unless(isFalse('made:0.stopOnTerminationSignals'), [
  { onSignal: TERM_AND_INT, handler: 'unasked', steps: [{ try: stop, catch: [{ exit: 1 }] }, { reraise: true }] },
]);

export const apolloServer: Library = {
  name: '@apollo/server',
  category: 'server',
  packages: ['@apollo/server', '@apollo/server/standalone', '@apollo/server/plugin/drainHttpServer'],
  describes: '5.5.1',
  summary: '`start()` listens for signals; only the drain plugin (10 s) closes the HTTP server.',
  exports: {
    ApolloServer: { makes: 'ApolloServer' },
    ApolloServerPluginDrainHttpServer: {
      makes: 'DrainPlugin',
      keeps: { server: 'arg:0.httpServer', grace: option('arg:0.stopGracePeriodMillis', 10_000) },
      steps: [{ addHook: 'drainServer', fn: 'this', of: 'module' }],
    },
    startStandaloneServer: {
      makes: 'DrainPlugin',
      form: 'promise',
      keeps: { server: { make: 'node:http#Server' }, grace: 10_000 },
      steps: [
        { addHook: 'drainServer', fn: 'this', of: 'module' },
        { call: 'arg:0', method: 'start' },
        { start: 'kept:server' },
      ],
      returns: 'unknown',
    },
  },
  kinds: {
    ApolloServer: {
      members: {
        start: { form: 'promise', steps: [listen] },
        stop: { form: 'promise', steps: stop },
        addPlugin: NOTHING,
      },
    },
    DrainPlugin: { members: { '()': { form: 'promise', steps: terminateSockets('kept:server', 'kept:grace') } } },
  },
};
