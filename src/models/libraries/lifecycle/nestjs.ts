import type { Call, KindName, Library, Members, Ref, Step } from '../library.js';
import { aliases, CHAINS, each, NOTHING, RESOLVES, text } from '../phrases.js';

const DESTROY = 'onModuleDestroy';
const BEFORE_SHUTDOWN = 'beforeApplicationShutdown';
const SHUTDOWN = 'onApplicationShutdown';

/** The server is still listening during the first two hooks. */
function sequence(closeServer: readonly Step[]): Step[] {
  return [
    { hooks: DESTROY, order: 'modules' },
    { hooks: BEFORE_SHUTDOWN, order: 'modules', with: ['signal'] },
    ...closeServer,
    { hooks: SHUTDOWN, order: 'modules', with: ['signal'] },
  ];
}

function onSignals(signals: Ref, steps: readonly Step[], end: Step): Extract<Step, { onSignal: Ref }> {
  return { onSignal: signals, handler: 'framework', steps: [{ try: steps, catch: [{ exit: 1 }] }, end] };
}

function lifecycle(sequence: readonly Step[]): Members {
  const steps: Step[] = [
    { if: { version: '<12.0.2' }, then: sequence, else: [{ shared: 'closing', steps: sequence }] },
  ];
  const end: Step = { if: { truthy: 'arg:1.useProcessExit' }, then: [{ exit: 0 }], else: [{ reraise: true }] };
  return {
    close: { form: 'promise', steps },
    enableShutdownHooks: [
      { when: { truthy: 'arg:0.length' }, steps: [onSignals('arg:0', steps, end)], returns: 'this' },
      { steps: [onSignals(DEFAULT_SIGNALS, steps, end)], returns: 'this' },
    ],
  };
}

function creates(kind: KindName): Call {
  return { makes: kind, form: 'promise', steps: [{ wire: 'arg:0' }] };
}

const DEFAULT_SIGNALS = text('SIGTERM SIGINT SIGHUP SIGQUIT');

const withServer = sequence([
  { stop: 'this.httpServer' },
  {
    // The second argument may be an adapter, whose fields cannot be seen and so are not known to be set.
    if: {
      any: [{ equals: ['made:1.forceCloseConnections', true] }, { equals: ['made:2.forceCloseConnections', true] }],
    },
    then: [{ cut: 'this.httpServer' }],
    else: [{ drain: 'this.httpServer' }],
  },
]);

export const nestjs: Library = {
  name: 'NestJS',
  category: 'lifecycle',
  packages: ['@nestjs/core', '@nestjs/common', '@nestjs/platform-express', '@nestjs/platform-fastify'],
  describes: '12.8.0',
  summary: 'Hooks run module by module with no bound, and only `onApplicationShutdown` runs after the drain.',
  registrars: ['enableShutdownHooks', DESTROY, BEFORE_SHUTDOWN, SHUTDOWN],
  classHooks: {
    start: ['onModuleInit', 'onApplicationBootstrap'],
    stop: [DESTROY, BEFORE_SHUTDOWN, SHUTDOWN],
    madeBy: 'NestFactory.create',
    enabledBy: 'enableShutdownHooks',
    standalone: [{ ...onSignals(DEFAULT_SIGNALS, sequence([]), { reraise: true }), handler: false }],
    stopsAsStarted: { version: '<11' },
    stopsTogether: { version: '<12' },
    routes: {
      holder: 'Controller',
      decorators: ['Get', 'Post', 'Put', 'Patch', 'Delete', 'All'],
      server: 'httpServer',
    },
  },
  exports: {
    NestFactory: { object: 'NestFactory' },
    ShutdownSignal: {
      value: {
        fields: Object.fromEntries(
          ['SIGTERM', 'SIGINT', 'SIGHUP', 'SIGQUIT', 'SIGUSR2'].map((name) => [name, text(name)]),
        ),
      },
    },
    ...each(['Logger', 'ConsoleLogger'], { object: 'Logger' }),
  },
  kinds: {
    NestFactory: {
      members: {
        create: creates('INestApplication'),
        createMicroservice: creates('INestMicroservice'),
        createApplicationContext: creates('INestApplicationContext'),
      },
    },
    INestApplicationContext: {
      members: {
        ...lifecycle(sequence([])),
        init: { form: 'promise', returns: 'this' },
        ...each(['useLogger', 'flushLogs'], NOTHING),
      },
    },
    INestApplication: {
      extends: 'INestApplicationContext',
      members: {
        ...lifecycle([
          { if: { truthy: 'made:1.return503OnClosing' }, then: [{ stop: 'this.httpServer' }] },
          ...withServer,
        ]),
        httpServer: { object: 'node:http#Server' },
        getHttpServer: { returns: 'this.httpServer' },
        listen: { form: 'both', steps: [{ start: 'this.httpServer' }], returns: 'this.httpServer' },
        use: { steps: [{ serve: 'this.httpServer', work: 'arg:fn' }], returns: 'this' },
        startAllMicroservices: { form: 'promise', returns: 'this' },
        ...each(
          [
            'enableCors',
            'enableVersioning',
            'setGlobalPrefix',
            'useGlobalPipes',
            'useGlobalFilters',
            'useGlobalGuards',
            'useGlobalInterceptors',
            'useWebSocketAdapter',
          ],
          CHAINS,
        ),
      },
    },
    // What a microservice's close waits for depends on its transport.
    INestMicroservice: {
      extends: 'INestApplicationContext',
      members: { ...lifecycle(sequence([{ close: 'this' }])), listen: RESOLVES },
    },
    ...aliases('INestApplication', ['NestApplication', 'NestExpressApplication', 'NestFastifyApplication']),
    // The class has the same methods as its instances.
    Logger: { role: 'logger', members: { '()': { makes: 'Logger' } } },
    ...aliases('Logger', ['LoggerService', 'ConsoleLogger']),
  },
};
