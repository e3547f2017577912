import { onStop, reports, silent, testRule, WATCHDOG } from './tester.js';

const CALL = `import http from 'node:http';
import { setTimeout as sleep } from 'node:timers/promises';
const call = (path, body) => fetch(process.env.UPSTREAM_URL + path, { method: 'POST', body: JSON.stringify(body) });`;

/** A server whose route runs `route`, and a timer whose tick runs `tick`. The shutdown drains both, and flushes nothing. */
const periodic = (state, route, tick, exit = 'process.exit(0);') =>
  onStop(
    `${CALL}
    ${state}
    const server = http.createServer(async (request, response) => { ${route} response.end(); }).listen(8080);
    let job;
    const timer = setInterval(() => { job = (async () => { ${tick} })(); }, 60_000);`,
    `${WATCHDOG}
    await new Promise((resolve) => server.close(resolve));
    clearInterval(timer);
    await job;
    ${exit}`,
  );

const SQLITE = `import Database from 'better-sqlite3';
const db = new Database('orders.db');
const insertAll = db.transaction((rows) => { for (const row of rows) db.prepare('insert into orders values (?)').run(row); });
const rows = [];`;

const REDIS = "import Redis from 'ioredis'; const client = new Redis(); let prices;";

/** A loop whose turn runs `turn`, and a shutdown that waits for the loop and then for `last`. */
const polling = (turn, exit = 'process.exit(0);') =>
  onStop(
    `${CALL}
    let isOn = true;
    let last;
    const loop = (async () => { while (isOn) { const job = await call('/jobs/next'); ${turn} await sleep(200); } })();`,
    `${WATCHDOG} isOn = false; await loop; await last; ${exit}`,
  );

const EXIT = '▸process.exit(0);';

testRule('await-background-work', [
  reports(
    'a version that is saved only by a timer',
    'afterAnswer',
    periodic(
      'let version = 0; let saved = 0;',
      'version++;',
      `if (saved < version) { saved = version; await call('/state', version); }`,
      EXIT,
    ),
  ),
  reports(
    'a second queue that the shutdown fills while it flushes it',
    'afterAnswer',
    periodic(
      `const raw = []; const ready = [];
      async function enrich() { for (const item of raw.splice(0)) ready.push(await call('/enrich', item)); }
      async function store() { if (ready.length > 0) await call('/store', ready.splice(0)); }`,
      'raw.push(request.url);',
      'await enrich(); await store();',
      `await Promise.all([enrich(), store()]); ${EXIT}`,
    ),
  ),
  silent(
    'a flag that only wakes a job, once the work is stored',
    periodic(
      'let isDue = false;',
      `await call('/outbox', request.url); isDue = true;`,
      `if (isDue) { isDue = false; await call('/outbox/publish'); }`,
    ),
  ),
  silent(
    'a list that each tick goes over again',
    periodic(
      'const devices = new Set();',
      'devices.add(request.url);',
      `for (const device of devices) await call('/devices/poke', device);`,
    ),
  ),
  silent(
    'a count that is only reported as a figure',
    periodic('let hits = 0;', 'hits++;', `const count = hits; hits = 0; if (count) await call('/metrics', count);`),
  ),
  silent(
    'chains that a request picks by an unknown index',
    periodic(
      'const lanes = [Promise.resolve(), Promise.resolve()];',
      `const lane = request.url.length % 2; lanes[lane] = lanes[lane].then(() => call('/orders'));`,
      '',
      'await Promise.all(lanes); process.exit(0);',
    ),
  ),
  reports(
    'rows that only a timer writes to SQLite',
    'afterAnswer',
    periodic(SQLITE, 'rows.push(request.url);', 'insertAll(rows.splice(0));', EXIT),
  ),
  silent(
    'rows that the shutdown writes to SQLite too',
    periodic(
      SQLITE,
      'rows.push(request.url);',
      'insertAll(rows.splice(0));',
      'insertAll.immediate(rows); process.exit(0);',
    ),
  ),
  reports(
    'the work of a subscription',
    'job',
    periodic(`${REDIS} client.on('message', (channel, order) => call('/orders', order));`, '', '', EXIT),
  ),
  reports(
    'the work of a change stream',
    'job',
    periodic(
      `import { MongoClient } from 'mongodb';
      new MongoClient(process.env.URL).db().collection('orders').watch().on('change', (order) => call('/orders', order));`,
      '',
      '',
      EXIT,
    ),
  ),
  silent(
    'a subscription that only reads into memory',
    periodic(`${REDIS} client.on('message', async () => { prices = await (await fetch('/prices')).json(); });`, '', ''),
  ),
  silent(
    "a listener for a client's own state",
    periodic(`${REDIS} client.on('reconnecting', () => call('/alerts'));`, '', ''),
  ),
  reports('a loop that keeps only its last job', 'job', polling(`last = call('/jobs/run', job);`, EXIT)),
  silent('a loop that waits for one job before the next', polling(`await last; last = call('/jobs/run', job);`)),
]);
