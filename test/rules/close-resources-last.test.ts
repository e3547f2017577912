import { onStop, reports, SERVER, silent, testRule } from './tester.js';

const POOL = `import pg from 'pg';
const pool = new pg.Pool();`;
const USER = `${POOL}
import { Worker } from 'bullmq';
const worker = new Worker('mail', (job) => pool.query('select $1', [job.id]));`;

testRule('close-resources-last', [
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
