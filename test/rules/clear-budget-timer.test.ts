import { onStop, reports, SERVER, silent, SLEEP, testRule, WATCHDOG } from './tester.js';

testRule('clear-budget-timer', [
  reports(
    "a race's losing timer",
    'holdsProcess',
    onStop(SERVER, `await Promise.race([closeServer(), ▸sleep(5000)]);`),
  ),
  reports(
    'a watchdog that is left armed',
    'holdsProcess',
    onStop(
      SERVER,
      `▸setTimeout(() => process.exit(1), 5000);
      await closeServer();`,
    ),
  ),
  reports(
    'a path that reads a count of jobs, and exits only at the deadline',
    'holdsProcess',
    onStop(
      `${SLEEP}
      import { EventEmitter, once } from 'node:events';
      const bus = new EventEmitter();
      let active = 0;
      const poller = setInterval(async () => {
        active++;
        await fetch(process.env.QUEUE_URL);
        if (--active === 0) bus.emit('idle');
      }, 40);`,
      `clearInterval(poller);
      const idle = active > 0 ? once(bus, 'idle') : Promise.resolve();
      if ((await Promise.race([idle, ▸sleep(5000, 'late')])) === 'late') process.exit(1);`,
    ),
  ),
  silent(
    'a clean path that exits',
    onStop(
      SERVER,
      `await Promise.race([closeServer(), sleep(5000)]);
      process.exit(0);`,
    ),
  ),
  silent(
    "a clean path that exits through a package's helper",
    onStop(
      `import { flushAndExit } from '@acme/runtime';
      ${SERVER}`,
      `await Promise.race([closeServer(), sleep(5000)]);
      flushAndExit(0);`,
    ),
  ),
  silent(
    'a cleared timer',
    onStop(
      SERVER,
      `const timer = setTimeout(() => process.exit(1), 5000);
      await closeServer();
      clearTimeout(timer);`,
    ),
  ),
  silent(
    "an unref'd timer",
    onStop(
      SERVER,
      `${WATCHDOG}
      await closeServer();`,
    ),
  ),
  silent(
    'a sleep with ref: false',
    onStop(SERVER, `await Promise.race([closeServer(), sleep(5000, null, { ref: false })]);`),
  ),
]);
