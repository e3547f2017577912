import type { Call, Library, Step } from '../library.js';
import { isFalse, option, RESOLVES, TERM_AND_INT, terminateSockets, text, unless } from '../phrases.js';

const drainServers: Step = { hooks: 'drainServer', of: 'module', order: 'together' };

const stop: Call[] = [
  { when: { truthy: 'kept:stopped' }, ...RESOLVES },
  // A second call joins the first.
  {
    when: { truthy: 'kept:stopping' },
    form: 'promise',
    steps: [drainServers, unless({ truthy: 'kept:stopped' }, [{ until: 'this', event: text('stopped') }])],
  },
  {
    form: 'promise',
    keeps: { stopping: true },
    steps: [
      { together: [[drainServers], [{ hooks: 'ownDrainServer', order: 'together' }]] },
      { hooks: 'serverWillStop', order: 'together' },
      { keeps: { stopped: true } },
      { emit: 'stopped' },
    ],
  },
];

const startPlugins: Step = {
  forEach: { concat: ['made:0.plugins', 'kept:plugins'] },
  steps: [
    {
      if: { typeOf: 'item.serverWillStart', is: 'function' },
      then: [
        { call: 'item', method: 'serverWillStart', with: ['unknown'], isResult: true },
        { addHook: 'ownDrainServer', fn: 'result.drainServer' },
        { addHook: 'serverWillStop', fn: 'result.serverWillStop' },
      ],
    },
  ],
};

const REMARK =
  "Apollo's listener drains an HTTP server only with its drain plugin; `stopOnTerminationSignals: false` turns it off.";

const listen: Step = unless(isFalse('made:0.stopOnTerminationSignals'), [
  {
    onSignal: TERM_AND_INT,
    handler: 'unasked',
    steps: [
      { try: [{ call: 'this', method: 'stop' }], catch: [{ exit: 1 }] },
      { reraise: true, remark: REMARK },
    ],
  },
]);

export const apolloServer: Library = {
  name: '@apollo/server',
  category: 'server',
  packages: ['@apollo/server', '@apollo/server/standalone', '@apollo/server/plugin/drainHttpServer'],
  describes: '5.5.4',
  summary: '`start()` listens for the signal and sends it again; only the drain plugin (10 s) closes the HTTP server.',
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
        start: { form: 'promise', steps: [startPlugins, listen] },
        stop,
        addPlugin: { keeps: { plugins: { concat: ['kept:plugins', 'arg:0'] } } },
      },
    },
    DrainPlugin: { members: { '()': { form: 'promise', steps: terminateSockets('kept:server', 'kept:grace') } } },
  },
};
