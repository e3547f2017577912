import { onStop, reports, SERVER, silent, testRule, WORKER } from './tester.js';

testRule('require-drain', [
  reports('an exit with a server listening', 'exits', onStop(SERVER, `▸process.exit(0);`)),
  reports(
    'an exit that closes only a resource',
    'exits',
    onStop(
      `${WORKER}
      import pg from 'pg';
      const pool = new pg.Pool();`,
      `await pool.end();
      ▸process.exit(0);`,
    ),
  ),
  reports(
    'connections destroyed at once',
    'cuts',
    onStop(
      SERVER,
      `▸server.closeAllConnections();
      await closeServer();
      process.exit(0);`,
    ),
  ),
  silent(
    'a drain that is started, awaited or not',
    onStop(
      SERVER,
      `server.close();
      process.exit(0);`,
    ),
  ),
  silent(
    'no visible intake',
    onStop(
      `import pg from 'pg';
      const pool = new pg.Pool();`,
      `await pool.end();
      process.exit(0);`,
    ),
  ),
  silent(
    'a cut at the deadline',
    onStop(
      SERVER,
      `setTimeout(() => server.closeAllConnections(), 5000);
      await closeServer();
      process.exit(0);`,
    ),
  ),
  silent(
    'idle connections closed at once',
    onStop(
      SERVER,
      `server.closeIdleConnections();
      await closeServer();
      process.exit(0);`,
    ),
  ),
]);
