/** Every meaning that the engine reads into a name. */

/**
 * `words` and `unless` are lists with spaces between. A hyphen joins words that must follow each other, `^` stands for the
 * start of the name and `$` for its end. Each form of a word is listed: there are no stems.
 */
interface Words {
  readonly words: string;
  readonly unless?: string;
}

/** `errs` is what a wrong match costs: a missed fault, a false report, or time. The first must leave a gap. */
export type Guess = Words & ({ readonly errs: 'silent'; readonly gap: string } | { readonly errs: 'loud' | 'time' });

export const GUESSES = {
  // What a call of unseen code does
  /** An object whose levels write a log. */
  logger: { words: 'log logs logger loggers logging console pino winston consola stdout stderr', errs: 'loud' },
  /** A function that writes a log. */
  logFunction: { words: '^log ^print', errs: 'loud' },
  /** A function that reports a figure or an error. */
  measures: {
    words:
      '^inc$ ^incr$ ^increment$ ^observe$ ^record ^capture ^track ^count$ ^gauge$ ^histogram$ ^timing$ ^write-report$ ^report ^notify$ ^notice-error$',
    errs: 'loud',
  },
  /** An object whose `add` reports a figure. */
  counter: { words: 'count counts counter counters metric metrics', errs: 'loud' },
  /** A function that returns at once. */
  synchronous: { words: 'sync$ ^flush-log ^flush-logs ^flush-logger', errs: 'loud' },
  /** A close or flush that takes time. */
  closes: { words: '^close ^quit ^end ^disconnect ^shutdown ^drain ^flush ^force-flush ^terminate', errs: 'loud' },
  /** Any other stop that may call back when it is done. */
  stops: { words: '^stop$ ^destroy$ ^dispose$ ^try-shutdown$ ^graceful ^gracefully', errs: 'loud' },
  /** A call that brings something to an end. */
  endsSomething: { words: 'close end quit flush stop shutdown disconnect drain destroy terminate', errs: 'loud' },
  /** A call that ends a connection. */
  endsClient: { words: '^close ^destroy ^terminate ^end ^disconnect', errs: 'loud' },
  /** A call that only passes an outcome on. */
  settlesSomething: { words: 'cancel resolve reject', errs: 'loud' },
  /** A function of the project's that may stop intake, drain it or exit. */
  takesPart: {
    words:
      'close closed stop shut shutdown shutting destroy dispose drain terminate clean cleanup exit finish wait await ^end$ ^handler$ ^hook$ ^fn$ ^callback$ ^cb$ ^run$ ^call$ ^apply$ ^execute$',
    errs: 'silent',
    gap: 'cannot be seen, and may stop intake, drain it or exit',
  },
  /** A call that sets an object of an unknown package to work. */
  startsIntake: {
    words: '^run$ ^start$ ^consume ^subscribe ^process$ ^work$ ^launch$ ^login$',
    errs: 'silent',
    gap: 'is called on something that runs a function of yours, and whether that work is drained is unknown',
  },
  /** A function that only works something out. */
  onlyReads: { words: '^get ^is ^has ^to ^format ^parse', errs: 'loud' },
  /** A function that ends the process. */
  exits: {
    words: '^die$ ^quit$ ^crash$ ^bail$ ^panic$ exit',
    errs: 'silent',
    gap: 'cannot be seen, and may end the process',
  },
  /** A function that start-up gives a callback, to be called once it is ready. */
  callsBackWhenReady: {
    words:
      '^listen$ ^ready$ ^after$ ^connect$ ^open$ ^start$ ^init ^initialize ^initialise ^bind-async$ ^sync$ ^prepare$ ^load$ ^retry$ ^p-retry$ ^start-active-span$',
    errs: 'loud',
  },
  /** A function that returns one that does what its argument does. */
  wrapsFunction: { words: '^once$ ^onetime$ ^memoize$ ^memoise$ ^p-memoize$', errs: 'loud' },
  /** A function with which a job would begin the shutdown itself. */
  startsShutdown: { words: 'shutdown shut-down terminate', unless: '^is ^get ^has', errs: 'loud' },
  /** A call in an optional arm of the shutdown, which is worth taking. */
  stopsPart: { words: '^stop ^close ^shutdown ^drain', errs: 'loud' },
  /** With `shutdownHook`: a function that collects hooks. */
  collectsHooks: { words: '^on ^add ^register', errs: 'time' },
  /** What such a function collects. */
  shutdownHook: {
    words:
      'shutdown exit cleanup clean-up close closer closeable closable dispose disposer disposable hook hooks handler handlers terminate termination stop',
    errs: 'time',
  },
  /** A call that signs a client up for events. */
  subscribes: { words: '^add ^subscribe', errs: 'loud' },
  /** A file at which a program may start. */
  entryFile: { words: '^main ^index ^server ^app ^worker ^start ^www ^bootstrap ^entry', errs: 'loud' },

  // Time limits
  /** An argument or option that may limit how long a call takes. */
  timeLimit: {
    words: 'timeout time-out deadline grace graceful signal wait delay ms$',
    errs: 'silent',
    gap: 'is given a time limit that it may or may not honour',
  },
  /** A number that is a length of time. */
  duration: {
    words: 'timeout time-out deadline grace graceful wait delay ms millis seconds time limit budget period duration',
    errs: 'loud',
  },
  /** A call whose `delay` only puts off a delivery. */
  sendsMessage: { words: '^send ^publish ^enqueue ^add ^schedule', errs: 'loud' },
  /** A decorator that may put a time limit on its method. */
  timeLimitDecorator: {
    words: 'time timed timeout bound bounded deadline limit',
    errs: 'silent',
    gap: 'A decorator may put a time limit on this method, and decorators are not followed.',
  },
  /** The part of a polling loop's condition that is its limit. */
  aboutTime: {
    words:
      'now deadline elapsed timeout timed-out expire expired expires expiry attempt attempts tries retries waited abort aborted',
    errs: 'loud',
  },
  /** Code that may sleep between two tries. */
  sleeps: { words: 'set-timeout sleep delay', errs: 'time' },

  // What a value is
  /** A function that only sleeps. */
  sleepHelper: {
    words: '^sleep ^delay ^nap ^idle ^backoff ^back-off sleep$ delay$ ^wait$ ^wait-ms$ ^wait-for$ ^pause set-timeout$',
    errs: 'loud',
  },
  /** Work that waits its turn. */
  backlog: { words: 'queue queued backlog buffer outbox batch waiting', errs: 'loud' },
  /** A log that says that something has been closed. */
  saysClosed: { words: 'closed disconnected ended', errs: 'loud' },
  /** A log that says that time has run out. */
  saysTimedOut: { words: 'timed-out deadline-reached deadline-exceeded abandon abandoned abandoning', errs: 'loud' },
  /** A log that speaks of a server alone. */
  namesServer: { words: 'server', errs: 'loud' },
  /** A callback's parameter that holds the error. */
  error: { words: '^e$ ^err$ ^error$', errs: 'loud' },
  /** The owner of a signal that is aborted only when a client leaves. */
  request: { words: 'req request', errs: 'loud' },
  /** A value in a log that says nothing of the work. */
  plainDetail: {
    words: 'err$ error$ errors$ ^e$ signal$ timeout ms$ message$ reason$ seconds$ deadline$ grace',
    errs: 'loud',
  },
  /** A field that holds the function to call when something is done. */
  resolver: { words: '^resolve$ ^done$ ^callback$ ^cb$', errs: 'loud' },
  /** A variable that holds the name of a signal. */
  signalName: { words: 'sig signal signals sigs signame', errs: 'loud' },
  /** An environment variable that a deployed service is sure to have. */
  address: {
    words: 'url$ uri$ dsn$ host$ hosts$ pghost$ endpoint$ brokers$ servers$ connection-string$',
    errs: 'loud',
  },
  /** A value that configures the program, and is not data that it works on. */
  setting: {
    words: 'env argv args cluster config conf cfg settings options opts flags features role mode enabled',
    errs: 'time',
  },
  /** A port number. */
  port: { words: 'port', errs: 'loud' },
  /** An application of a web framework. */
  application: { words: 'app$ fastify$', errs: 'loud' },
  /** The server of a process. */
  server: {
    words: '^server$ ^http-server$ ^https-server$ ^web-server$ ^webserver$ ^api-server$ ^app-server$',
    errs: 'loud',
  },
  /** A flag that is set by the time of the signal. */
  started: {
    words: 'started running initialized initialised connected listening',
    unless:
      'shut shutdown shutting stop stopped stopping close closed closing drain draining exit exiting clean cleanup dispose disposing terminate termination terminating',
    errs: 'loud',
  },
  /** What a loop at start-up waits for, and which does come. */
  ready: { words: 'ready connected initialized initialised healthy available', errs: 'loud' },
  /** A database or cache. */
  store: {
    words: 'redis ioredis db$ database$ pool$ prisma$ mongo mongodb mongoose orm$ data-source$ sequelize$ knex$',
    errs: 'loud',
  },
  /** A client that only receives, which work does not use. */
  subscriber: { words: 'sub subscriber subscription pubsub', errs: 'loud' },
  /** Anything that work depends on. */
  resource: {
    words:
      'pool pools client clients ^db$ database redis cache store channel connection$ conn$ producer mongo mongoose prisma sequelize knex data-source ^orm$',
    errs: 'loud',
  },
  /** A plugin's file that may add a hook, count requests or accept streams. */
  pluginOfShutdown: {
    words: 'add-hook on-pre-stop on-post-stop shutdown sigterm socket sockets websocket decorate worker',
    errs: 'time',
  },

  // Intake
  /** An object whose stop may be that of the intake. */
  intake: {
    words:
      'server$ servers$ app$ apps$ worker$ workers$ consumer$ consumers$ service$ services$ bot$ bots$ queue$ queues$ scheduler$ schedulers$ manager$ managers$ runner$ runners$ listener$ listeners$',
    errs: 'silent',
    gap: 'cannot be seen, and by its name may stop or drain the intake',
  },
  /** A client that stays connected. */
  client: {
    words:
      '^ws$ ^wss$ ^io$ socket sockets websocket sock ^client$ ^conn ^connection ^connections ^res$ ^stream ^streams ^sse ^subscriber$',
    errs: 'silent',
    gap: 'may end clients that hold the server open, but which it reaches cannot be seen',
  },
  /** A condition that tells idle sockets from busy ones. */
  idleTest: {
    words: 'idle busy active request requests flight inflight http-message',
    errs: 'silent',
    gap: 'is taken, by the names in its condition, to spare the connections that have a request in flight',
  },
  /** A server or route that only answers probes and scrapes. */
  probe: {
    words: 'health healthz healthcheck metric metrics probe probes liveness readiness readyz livez prometheus',
    errs: 'silent',
    gap: 'looks as if it only answers probes, but its code does not show that',
  },
  /** A timer or loop that looks after the process itself. */
  housekeeping: {
    words:
      'heartbeat heartbeats metric metrics cache caches health healthcheck ping clean cleanup cleaner stat stats refresh flush sweep sweeper prune purge monitor monitoring gauge gauges keep-alive keepalive renew renewal expire expired expiry expiration evict eviction memory reconnect',
    errs: 'silent',
    gap: 'looks like housekeeping, but its code does not show that a job which is cut off loses nothing',
  },
  /** An outside call that reports a figure, or renews a lease. */
  reportsFigure: {
    words:
      'metric metrics heartbeat heartbeats health healthz ping stats statsd gauge gauges telemetry keep-alive keepalive lease select-1',
    errs: 'loud',
  },
  /** An outside call that stores data. */
  storesData: { words: '^save ^persist ^insert ^upsert ^update ^put ^commit ^bulk-write', errs: 'loud' },
  /** An outside call that only reads. */
  readsOnly: { words: '^get ^find ^list ^read ^load ^fetch ^count ^select ^hgetall ^mget', errs: 'loud' },
  /** An event by which a client brings work. Others tell of its own state. */
  bringsWork: { words: 'message pmessage smessage notification', errs: 'loud' },
  /** A call that gives a function each message of a channel. */
  joinsChannel: { words: 'subscribe$ ^psubscribe$ ^ssubscribe$', errs: 'loud' },
} as const satisfies Record<string, Guess>;
