import { expect, it } from 'vitest';
import { manifest, project } from '../audit/project.js';

const STARTUP = `import { Worker } from 'bullmq';
import { setTimeout as sleep } from 'node:timers/promises';
import { kit } from '@company/kit';
const worker = new Worker('mail', (job) => fetch(job.data.url));`;

const RACE = "const late = await Promise.race([worker.close(), sleep(5000, 'late')]);";
const WARN = "if (late) console.error('Timed out');";
const onStop = (body) => `process.once('SIGTERM', async () => { ${body} });`;

async function rulesBroken(code, settings) {
  const { findings } = await project({ 'package.json': manifest(settings), 'main.js': `${STARTUP}\n${code}` }).json();
  return findings.map(({ rule }) => rule).sort();
}

it.each([
  {
    settings: { registrars: ['kit.onStop'] },
    code: 'kit.onStop(async () => { await worker.close(); });',
    without: [],
    with: ['require-drain-timeout'],
  },
  {
    settings: { boundingWrappers: [{ name: 'limit' }], grace: '10s' },
    code: onStop('await kit.limit(worker.close(), 20000); process.exit(0);'),
    without: [],
    with: ['budget-within-grace'],
  },
  {
    settings: { boundingWrappers: [{ name: 'limit', work: 1, timeout: 0, onTimeout: 'resolve' }] },
    code: onStop("await kit.limit(5000, () => worker.close()); console.log('Shutdown complete'); process.exit(0);"),
    without: [],
    with: expect.arrayContaining(['no-false-success']),
  },
  {
    settings: { intakeStops: ['kit.fence'] },
    code: `import http from 'node:http';
      const server = http.createServer((request, response) => response.end()).listen(8080);
      ${onStop('kit.fence(); server.close(() => process.exit(0));')}`,
    without: ['require-drain-timeout', 'stop-intake-first'],
    with: ['require-drain', 'require-drain-timeout'],
  },
  {
    settings: { loggers: ['say'] },
    code: onStop(`${RACE} ${WARN} kit.say('Shutdown complete'); process.exit(0);`),
    without: [],
    with: ['no-false-success'],
  },
  {
    settings: { exitFunctions: ['kit.die'] },
    code: onStop('worker.close(); kit.die(0);'),
    without: expect.not.arrayContaining(['await-drain']),
    with: ['await-drain'],
  },
  {
    settings: { successWords: ['abgeschlossen'] },
    code: onStop(`${RACE} ${WARN} console.log('Herunterfahren abgeschlossen'); process.exit(0);`),
    without: [],
    with: ['no-false-success'],
  },
  {
    settings: { signals: ['SIGUSR2'] },
    code: "process.once('SIGUSR2', async () => { await worker.close(); });",
    without: [],
    with: ['require-drain-timeout'],
  },
])('$settings changes what is reported', async (sample) => {
  expect(await rulesBroken(sample.code, {})).toEqual(sample.without);
  expect(await rulesBroken(sample.code, sample.settings)).toEqual(sample.with);
});
