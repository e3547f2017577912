import type { Call, Library, Step } from '../library.js';
import { aliases, CHAINS, each, HTTP_VERBS, isFalse, option, stopAndDrain, text, unless } from '../phrases.js';

const cutByMistake: Step = {
  cut: 'this.server',
  sparesUpgraded: true,
  remark: 'Fastify 5.9.0 to 5.11.0 does so by mistake, and 5.11.1 drains again.',
};

const close: Step[] = [
  // Routes answer 503 from here on, although the port stays open during `preClose`.
  unless(isFalse('made:0.return503OnClosing'), [{ stop: 'this.server' }]),
  {
    within: option('made:0.pluginTimeout', 10_000),
    steps: [{ hooks: 'preClose', waits: 'arity' }],
    atDeadline: [...stopAndDrain('this.server'), { fail: 'A preClose hook timed out.' }],
  },
  { stop: 'this.server' },
  {
    if: { equals: ['made:0.forceCloseConnections', true] },
    then: [{ cut: 'this.server', sparesUpgraded: true }],
    else: [
      { if: { release: '5.9.0 - 5.11.0' }, then: [unless(isFalse('made:0.forceCloseConnections'), [cutByMistake])] },
    ],
  },
  { drain: 'this.server' },
  { hooks: 'onClose', order: 'reversed', with: ['this'], waits: 'arity' },
];

const route: Call = {
  steps: [
    {
      serve: 'this.server',
      work: { first: ['arg:fn', 'arg:0.handler', 'arg:1.handler'] },
      path: { first: ['arg:0.url', 'arg:0.path', 'arg:0'] },
    },
  ],
  returns: 'this',
};

function addHook(name: string): Call {
  return { when: { equals: ['arg:0', text(name)] }, steps: [{ addHook: name, fn: 'arg:1' }], returns: 'this' };
}

export const fastify: Library = {
  name: 'fastify',
  category: 'server',
  packages: ['fastify'],
  describes: '5.12.10',
  summary: '`close()` runs `preClose` hooks, drains, then runs `onClose` hooks; only `preClose` has a bound.',
  exports: each(['default', 'fastify', 'Fastify'], { makes: 'FastifyInstance' }),
  kinds: {
    FastifyInstance: {
      members: {
        server: { object: 'node:http#Server' },
        log: { object: 'pino#Logger' },
        listen: {
          form: 'either',
          steps: [
            { hooks: 'onReady', waits: 'arity' },
            { start: 'this.server' },
            { onAbort: 'arg:0.signal', steps: close },
          ],
          returns: 'unknown',
          callsBackWith: ['unknown'],
        },
        close: { form: 'either', steps: close },
        '@@asyncDispose': { form: 'promise', steps: close },
        addHook: [addHook('onClose'), addHook('preClose'), addHook('onReady'), route],
        register: {
          steps: [{ call: 'arg:0', with: ['this', option('arg:1', { fields: {} }), 'unknown'], waits: 'never' }],
          returns: 'this',
        },
        decorate: { steps: [{ assign: 'this', key: 'arg:0', value: 'arg:1' }], returns: 'this' },
        ...each(['ready', 'after'], { form: 'either' }),
        ...each([...HTTP_VERBS, 'route'], route),
        ...each(
          [
            'withTypeProvider',
            'setErrorHandler',
            'setNotFoundHandler',
            'setValidatorCompiler',
            'setSerializerCompiler',
            'addSchema',
          ],
          CHAINS,
        ),
        // Added by the fastify-graceful-shutdown plugin, which runs the list.
        gracefulShutdown: { steps: [{ addHook: 'gracefulShutdown', fn: 'arg:0', handler: true }] },
      },
    },
    ...aliases('pino#Logger', ['FastifyBaseLogger']),
  },
};
