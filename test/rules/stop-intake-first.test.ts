import { onStop, reports, SERVER, silent, testRule, WORKER } from './tester.js';

const QUEUE = `import PQueue from 'p-queue';
const queue = new PQueue();
const runJob = () => fetch('https://jobs.example/next');`;
const FED = `${QUEUE}
const poller = setInterval(() => queue.add(runJob), 100);`;
const BOTH = `${SERVER}
import { Worker } from 'bullmq';
const worker = new Worker('mail', (job) => fetch(job.data.url));`;

testRule('stop-intake-first', [
  reports(
    'a timer that still feeds the drained queue',
    'stillFed',
    onStop(
      FED,
      `await ▸queue.onIdle();
      clearInterval(poller);
      process.exit(0);`,
    ),
  ),
  reports('a puller that is never stopped', 'neverStopped', onStop(BOTH, `▸server.close(() => process.exit(0));`)),
  reports(
    'a listener that swallows the signal',
    'swallowed',
    `${SERVER}
      ▸process.on('SIGTERM', () => console.log('Stopping'));`,
  ),
  reports(
    'a puller stopped after a drain, with allPullersFirst',
    'stoppedLate',
    onStop(
      BOTH,
      `await new Promise((resolve) => ▸server.close(resolve));
      await worker.close();
      process.exit(0);`,
    ),
    { options: [{ allPullersFirst: true }] },
  ),
  silent(
    'pullers stopped first, with allPullersFirst',
    onStop(
      BOTH,
      `await worker.close();
      await closeServer();
      process.exit(0);`,
    ),
    { options: [{ allPullersFirst: true }] },
  ),
  silent(
    'a timer cleared before the drain',
    onStop(
      FED,
      `clearInterval(poller);
      await queue.onIdle();
      process.exit(0);`,
    ),
  ),
  silent('a server close, which stops and drains', onStop(SERVER, `server.close(() => process.exit(0));`)),
  silent(
    'a worker close, which stops and drains',
    onStop(
      WORKER,
      `await worker.close();
      process.exit(0);`,
    ),
  ),
  silent(
    'a flag that the intake checks',
    onStop(
      `${QUEUE}
      let stopping = false;
      setInterval(() => { if (!stopping) queue.add(runJob); }, 100);`,
      `stopping = true;
      await queue.onIdle();
      process.exit(0);`,
    ),
  ),
  silent(
    'a signal that the intake checks',
    onStop(
      `${QUEUE}
      const stop = new AbortController();
      setInterval(() => { if (!stop.signal.aborted) queue.add(runJob); }, 100);`,
      `stop.abort();
      await queue.onIdle();
      process.exit(0);`,
    ),
  ),
  silent(
    'unrelated intakes closed in turn',
    onStop(
      BOTH,
      `await closeServer();
      await worker.close();
      process.exit(0);`,
    ),
  ),
  silent(
    'a delay for the load balancer',
    onStop(
      SERVER,
      `await sleep(5000);
      await closeServer();
      process.exit(0);`,
    ),
  ),
  silent('an exit at once', onStop(BOTH, `process.exit(0);`)),
  silent(
    'a heartbeat timer',
    onStop(
      `${SERVER}
      const heartbeat = setInterval(() => fetch('https://status.example'), 1000);`,
      `await closeServer();
      process.exit(0);`,
    ),
  ),
]);
