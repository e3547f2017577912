import { onStop, reports, SERVER, silent, testRule, WATCHDOG, WORKER } from './tester.js';

const RACE = `Promise.race([worker.close(), sleep(5000, 'late')])`;

testRule('distinct-exit-code', [
  reports(
    'one exit for both outcomes',
    'sameStatus',
    onStop(
      WORKER,
      `await ${RACE};
      ▸process.exit(0);`,
    ),
  ),
  reports(
    'a watchdog that exits 0',
    'sameStatus',
    onStop(
      WORKER,
      `setTimeout(() => ▸process.exit(0), 5000);
      await worker.close();
      process.exit(0);`,
    ),
  ),
  reports(
    'a loop that empties either way',
    'sameStatus',
    onStop(
      SERVER,
      `▸setTimeout(() => server.closeAllConnections(), 5000).unref();
      server.close();`,
    ),
  ),
  silent(
    'different statuses',
    onStop(
      WORKER,
      `${WATCHDOG}
      await worker.close();
      process.exit(0);`,
    ),
  ),
  silent('a status computed from the outcome', onStop(WORKER, `process.exit((await ${RACE}) === 'late' ? 1 : 0);`)),
  silent(
    'an exit code set at the deadline',
    onStop(
      WORKER,
      `if ((await ${RACE}) === 'late') process.exitCode = 1;
      process.exit();`,
    ),
  ),
  silent(
    'a library that owns the exit',
    `${WORKER}
      import closeWithGrace from 'close-with-grace';
      closeWithGrace({ delay: 8000 }, async () => { await ${RACE}; });`,
  ),
]);
