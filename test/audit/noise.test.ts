import { describe, expect, it } from 'vitest';
import { CORRECT, project } from './project.js';

const DEAF = `import http from 'node:http';
const server = http.createServer((request, response) => response.end()).listen(8080);
`;
const withPackage = (fields) => ({ 'package.json': JSON.stringify({ type: 'module', ...fields }) });
const STARTED = withPackage({ scripts: { start: 'node main.js' } });
const messages = ({ findings }) => findings.map(({ messageId }) => messageId);

describe('a server with no handler is told just that', () => {
  it.each([
    ["beside a package whose name only begins with 'signal'", `import 'signale';\n${DEAF}`],
    ['beside graceful-fs', `import fs from 'graceful-fs';\nfs.existsSync('.');\n${DEAF}`],
    ["beside a method with a NestJS hook's name", `${DEAF}export class Store { async onModuleDestroy() {} }\n`],
    ['if it listens only after an error', `${DEAF}server.on('error', () => { process.on('SIGTERM', () => {}); });\n`],
    [
      'if a function that listens is called only after an error',
      `${DEAF}server.on('error', listen);\nfunction listen() { process.on('SIGTERM', () => {}); }\n`,
    ],
    ['in a script with octal literals', `${DEAF}console.log('\\033[0m', 0755);\n`],
    [
      'if an unknown package calls back to start it',
      `import http from 'node:http';\nimport boot from 'boot';\nboot(() => { const server = http.createServer(() => {}).listen(80); });\n`,
    ],
  ])('%s', async (_, text) => {
    const report = await project({ ...STARTED, 'main.js': text }).json();
    expect([messages(report), report.gaps]).toEqual([['noHandler'], []]);
  });
});

it('takes what only a set-up script runs for a tool', async () => {
  const report = await project({
    ...withPackage({ scripts: { setup: 'node wizard.js' } }),
    'wizard.js': "import 'inquirer';\nprocess.on('SIGTERM', () => process.exit(0));\n",
  }).json();
  expect(report).toMatchObject({ services: [], gaps: [], tools: ['wizard.js'] });
});

it.each([
  ['SIGTERM', {}],
  ['SIGINT', { 'fly.toml': 'app = "a"\n' }],
  [
    'SIGTERM, beside a listener',
    { 'instrumentation.js': "export function register() { process.on('SIGTERM', () => {}); }" },
  ],
])("leaves the bound of Next.js's own drain open on %s, and calls nothing faulty", async (_, files) => {
  const report = await project({
    ...withPackage({ dependencies: { next: '16.0.0' } }),
    Dockerfile: 'FROM node:22\nCOPY . .\nCMD ["next", "start"]\n',
    'pages/_app.js': 'export default function App() {}\n',
    ...files,
  }).json();
  expect(report).toMatchObject({
    findings: [],
    services: [{ verdict: 'unknown', worstCaseMs: null, intakes: [{ drained: 'yes', bounded: 'unknown' }] }],
    gaps: [{ verdict: 'bounded', reason: expect.stringContaining('`next start` sets no time limit') }],
  });
});

it('says above the timeline that the signal does not arrive', async () => {
  const { stdout } = await project({
    ...STARTED,
    'main.js': DEAF,
    Dockerfile: 'FROM node:22\nCOPY . .\nCMD ["yarn", "start"]\n',
  }).run('--explain');
  expect(stdout).toContain('Its start command keeps the signal from Node.');
});

it('gives each command that inherits a listener its own intake', async () => {
  const command = (body) =>
    `import http from 'node:http';\nimport { Base } from './base.js';\nexport default class extends Base { ${body} }\n`;
  const report = await project({
    ...withPackage({ bin: 'bin/run.js' }),
    'commands/base.js': `import { Command } from '@oclif/core';
export class Base extends Command { async init() { process.on('SIGTERM', () => process.exit(0)); } }
`,
    'commands/serve.js': command('async run() { http.createServer((_, response) => response.end()).listen(80); }'),
    'commands/users.js': command("async run() { console.log('users'); }"),
  }).json();
  expect(report.services.map(({ name }) => name)).toEqual(['commands/serve.js']);
});

it("does not call a listener unbounded that start-up did not reach, beside another's watchdog", async () => {
  const report = await project({
    ...STARTED,
    'main.js': `import { plugins } from 'framework';\nimport { Metrics } from './metrics.js';\nplugins.made.setUp();\nplugins.add(Metrics);\n${CORRECT}`,
    'metrics.js': `export class Metrics {
  setUp() { process.on('SIGTERM', async () => { await this.reader.shutdown(); }); }
  constructor(reader) { this.reader = reader; }
}
`,
  }).json();
  expect(report).toMatchObject({ findings: [], services: [{ verdict: 'unknown', bounded: true }] });
});

it('finds a server that the entry file imports after its migrations', async () => {
  const report = await project({
    ...STARTED,
    'main.js': "import { migrate } from './migrate.js';\nmigrate().then(() => { import('./app.js'); });\n",
    'migrate.js':
      "import tool from 'tool';\nexport const migrate = () => new Promise((resolve) => tool.apply({}, () => resolve()));\n",
    'app.js': DEAF,
  }).json();
  expect([messages(report), report.gaps]).toEqual([['noHandler'], []]);
});

it('draws a clean stop that a timer holds open as one that never ends', async () => {
  const { stdout } = await project({
    'main.js': `${DEAF}setInterval(() => {}, 1000);\nprocess.on('SIGTERM', () => server.close());\n`,
  }).run('--explain');
  expect(stdout).toContain('no-lingering-handle');
  expect(stdout).not.toContain('Exits with status 0');
});

it("passes over an abstract class's hook that its only heir overrides", async () => {
  const report = await project({
    'main.ts': `import { Injectable, Module } from '@nestjs/common';
import { NestFactory } from '@nestjs/core';
abstract class Base { async onModuleDestroy() { console.log('base'); } }
@Injectable()
class Sessions extends Base { async onModuleDestroy() { console.log('own'); } }
@Module({ providers: [Sessions] })
class App {}
const app = await NestFactory.create(App);
app.enableShutdownHooks();
await app.listen(80);
`,
  }).json('--show-gaps', '--explain');
  expect([report.gaps, report.services[0].timelines.length]).toEqual([[], 1]);
});

it('does not take the function that starts the program for a job of its launcher', async () => {
  const report = await project({
    'main.js': `import { Cli } from 'launcher';
new Cli({ run(port) { start(port); process.on('SIGTERM', () => process.exit(0)); } }).run();
`,
  }).json('--show-gaps');
  expect(report.gaps.map(({ reason }) => reason)).toEqual([expect.stringContaining('Start-up could not')]);
});

it('takes a script in a side folder for a tool, though its handler is reached only by force', async () => {
  const report = await project({
    'scripts/watch.js': `import { db } from 'database';
function watch() { process.on('SIGTERM', async () => { await db.close(); }); }
export default watch;
`,
    'scripts/run.js': "import watch from './watch.js';\nconst modes = { later: () => watch() };\n",
  }).json();
  expect(report).toMatchObject({ findings: [], gaps: [], services: [] });
});

it('names the package that may enable the hooks, and not each hook', async () => {
  const { gaps } = await project({
    ...withPackage({ scripts: { start: 'tsx main.ts' } }),
    'main.ts': `import { Injectable, Module } from '@nestjs/common';
import { NestFactory } from '@nestjs/core';
import { setUp } from 'some-graceful-stop';
@Injectable()
class Sessions { async onModuleDestroy() {} }
@Module({ providers: [Sessions] })
class App {}
const app = await NestFactory.create(App);
setUp(app);
await app.listen(80);
`,
  }).json();
  expect(gaps.map(({ reason }) => reason)).toEqual([expect.stringContaining('`some-graceful-stop` may add')]);
});

it("knows that Effect's runtime for Bun listens", async () => {
  const { services } = await project({
    ...STARTED,
    'main.js': "import { BunRuntime } from '@effect/platform-bun';\nBunRuntime.runMain(program);\n",
  }).json();
  expect(services).toMatchObject([{ handled: true, verdict: 'unknown' }]);
});

it("takes the project's own function for no library's, though they share a name", async () => {
  const { gaps } = await project({
    ...STARTED,
    'hooks.js':
      'export const hooks = [];\nexport const lifecycle = { registerShutdownHandler: (hook) => hooks.push(hook) };',
    'main.js': `import { lifecycle } from './hooks.js';\nlifecycle.registerShutdownHandler({ id: 'none' });\n${CORRECT}`,
  }).json();
  expect(gaps).toEqual([]);
});

it('reports one missing time limit, though each configuration is stuck at another wait', async () => {
  const { findings } = await project({
    ...STARTED,
    'main.js': `import http from 'node:http';
import { Worker } from 'bullmq';
let server, worker;
if (process.env.ROLE === 'worker') worker = new Worker('mail', (job) => fetch(job.data.url));
else server = http.createServer((request, response) => response.end()).listen(8080);
process.once('SIGTERM', async () => {
  if (server) await new Promise((resolve) => server.close(resolve));
  if (worker) await worker.close();
  process.exit(0);
});`,
  }).json();
  expect(findings.map(({ rule }) => rule)).toEqual(['require-drain-timeout']);
});

it('does not ask for a drain that is there, where only work after the response is cut', async () => {
  const { findings } = await project({
    ...STARTED,
    'main.js': `import express from 'express';
const app = express();
app.post('/reload', (request, response) => {
  void fetch('http://store/import', { method: 'POST' });
  response.end();
});
const server = app.listen(8080);
process.once('SIGTERM', () => {
  server.close();
  process.exit(0);
});`,
  }).json();
  expect(findings.map(({ rule }) => rule)).not.toContain('require-drain');
  expect(findings.map(({ rule }) => rule)).toContain('await-background-work');
});

it('gives no gap for an image that holds none of the project', async () => {
  const { gaps } = await project({
    ...withPackage({ name: 'shop', scripts: { start: 'node main.js' } }),
    'main.js': CORRECT,
    'mail.Dockerfile': 'FROM node:22\nRUN npm i -g mail-catcher\nCMD ["mail-catcher"]\n',
  }).json();
  expect(gaps).toEqual([]);
});

it.each([
  ["import { Hono } from 'hono';\nexport default new Hono().get('/', (context) => context.text('ok'));", ['noHandler']],
  ["export default { port: 8080, fetch: () => new Response('ok') };", ['noHandler']],
  ['export default { port: 8080 };', []],
])('knows whether Bun serves `%s`', async (text, expected) => {
  const report = await project({
    'package.json': '{}',
    'main.ts': text,
    Dockerfile: 'FROM oven/bun:1\nWORKDIR /app\nCOPY . .\nCMD ["bun", "run", "main.ts"]\n',
  }).json();
  expect(messages(report)).toEqual(expected);
});
