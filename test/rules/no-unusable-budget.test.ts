import { onStop, reports, SERVER, silent, SLEEP, testRule, WATCHDOG, WORKER } from './tester.js';

const watchdog = (delay, mark = '') =>
  onStop(
    SERVER,
    `${mark}setTimeout(() => { console.error('Timed out'); process.exit(1); }, ${delay}).unref();
    server.close();`,
  );

function polling(turn, stop = '', mark = '') {
  return onStop(
    `${SLEEP}
    const stopping = new AbortController();
    let wake;
    const done = (async () => {
      while (!stopping.signal.aborted) {
        const { ok } = await (await fetch('https://example.com/next', { method: 'POST' })).json();
        ${turn}
      }
    })();`,
    `${mark}${WATCHDOG}
    stopping.abort();
    ${stop}
    await done;
    process.exit(0);`,
  );
}

/** A server that calls `onIdle` when its last job ends, and a shutdown that waits with `wait`. */
const toldWhenIdle = (wait, timer = '') =>
  onStop(
    `import http from 'node:http';
    let active = 0;
    let onIdle;
    const server = http.createServer(async (request, response) => {
      active++;
      response.end();
      await fetch(process.env.MAIL_URL, { method: 'POST' });
      if (--active === 0) onIdle?.();
    }).listen(8080);`,
    `setTimeout(() => process.exit(1), 5000)${timer};
    await new Promise((resolve) => server.close(resolve));
    ${wait}
    process.exit(0);`,
  );
const UNTIL_IDLE = 'await new Promise((resolve) => (onIdle = resolve));';

testRule('no-unusable-budget', [
  reports(
    'a wait for the last job that is begun with none running',
    'neverWoken',
    toldWhenIdle(UNTIL_IDLE.replace('new', '▸new')),
  ),
  silent('the same wait, only if a job is running', toldWhenIdle(`if (active > 0) ${UNTIL_IDLE}`)),
  silent('the same wait, where Node is free to end', toldWhenIdle(UNTIL_IDLE, '.unref()')),
  reports('seconds as milliseconds', /only 25 ms/, watchdog('25', '▸')),
  reports('a default in seconds', 'tooShort', watchdog('Number(process.env.LIMIT ?? 25)', '▸')),
  reports('a text that is no number', /is given NaN/, watchdog(`Number('25s')`, '▸')),
  reports('no limit, written as Infinity', /is given Infinity/, watchdog('Infinity', '▸')),
  reports('a race', 'tooShort', onStop(WORKER, `await Promise.race([worker.close(), ▸sleep(30)]); process.exit(0);`)),
  reports(
    "a library's option",
    'tooShort',
    `${SERVER}
    import closeWithGrace from 'close-with-grace';
    ▸closeWithGrace({ delay: 10 }, closeServer);`,
  ),
  silent(
    'what an earlier wait has left of a deadline',
    onStop(
      `${WORKER} const other = new Worker('other', (job) => fetch(job.data.url));`,
      `const deadline = Date.now() + 9000;
      for (const one of [worker, other]) await Promise.race([one.close(), sleep(Math.max(1, deadline - Date.now()))]);
      process.exit(0);`,
    ),
  ),
  silent('milliseconds', watchdog('25_000')),
  silent('a value that is unknown', watchdog('Number(process.env.LIMIT)')),
  silent(
    'zero for no limit',
    onStop(`${SERVER} const limit = 0;`, `if (limit) setTimeout(() => process.exit(1), limit); await closeServer();`),
  ),
  silent('a pause before the exit', onStop(SERVER, `server.close(); setTimeout(() => process.exit(0), 50);`)),
  silent(
    'a short limit on a flush',
    onStop(`${SERVER} import { log } from 'some-sink';`, `await Promise.race([log.send(), sleep(50)]);`),
  ),

  reports('a longer sleep', /allows 5 s.*takes 60 s/, polling('await sleep(60_000);', '', '▸')),
  reports('a sleep only when idle', 'outlasted', polling('if (!ok) await sleep(60_000);', '', '▸')),
  reports(
    'a sleep that is only skipped',
    'outlasted',
    polling('if (!stopping.signal.aborted) await new Promise((resolve) => setTimeout(resolve, 9000));', '', '▸'),
  ),
  silent('a shorter sleep', polling('await sleep(2000);')),
  silent('a sleep that is aborted', polling('await sleep(60_000, 0, { signal: stopping.signal }).catch(() => {});')),
  silent(
    'a sleep that is woken',
    polling('await new Promise((resolve) => { wake = resolve; setTimeout(resolve, 60_000); });', 'wake?.();'),
  ),
]);
