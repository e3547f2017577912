import { onStop, reports, silent, SLEEP, testRule, WORKER } from './tester.js';

const ROOT = `${WORKER}
import { once } from 'node:events';
const root = new AbortController();`;

testRule('no-aborted-budget', [
  reports(
    'a sleep given the aborted signal',
    'endsAtOnce',
    onStop(
      ROOT,
      `root.abort();
      await Promise.race([worker.close(), ▸sleep(5000, null, { signal: root.signal }).catch(() => {})]);
      process.exit(0);`,
    ),
  ),
  reports(
    'a wait for an abort that has happened',
    'neverFires',
    onStop(
      ROOT,
      `root.abort();
      await Promise.race([worker.close(), ▸once(root.signal, 'abort')]);
      process.exit(0);`,
    ),
  ),
  reports(
    'a budget joined to the aborted signal',
    'neverFires',
    onStop(
      ROOT,
      `root.abort();
      const budget = AbortSignal.any([root.signal, AbortSignal.timeout(5000)]);
      await Promise.race([worker.close(), ▸once(budget, 'abort')]);
      process.exit(0);`,
    ),
  ),
  reports(
    'a clock that started at start-up',
    'startedEarly',
    onStop(
      `${ROOT}
      const budget = sleep(5000);`,
      `await ▸Promise.race([worker.close(), budget]);
      process.exit(0);`,
    ),
  ),
  silent(
    'an aborted signal that cancels the work',
    onStop(
      `${SLEEP}
      const root = new AbortController();
      const work = fetch('https://feed.example', { signal: root.signal }).catch(() => {});`,
      `root.abort();
      await Promise.race([work, sleep(5000)]);
      process.exit(0);`,
    ),
  ),
  silent(
    'a signal aborted at the deadline',
    onStop(
      ROOT,
      `setTimeout(() => root.abort(), 5000);
      await Promise.race([worker.close(), once(root.signal, 'abort')]);
      process.exit(0);`,
    ),
  ),
  silent(
    'a signal aborted by a second signal',
    onStop(
      ROOT,
      `process.once('SIGINT', () => root.abort());
      await Promise.race([worker.close(), sleep(5000, null, { signal: root.signal })]);
      process.exit(0);`,
    ),
  ),
  silent(
    'one deadline shared by several stages',
    onStop(
      `${ROOT}
      import { db } from 'some-driver';`,
      `const late = once(AbortSignal.timeout(5000), 'abort');
      await Promise.race([worker.close(), late]);
      await Promise.race([db.close(), late]);
      process.exit(0);`,
    ),
  ),
]);
