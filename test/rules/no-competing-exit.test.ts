import { onStop, reports, silent, testRule, WATCHDOG, WORKER } from './tester.js';

const DRAINING = `${WORKER}
let drained;
process.on('SIGTERM', async () => {
  drained = worker.close();
  await drained;
  process.exit(0);
});`;

testRule('no-competing-exit', [
  reports('an exit in a later listener', 'competes', onStop(DRAINING, `▸process.exit(0);`)),
  reports(
    'an exit after a quick flush',
    'competes',
    onStop(
      `${DRAINING}
      import { db } from 'some-driver';`,
      `await db.flush();
      ▸process.exit(0);`,
    ),
  ),
  silent("a watchdog's exit", onStop(DRAINING, `${WATCHDOG}`)),
  silent(
    'an exit that follows the drain',
    onStop(
      DRAINING,
      `await drained;
      process.exit(0);`,
    ),
  ),
  silent(
    'an exit on another signal',
    `${DRAINING}
      process.on('SIGINT', () => process.exit(130));`,
  ),
]);
