import { onStop, reports, silent, testRule, WORKER } from './tester.js';

const IF_LATE = `if ((await Promise.race([worker.close(), sleep(5000, 'late')])) === 'late')`;

testRule('report-abandoned-work', [
  reports(
    'a silent race',
    'silent',
    onStop(
      WORKER,
      `await Promise.race([worker.close(), ▸sleep(5000)]);
      process.exit(0);`,
    ),
  ),
  reports(
    'a silent watchdog',
    'silent',
    onStop(
      WORKER,
      `▸setTimeout(() => process.exit(1), 5000);
      await worker.close();
      process.exit(0);`,
    ),
  ),
  reports(
    'a log that a clean drain writes too',
    'silent',
    onStop(
      WORKER,
      `await Promise.race([worker.close(), ▸sleep(5000)]);
      console.log('Exiting');
      process.exit(0);`,
    ),
  ),
  reports(
    'a trace with no count, with requireDetails',
    'vague',
    onStop(
      WORKER,
      `${IF_LATE} ▸console.error('Timed out');
      process.exit(0);`,
    ),
    { options: [{ requireDetails: true }] },
  ),
  silent(
    'a trace with a count, with requireDetails',
    onStop(
      `${WORKER}
      import { jobs } from 'job-tracker';`,
      `${IF_LATE} console.error('Timed out', { abandoned: jobs.size });
      process.exit(0);`,
    ),
    { options: [{ requireDetails: true }] },
  ),
  silent(
    'a log',
    onStop(
      WORKER,
      `${IF_LATE} console.error('Timed out');
      process.exit(0);`,
    ),
  ),
  silent(
    'a metric',
    onStop(
      `${WORKER}
      import { timeouts } from 'service-metrics';`,
      `${IF_LATE} timeouts.inc();
      process.exit(0);`,
    ),
  ),
  silent(
    'an error',
    onStop(
      WORKER,
      `${IF_LATE} throw new Error('Timed out');
      process.exit(0);`,
    ),
  ),
]);
