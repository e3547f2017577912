import { onStop, reports, SERVER, silent, testRule, WATCHDOG } from './tester.js';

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
  silent(
    'a clean path that exits',
    onStop(
      SERVER,
      `await Promise.race([closeServer(), sleep(5000)]);
      process.exit(0);`,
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
