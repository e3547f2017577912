import { onStop, reports, silent, testRule, WATCHDOG, WORKER } from './tester.js';

const DRAINING = `${WORKER}
let drained;
process.on('SIGTERM', async () => {
  drained = worker.close();
  await drained;
  process.exit(0);
});`;

const saving = (write) => `import fs from 'node:fs';
import { writeFile } from 'node:fs/promises';
import { store } from 'some-store';
let saved;
process.on('SIGTERM', async () => { ${write}; });`;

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
  reports(
    'an exit under a write to a file',
    /finished `writeFile/,
    onStop(saving(`await writeFile('a', '')`), '▸process.exit(0);'),
  ),
  reports(
    'an exit before a write that follows a pause',
    'cutsWrite',
    onStop(saving(`await null; fs.writeFileSync('a', '')`), '▸process.exit(0);'),
  ),
  reports(
    'an exit under a write to a store',
    'cutsWrite',
    onStop(saving('await store.saveAll()'), '▸process.exit(0);'),
  ),
  silent('an exit after a synchronous write', onStop(saving(`fs.writeFileSync('a', '')`), 'process.exit(0);')),
  silent(
    'an exit that waits for the write',
    onStop(saving(`await (saved = writeFile('a', ''))`), 'await saved; process.exit(0);'),
  ),
  silent('an exit under a telemetry flush', onStop(saving('await store.flush()'), 'process.exit(0);')),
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
