import { onStop, reports, SERVER, silent, testRule } from './tester.js';

const POOL = `import pg from 'pg';
const pool = new pg.Pool();`;
const USER = `${POOL}
import { Worker } from 'bullmq';
const worker = new Worker('mail', (job) => pool.query('select $1', [job.id]));`;

/** A server whose route calls another service, and then uses `store`. */
const serverWith = (store) => `import http from 'node:http';
${store}
const server = http.createServer(async (request, response) => {
  await fetch(process.env.PRICES_URL);
  await store.save(request.url);
  response.end();
}).listen(8080);
const closeServer = () => new Promise((resolve) => server.close(resolve));`;
const DROPPED = serverWith(`let store = { save: (body) => fetch(process.env.STORE_URL, { method: 'POST', body }) };`);
const OWN_POOL = serverWith(`const store = {
  isClosed: false,
  async save(body) {
    if (this.isClosed) throw new Error('The store is closed');
    await fetch(process.env.STORE_URL, { method: 'POST', body });
  },
  close() { this.isClosed = true; },
};`);

testRule('close-resources-last', [
  reports(
    'a client set to null before the drain',
    'tooSoon',
    onStop(DROPPED, `▸store = null; await closeServer(); process.exit(0);`),
  ),
  silent(
    'a client set to null after the drain',
    onStop(DROPPED, `await closeServer(); store = null; process.exit(0);`),
  ),
  reports(
    "the project's own pool, closed before a request's second call",
    'tooSoon',
    onStop(OWN_POOL, `▸store.close(); await closeServer(); process.exit(0);`),
  ),
  silent(
    "the project's own pool, closed after the drain",
    onStop(OWN_POOL, `await closeServer(); store.close(); process.exit(0);`),
  ),
  reports(
    'a pool closed before the drain',
    'tooSoon',
    onStop(
      USER,
      `await ▸pool.end();
      await worker.close();
      process.exit(0);`,
    ),
  ),
  reports(
    'a pool closed alongside the drain',
    'tooSoon',
    onStop(
      USER,
      `await Promise.all([worker.close(), ▸pool.end()]);
      process.exit(0);`,
    ),
  ),
  silent(
    'a pool closed after the drain',
    onStop(
      USER,
      `await worker.close();
      await pool.end();
      process.exit(0);`,
    ),
  ),
  silent(
    'a pool that the work never uses',
    onStop(
      `${POOL}
      ${SERVER}`,
      `await pool.end();
      await closeServer();
      process.exit(0);`,
    ),
  ),
  silent(
    'no drain',
    onStop(
      USER,
      `await pool.end();
      process.exit(0);`,
    ),
  ),
]);
