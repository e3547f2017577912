import { describe, expect, it } from 'vitest';
import { CORRECT, kubernetes, project } from '../audit/project.js';

const SERVER = `import http from 'node:http';
http.createServer((request, response) => response.end()).listen(8080);
`;

const NEST = `import { Injectable, Module } from '@nestjs/common';
import { NestFactory } from '@nestjs/core';
@Injectable()
class Mailer {
  onModuleDestroy() {}
}
@Module({ providers: [Mailer] })
class AppModule {}
const app = await NestFactory.create(AppModule);
await app.listen(3000);
`;

const POLLER = `import { SQSClient, ReceiveMessageCommand } from '@aws-sdk/client-sqs';
import { handle } from 'handlers';
const sqs = new SQSClient({});
while (true) {
  const { Messages = [] } = await sqs.send(new ReceiveMessageCommand({}));
  for (const message of Messages) await handle(message);
}
`;

const BACKFILL = `import { pool } from 'database';
let cursor = 0;
while (cursor !== null) cursor = await pool.copyPage(cursor);
`;

const REFRESHER = `import { cache } from 'caches';
while (true) await cache.reload();
`;

async function findingsOf(rule, files) {
  const { findings } = await project({ 'package.json': '{ "type": "module" }', ...files }).json();
  return findings.filter((one) => one.rule === rule).map(({ file, line, messageId }) => `${file}:${line} ${messageId}`);
}

const deployed = (code, entry = 'src/main.js') => ({ [entry]: code, 'deploy.yaml': kubernetes(30, entry) });

describe('handle-stop-signal', () => {
  it.each([
    ['no handler', deployed(SERVER), 'src/main.js:2 noHandler'],
    ['a polling loop with no handler', deployed(POLLER), 'src/main.js:4 noHandler'],
    ['a handler for SIGINT only', deployed(CORRECT.replace('SIGTERM', 'SIGINT')), 'src/main.js:2 otherSignal'],
    ['NestJS hooks that are not enabled', deployed(NEST, 'src/main.ts'), 'src/main.ts:10 hooksOff'],
    [
      'an image that is stopped with another signal',
      { 'main.js': CORRECT, Dockerfile: 'FROM node:22\nCOPY . .\nSTOPSIGNAL SIGINT\nCMD ["node", "main.js"]\n' },
      'main.js:2 otherSignal',
    ],
  ])('reports %s', async (_name, files, finding) => {
    expect(await findingsOf('handle-stop-signal', files)).toEqual([finding]);
  });

  it.each([
    ['a handler', deployed(CORRECT)],
    ['NestJS hooks that are enabled', deployed(`${NEST}app.enableShutdownHooks();`, 'src/main.ts')],
    ["a library's handler", deployed(`${SERVER}import grace from 'close-with-grace';\ngrace(async () => {});`)],
    ['a job with no intake', deployed("console.log('Migrated');")],
    ['a job that walks over pages', deployed(BACKFILL)],
    ['a loop that takes no jobs', deployed(REFRESHER)],
    ['a polling loop with a handler', deployed(`process.on('SIGTERM', () => process.exit(0));\n${POLLER}`)],
    ['a service that nothing deploys', { 'main.js': SERVER }],
  ])('is silent for %s', async (_name, files) => {
    expect(await findingsOf('handle-stop-signal', files)).toEqual([]);
  });
});

describe('forward-stop-signal', () => {
  const image = (command, { base = 'node:22', code = CORRECT, script = '' } = {}) => ({
    'main.js': code,
    'start.sh': `#!/bin/sh\n${script}\n`,
    Dockerfile: `FROM ${base}\nCOPY . .\nCMD ${command}\n`,
  });

  it.each([
    ["the shell form under Debian's shell", image('node main.js'), 'Dockerfile:3 deaf'],
    ['a script that does not exec', image('["./start.sh"]', { script: 'node main.js' }), 'start.sh:2 deaf'],
  ])('reports %s', async (_name, files, finding) => {
    expect(await findingsOf('forward-stop-signal', files)).toEqual([finding]);
  });

  it.each([
    ['the exec form', image('["node", "main.js"]')],
    ['a script that execs', image('["./start.sh"]', { script: 'exec node main.js' })],
    ['an unknown shell', image('node main.js', { base: 'company/runtime' })],
    ['a one-off job', image('node main.js', { code: "console.log('Migrated');" })],
  ])('is silent for %s', async (_name, files) => {
    expect(await findingsOf('forward-stop-signal', files)).toEqual([]);
  });
});
