import { onStop, reports, SERVER, silent, testRule, WATCHDOG, WORKER } from './tester.js';

testRule('await-drain', [
  reports(
    'an exit straight after a close',
    'drain',
    onStop(
      SERVER,
      `▸server.close();
      process.exit(0);`,
    ),
  ),
  reports(
    'await on a close that takes a callback',
    'drain',
    onStop(
      SERVER,
      `await ▸server.close();
      process.exit(0);`,
    ),
  ),
  reports(
    'forEach with an async function',
    'drain',
    onStop(
      WORKER,
      `[worker].forEach(async (each) => { await ▸each.close(); });
      process.exit(0);`,
    ),
  ),
  reports(
    'a close that is not awaited',
    'close',
    onStop(
      `import pg from 'pg';
      const pool = new pg.Pool();`,
      `▸pool.end();
      process.exit(0);`,
    ),
  ),
  reports(
    'asynchronous work in an exit listener',
    'atExit',
    onStop(
      `import pg from 'pg';
      const pool = new pg.Pool();
      process.on('exit', async () => { await ▸pool.end(); });`,
      `process.exit(0);`,
    ),
  ),
  silent(
    'an awaited drain',
    onStop(
      SERVER,
      `await closeServer();
      process.exit(0);`,
    ),
  ),
  silent(
    'a synchronous close',
    onStop(
      `import Database from 'better-sqlite3';
      const db = new Database('app.db');`,
      `db.close();
      process.exit(0);`,
    ),
  ),
  silent(
    'a close of unknown nature',
    onStop(
      `import { db } from 'some-driver';`,
      `db.close();
      process.exit(0);`,
    ),
  ),
  silent(
    'an exit on the deadline branch',
    onStop(
      SERVER,
      `server.close();
      ${WATCHDOG}`,
    ),
  ),
  silent(
    'another wait that covers the same work',
    onStop(
      `${SERVER}
      import { once } from 'node:events';`,
      `server.close();
      await once(server, 'close');
      process.exit(0);`,
    ),
  ),
]);
