import { onStop, reports, silent, testRule, WORKER } from './tester.js';

const STOP = `${WORKER}
let running = true;
async function stop() {
  if (!running) throw new Error('Not running');
  running = false;
  await worker.close();
  process.exit(0);
}`;

testRule('no-reentrant-shutdown', [
  reports(
    'a second run that rejects',
    'runsAgain',
    `${STOP}
      ▸process.on('SIGTERM', stop);`,
  ),
  reports(
    'a second run that exits',
    /that run exits/,
    `${WORKER}
      const open = [worker];
      async function stop() {
        console.log('Stopping');
        await Promise.all(open.splice(0).map((each) => each.close()));
        process.exit(0);
      }
      ▸process.on('SIGTERM', stop);`,
  ),
  silent(
    'a harmless repeat',
    onStop(
      WORKER,
      `await worker.close();
      process.exit(0);`,
    ),
  ),
  silent(
    'a flag',
    onStop(
      `${STOP}
      let stopping = false;`,
      `if (stopping) return;
      stopping = true;
      await stop();`,
    ),
  ),
  silent(
    'a shared promise',
    onStop(
      `${STOP}
      let stopped;`,
      `await (stopped ??= stop());`,
    ),
  ),
  silent(
    'once',
    `${STOP}
      process.once('SIGTERM', stop);`,
  ),
  silent(
    'a library',
    `${STOP}
      import closeWithGrace from 'close-with-grace';
      closeWithGrace(stop);`,
  ),
  silent(
    'a second signal that deliberately forces the exit',
    onStop(
      `${STOP}
      let stopping = false;`,
      `if (stopping) process.exit(1);
      stopping = true;
      await stop();`,
    ),
  ),
]);
