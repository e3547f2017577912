import { reports, SERVER, silent, testRule, WATCHDOG } from './tester.js';

function leaving(startup, steps = '', mark = '') {
  return `${SERVER}\n${startup}\n${mark}process.on('SIGTERM', async () => {\nawait closeServer();\n${steps}\n});`;
}
const lingers = (name, expected, startup, steps?) => reports(name, expected, leaving(startup, steps, '▸'));
const ends = (name, startup, steps?) => silent(name, leaving(startup, steps));

const INTERVAL = `const timer = setInterval(() => console.log('alive'), 1000);`;
const REDIS = `import Redis from 'ioredis';\nconst redis = new Redis();`;
const CHILD = `import { fork } from 'node:child_process';\nconst child = fork('./helper.js');`;
const METRICS = `const metrics = http.createServer((request, response) => response.end('up 1')).listen(9090);`;

testRule('no-lingering-handle', [
  lingers('an interval', /leaves `setInterval.*until the platform kills it/, INTERVAL),
  lingers('an interval and a watchdog', /waits 5 s for the watchdog/, INTERVAL, WATCHDOG),
  lingers('a timer that sets itself again', 'untilKill', `(function beat() { setTimeout(beat, 1000); })();`),
  lingers('a loop that only sleeps', 'untilKill', `(async () => { for (;;) await sleep(1000); })();`),
  lingers("the shutdown's own interval", 'untilKill', '', `setInterval(() => console.log('draining'), 1000);`),
  lingers('a second server', /leaves `http.createServer/, METRICS),
  lingers('a connected client', /leaves `new Redis/, REDIS),
  lingers('a forked child', /leaves `fork/, CHILD),
  lingers('all of them, once', /and 1 more open.*unref them/, [INTERVAL, REDIS, CHILD, METRICS].join('\n')),
  ends('an exit', INTERVAL, 'process.exit(0);'),
  ends('an exit after a pause for the logs', INTERVAL, 'setTimeout(() => process.exit(0), 100).unref();'),
  ends('an interval that is cleared', INTERVAL, 'clearInterval(timer);'),
  ends("an interval that is unref'd", `${INTERVAL} timer.unref();`),
  ends(
    'an interval that sees the flag',
    `let isOver = false;
    const end = () => clearInterval(timer);
    const timer = setInterval(() => isOver && end(), 1000);`,
    'isOver = true;',
  ),
  ends(
    'an interval that counts down',
    `let left = 9; const timer = setInterval(() => --left || clearInterval(timer), 9);`,
  ),
  ends('a timer that retries a few times', `(function retry(left) { if (left) setTimeout(retry, 9, left - 1); })(50);`),
  ends(
    'a call that sleeps and tries again',
    `import { api } from 'some-api';
    const pause = () => new Promise((resolve) => setTimeout(resolve, 500));
    async function load() { if (await api.get()) { await pause(); return load(); } }
    load();`,
  ),
  silent(
    'a client that a framework may close',
    `${SERVER}\n${REDIS}\nimport gracefulShutdown from 'http-graceful-shutdown';\ngracefulShutdown(server, { forceExit: false });`,
  ),
  ends("a server that is unref'd", `${METRICS} metrics.unref();`),
  ends('a client that is closed', REDIS, 'await redis.quit();'),
  ends('a client that has not connected', REDIS.replace('()', '({ lazyConnect: true })')),
  ends('a client that start-up has closed', `${REDIS} await redis.quit();`),
  ends('a client that a package may close', `${REDIS}\nimport { store } from 'some-store';`, 'await store.close();'),
  ends('a pool, whose idle clients time out', `import pg from 'pg';\nconst pool = new pg.Pool();`),
  ends('a child that is told to end', CHILD, `child.send('stop');`),
  silent('a swallowed signal', `${SERVER}\n${INTERVAL}\nprocess.on('SIGTERM', () => console.log('bye'));`),
]);
