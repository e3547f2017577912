import { onStop, reports, SERVER, silent, SLEEP, testRule, WATCHDOG, WORKER } from './tester.js';

testRule('require-drain-timeout', [
  reports(
    'an awaited drain',
    'drain',
    onStop(
      WORKER,
      `await ▸worker.close();
      process.exit(0);`,
    ),
  ),
  reports('a completion callback', 'drain', onStop(SERVER, `▸server.close(() => process.exit(0));`)),
  reports('a then chain', 'drain', onStop(WORKER, `▸worker.close().then(() => process.exit(0));`)),
  reports('leaving the event loop to empty', 'drain', onStop(SERVER, `▸server.close();`)),
  reports(
    'an unknown promise',
    'close',
    onStop(
      `import { db } from 'some-driver';`,
      `await ▸db.close();
      process.exit(0);`,
    ),
  ),
  reports(
    'a wait before the watchdog is armed',
    'drain',
    onStop(
      WORKER,
      `await ▸worker.close();
      ${WATCHDOG}
      process.exit(0);`,
    ),
  ),
  reports(
    'a wait after the watchdog is cleared',
    'close',
    onStop(
      `${WORKER}
      import { db } from 'some-driver';`,
      `const timer = setTimeout(() => process.exit(1), 5000);
      await worker.close();
      clearTimeout(timer);
      await ▸db.close();
      process.exit(0);`,
    ),
  ),
  reports(
    'a race whose timer never settles it',
    'drain',
    onStop(
      WORKER,
      `await Promise.race([▸worker.close(), new Promise(() => setTimeout(() => console.warn('Slow'), 5000))]);
      process.exit(0);`,
    ),
  ),
  reports(
    'the first drain, naming the other waits',
    /Also unbounded: `db\.flush\(\)`, `db\.close\(\)`/,
    onStop(
      `${WORKER}
      import { db } from 'some-driver';`,
      `await db.flush();
      await ▸worker.close();
      await db.close();
      process.exit(0);`,
    ),
  ),
  reports(
    'a wait that only a second signal ends',
    'drain',
    onStop(
      `${WORKER}
      let stopping = false;`,
      `if (stopping) process.exit(1);
      stopping = true;
      await ▸worker.close();
      process.exit(0);`,
    ),
  ),
  reports(
    'a close that follows a timer that cuts connections',
    'close',
    onStop(
      `${SERVER}
      import { db } from 'some-driver';`,
      `setTimeout(() => server.closeAllConnections(), 5000);
      await closeServer();
      await ▸db.close();
      process.exit(0);`,
    ),
  ),
  reports(
    'a drain, with drainsOnly',
    'drain',
    onStop(
      WORKER,
      `await ▸worker.close();
      process.exit(0);`,
    ),
    { options: [{ drainsOnly: true }] },
  ),
  silent(
    'a close, with drainsOnly',
    onStop(
      `import { db } from 'some-driver';`,
      `await db.close();
      process.exit(0);`,
    ),
    { options: [{ drainsOnly: true }] },
  ),
  silent(
    'a race against a timer',
    onStop(
      WORKER,
      `await Promise.race([worker.close(), sleep(5000)]);
      process.exit(0);`,
    ),
  ),
  silent(
    'a watchdog armed first',
    onStop(
      WORKER,
      `${WATCHDOG}
      await worker.close();
      process.exit(0);`,
    ),
  ),
  silent(
    'a watchdog armed in the same tick',
    onStop(
      SERVER,
      `server.close(() => process.exit(0));
      ${WATCHDOG}`,
    ),
  ),
  silent(
    "another listener's watchdog",
    onStop(
      `${WORKER}
      process.on('SIGTERM', () => { ${WATCHDOG} });`,
      `await worker.close();
      process.exit(0);`,
    ),
  ),
  silent(
    'a timer that cuts connections',
    onStop(
      SERVER,
      `setTimeout(() => server.closeAllConnections(), 5000);
      await closeServer();
      process.exit(0);`,
    ),
  ),
  silent(
    'a live timeout signal that the callee honours',
    onStop(
      SERVER,
      `await fetch('https://registry.example/leave', { signal: AbortSignal.timeout(2000) });
      process.exit(0);`,
    ),
  ),
  silent('no wait', onStop(SERVER, `process.exit(0);`)),
  silent(
    'a fixed sleep',
    onStop(
      SLEEP,
      `await sleep(1000);
      process.exit(0);`,
    ),
  ),
  silent(
    'a local file call',
    onStop(
      `import { unlink } from 'node:fs/promises';`,
      `await unlink('app.pid');
      process.exit(0);`,
    ),
  ),
  silent(
    'an unknown library that is given a time limit',
    onStop(
      `import { db } from 'some-driver';`,
      `await db.close({ timeout: 5000 });
      process.exit(0);`,
    ),
  ),
  silent(
    'SIGHUP alone, which means reload',
    `import { db } from 'some-driver';
      process.on('SIGHUP', async () => { await db.reconnect(); });`,
  ),
  silent(
    'an aborted budget, which has its own rule',
    onStop(
      `${WORKER}
      import { once } from 'node:events';
      const root = new AbortController();`,
      `root.abort();
      await Promise.race([worker.close(), once(root.signal, 'abort')]);
      process.exit(0);`,
    ),
  ),
]);
