import { onStop, reports, SERVER, silent, testRule, WATCHDOG, WORKER } from './tester.js';

const within = (grace, more = {}) => ({ settings: { drain: { grace, ...more } } });

testRule('budget-within-grace', [
  reports(
    'a budget past the grace period',
    'tooLong',
    onStop(
      WORKER,
      `await Promise.race([worker.close(), ▸sleep(15_000)]);
      process.exit(0);`,
    ),
    within('10s'),
  ),
  reports(
    'a sleep and a budget in sequence',
    /can take 11 s/,
    onStop(
      WORKER,
      `await sleep(4000);
      await Promise.race([worker.close(), ▸sleep(7000)]);
      process.exit(0);`,
    ),
    within('10s'),
  ),
  reports(
    "a library's default",
    'tooLong',
    onStop(
      `${SERVER}
      import { createHttpTerminator } from 'http-terminator';
      const terminator = createHttpTerminator({ server });`,
      `await ▸terminator.terminate();
      process.exit(0);`,
    ),
    within('1s'),
  ),
  reports(
    'a default behind an environment variable',
    'tooLong',
    onStop(
      WORKER,
      `await Promise.race([worker.close(), ▸sleep(Number(process.env.DRAIN_MS ?? 30000))]);
      process.exit(0);`,
    ),
    within('10s'),
  ),
  reports(
    'a budget that leaves less than a tenth',
    /Keep the total to 9 s/,
    onStop(
      WORKER,
      `await Promise.race([worker.close(), ▸sleep(9100)]);
      process.exit(0);`,
    ),
    within('10s'),
  ),
  reports(
    'a budget that leaves less than the set slack',
    /Keep the total to 7 s/,
    onStop(
      WORKER,
      `await Promise.race([worker.close(), ▸sleep(8000)]);
      process.exit(0);`,
    ),
    within('10s', { slack: '3s' }),
  ),
  silent(
    'a budget that leaves a tenth',
    onStop(
      WORKER,
      `await Promise.race([worker.close(), sleep(9000)]);
      process.exit(0);`,
    ),
    within('10s'),
  ),
  silent(
    'a budget that leaves 2 s of a long grace period',
    onStop(
      WORKER,
      `await Promise.race([worker.close(), sleep(58_000)]);
      process.exit(0);`,
    ),
    within('60s'),
  ),
  silent(
    'parallel budgets that each fit',
    onStop(
      `${WORKER}
      import { db } from 'some-driver';`,
      `await Promise.all([Promise.race([worker.close(), sleep(7000)]), Promise.race([db.close(), sleep(7000)])]);
      process.exit(0);`,
    ),
    within('10s'),
  ),
  silent(
    'a long budget capped by a watchdog',
    onStop(
      WORKER,
      `${WATCHDOG}
      await Promise.race([worker.close(), sleep(60_000)]);
      process.exit(0);`,
    ),
    within('10s'),
  ),
  silent(
    'an unknown grace period',
    onStop(
      WORKER,
      `await Promise.race([worker.close(), sleep(600_000)]);
      process.exit(0);`,
    ),
  ),
  silent(
    'an unknown budget',
    onStop(
      WORKER,
      `await Promise.race([worker.close(), sleep(Number(process.env.DRAIN_MS))]);
      process.exit(0);`,
    ),
    within('1s'),
  ),
]);
