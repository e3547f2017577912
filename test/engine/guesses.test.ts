import { expect, it } from 'vitest';
import { suggests } from '../../src/guesses/suggests.js';
import { GUESSES } from '../../src/guesses/table.js';

/** For each row of the table: names that must match, and names that must not. */
const EXAMPLES = {
  storesData: [
    ['saveAll', 'insertMany'],
    ['saved', 'flush'],
  ],
  bringsWork: [
    ['message', 'messageCreate', 'notification'],
    ['messageerror', 'reconnecting'],
  ],
  joinsChannel: [
    ['subscribe', 'pSubscribe'],
    ['unsubscribe', 'subscriber'],
  ],
  startsIntake: [
    ['run', 'consumeMessages'],
    ['runner', 'startSpan'],
  ],
  request: [
    ['c.req.raw.signal', 'request.signal'],
    ['required.signal', 'stopping.signal'],
  ],
  endsClient: [['close'], ['endpoint']],
  sleepHelper: [['sleepMs'], ['waitForJobs']],
  backlog: [['queue.length'], ['dequeued']],
  saysClosed: [['pool closed'], ['suspended']],
  logger: [
    ['this.logger', 'appLog'],
    ['catalog', 'login'],
  ],
  logFunction: [
    ['log', 'logError'],
    ['login', 'printer'],
  ],
  measures: [
    ['captureException', 'inc'],
    ['countRows', 'recorder'],
  ],
  counter: [['jobCounter'], ['accounts']],
  synchronous: [
    ['closeSync', 'flushLogs'],
    ['async', 'flush'],
  ],
  closes: [
    ['$disconnect', 'closeAll'],
    ['endpoint', 'closest'],
  ],
  stops: [['stop', 'gracefulStop'], ['stopwatch']],
  endsSomething: [['client.close'], ['send', 'append']],
  settlesSomething: [['job.reject'], ['resolver']],
  takesPart: [
    ['stopAll', 'waitForJobs'],
    ['stopwatch', 'runner'],
  ],
  onlyReads: [['getStatus'], ['issue', 'total']],
  exits: [
    ['flushAndExit', 'die'],
    ['client.quit', 'exists'],
  ],
  callsBackWhenReady: [
    ['initDb', 'connect'],
    ['initiator', 'loader'],
  ],
  wrapsFunction: [['memoize'], ['onceReady']],
  startsShutdown: [['gracefulShutdown'], ['isShutdown', 'terminated']],
  stopsPart: [['stopWorker'], ['stopped']],
  collectsHooks: [['onShutdown'], ['address']],
  shutdownHook: [['addCleanupHook'], ['addItem']],
  subscribes: [
    ['addClient', 'subscribe'],
    ['address', 'unsubscribe'],
  ],
  entryFile: [
    ['server.prod', 'main'],
    ['maintenance', 'apple'],
  ],
  timeLimit: [
    ['drainTimeout', 'graceMs'],
    ['items', 'params'],
  ],
  duration: [['graceMs'], ['GOING_AWAY']],
  saysTimedOut: [['Drain timed out'], ['timed output']],
  namesServer: [['HTTP server closed'], ['observer closed']],
  setting: [['config.isWorker'], ['job.name', 'envelope']],
  sendsMessage: [['sendMessage'], ['address']],
  timeLimitDecorator: [['@Timeout()'], ['@Runtime()']],
  aboutTime: [['Date.now() < end'], ['entries.length', 'known']],
  sleeps: [['await sleep(5)'], ['asleepCount']],
  error: [['_err'], ['event']],
  plainDetail: [
    ['timeoutMs', 'err'],
    ['items', 'jobs'],
  ],
  resolver: [['resolve'], ['reject']],
  signalName: [['signalName'], ['design', 'assignment']],
  address: [['DATABASE_URL'], ['USE_CURL']],
  port: [['config.httpPort'], ['report', 'transport']],
  application: [['expressApp'], ['whatsapp']],
  server: [['httpServer', '_server'], ['observer']],
  started: [['isRunning'], ['disconnected', 'cleanupRunning']],
  ready: [['!db.isReady()'], ['!already']],
  store: [['redisClient', 'this.db'], ['spool']],
  subscriber: [['redisSub'], ['submissions']],
  resource: [['pgPool'], ['restore', 'spool']],
  pluginOfShutdown: [['app.addHook()'], ['app.get()']],
  intake: [['this.httpServer'], ['observer', 'robot']],
  client: [
    ['clientSocket', 'ws'],
    ['news', 'radio'],
  ],
  idleTest: [['!socket.isBusy'], ['interactive']],
  probe: [
    ['healthServer', '/metrics'],
    ['healthcareApi', 'biometrics'],
  ],
  housekeeping: [['sendHeartbeat()'], ['while (!stopping)', 'shipping']],
  reportsFigure: [['POST /metrics/push'], ['POST /biometrics']],
  readsOnly: [
    ['GET', 'findMany'],
    ['POST', 'listen'],
  ],
};

it.each(Object.keys(GUESSES))('%s matches whole words', (meaning) => {
  const [matching, others] = EXAMPLES[meaning];
  expect([...matching, ...others].filter((name) => suggests(meaning, name))).toEqual(matching);
});
