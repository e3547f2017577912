import { mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { RuleTester } from 'eslint';
import { afterAll, describe, it } from 'vitest';
import drain from '../../src/eslint/plugin.js';

RuleTester.describe = describe;
RuleTester.it = it;

export const SLEEP = `import { setTimeout as sleep } from 'node:timers/promises';`;

/** A listening `server`, and `closeServer()`, which drains it. */
export const SERVER = `${SLEEP}
import http from 'node:http';
const server = http.createServer((request, response) => response.end()).listen(8080);
const closeServer = () => new Promise((resolve) => server.close(resolve));`;

/** A running BullMQ `worker`. */
export const WORKER = `${SLEEP}
import { Worker } from 'bullmq';
const worker = new Worker('mail', (job) => fetch(job.data.url));`;

export const WATCHDOG = `setTimeout(() => { console.error('Timed out'); process.exit(1); }, 5000).unref();`;

/** A program: the start-up code, and then a listener with this body. */
export function onStop(startup, body) {
  return `${startup}\nprocess.on('SIGTERM', async () => {\n${body}\n});`;
}

export function silent(name, code, config = {}) {
  return { name, code, ...config };
}

/** A program with one report, which starts at the ▸. `expected` is its message's id, or a pattern for its text. */
export function reports(name, expected, marked, config = {}) {
  const lines = marked.slice(0, marked.indexOf('▸')).split('\n');
  const message = expected instanceof RegExp ? { message: expected } : { messageId: expected };
  const errors = [{ ...message, line: lines.length, column: lines.at(-1).length + 1 }];
  return { name, code: marked.replace('▸', ''), errors, ...config };
}

/** RuleTester wants every edit spelled out, and test/fixes does that. */
function withoutEdits(rule) {
  const report = (context) => ({ value: (found) => context.report({ ...found, fix: null, suggest: [] }) });
  return { ...rule, create: (context) => rule.create(Object.create(context, { report: report(context) })) };
}

export function testRule(name, cases) {
  const root = realpathSync(mkdtempSync(path.join(tmpdir(), 'drain-')));
  afterAll(() => rmSync(root, { recursive: true, force: true }));
  writeFileSync(path.join(root, 'package.json'), '{ "type": "module" }');
  const placed = cases.map((one) => ({ ...one, filename: path.join(root, 'main.js') }));
  new RuleTester().run(name, withoutEdits(drain.rules[name]), {
    valid: placed.filter(({ errors }) => !errors),
    invalid: placed.filter(({ errors }) => errors),
  });
}
