// Edits of start commands, delays, budgets and long-lived clients, as `--fix-suggestions` makes them.
import { describe, expect, it } from 'vitest';
import { project } from '../audit/project.js';
import { cured, DRAIN, expectCure, GUARDED, ROUTED } from './cure.js';
import { onTerm, SERVER, watchdog } from './lint.js';

const SOUND = SERVER + onTerm(`${GUARDED}${DRAIN}\n  process.exit(0);`);

describe('a start command', () => {
  const image = (command) => `FROM node:22\nWORKDIR /app\nCOPY . .\n${command}\n`;
  const scripts = (all) => `{\n  "type": "module",\n  "scripts": {\n    ${all}\n  }\n}\n`;

  it.each([
    [
      'a list',
      {
        Dockerfile: image('CMD [«"npm", "start"|"node", "main.js"»]'),
        'package.json': scripts('"start": "node main.js"'),
      },
    ],
    [
      'the shell form',
      { Dockerfile: image('CMD «npm start|["node", "main.js"]»'), 'package.json': scripts('"start": "node main.js"') },
    ],
    [
      'a script that starts a loader',
      {
        Dockerfile: image('CMD [«"yarn", "start"|"node_modules/.bin/tsx", "main.js"»]'),
        'package.json': scripts('"start": "tsx main.js"'),
      },
    ],
    ['npx', { Dockerfile: image('CMD [«"npx", "tsx"|"node_modules/.bin/tsx"», "main.js"]') }],
    ['a shell that runs Node', { Dockerfile: image('CMD «|exec »node main.js') }],
    [
      'a script that has an earlier step',
      {
        Dockerfile: image('CMD ["npm", "start"]'),
        'package.json': scripts('"prestart": "echo node main.js",\n    "start": "«|exec »node main.js"'),
      },
    ],
    [
      'a script with variables and quotes',
      {
        Dockerfile: image('CMD ["npm", "start"]'),
        'package.json': scripts('"start": "echo \\"up\\" && MODE=live «|exec »node \\"main.js\\""'),
      },
    ],
    [
      'an entry script behind a shell',
      {
        Dockerfile: image('ENTRYPOINT «|exec »./start.sh'),
        'start.sh': '#!/bin/sh\n# Runs node main.js\necho starting\n«|exec »node main.js\n',
      },
    ],
  ])('is mended in %s', (_, files) => expectCure('forward-stop-signal', { 'main.js': SOUND, ...files }));

  it('keeps a command that has more to do after Node', async () => {
    const files = {
      'main.js': SOUND,
      Dockerfile: image('CMD ["./start.sh"]'),
      'start.sh': '#!/bin/sh\nnode main.js\necho stopped\n',
    };
    const report = await project(files).json('--fix-suggestions');
    expect(report).toMatchObject({ findings: [{ rule: 'forward-stop-signal', suggestions: [] }], fixes: [] });
  });
});

it('keeps the port open for the load balancer', () =>
  expectCure('wait-for-load-balancer', {
    ...ROUTED,
    'main.js': `${SERVER}«|// The load balancer goes on sending requests for a few seconds after the stop signal.
const LOAD_BALANCER_DELAY_MS = 5000;
»${onTerm(`${watchdog(25000)}\n  «|await new Promise((resolve) => setTimeout(resolve, LOAD_BALANCER_DELAY_MS));\n  »${DRAIN}\n  process.exit(0);`)}`,
  }));

describe('a lingering handle', () => {
  it("is unref'd if it is a timer", () =>
    expectCure('no-lingering-handle', {
      'main.js': `${SERVER}const cache = new Map();\nsetInterval(() => cache.clear(), 60000)«|.unref()»;\n${onTerm(GUARDED + DRAIN)}`,
    }));

  it('is otherwise left behind by an exit, in each copy of the listener', () =>
    expectCure('no-lingering-handle', {
      'main.js': `import Redis from 'ioredis';\n${SERVER}const redis = new Redis();\n${['SIGINT', 'SIGTERM']
        .map((signal) => onTerm(`${GUARDED}${DRAIN}«|\n  process.exit();»`).replace('SIGTERM', signal))
        .join('')}`,
    }));
});

describe('an unusable budget', () => {
  const limitedTo = (delay) => SERVER + onTerm(`${watchdog(delay)}\n  ${DRAIN}\n  process.exit(0);`);

  it('is turned from seconds into milliseconds', () =>
    expectCure('no-unusable-budget', { 'main.js': `const seconds = 8;\n${limitedTo('seconds«| * 1000»')}` }));

  it('is replaced where Node cannot count that far', async () => {
    expect(await cured('no-unusable-budget', limitedTo('Infinity'))).toContain('}, SHUTDOWN_BUDGET_MS).unref();');
  });

  it('is met by waking the sleep', async () => {
    const text = `import { setTimeout as sleep } from 'node:timers/promises';
let running = true;
async function consume() {
  while (running) {
    await fetch('http://jobs', { method: 'POST' });
    await sleep(30000);
  }
}
const consuming = consume();
${onTerm(`${GUARDED}running = false;\n  await consuming;\n  process.exit(0);`)}`;
    expect(await cured('no-unusable-budget', text)).toContain('    await sleepUntilStop(30000);');
  });
});

describe('long-lived clients that nothing ends', () => {
  it.each([
    ['ws', 'WebSocketServer', '{ server }', 'sockets.clients.forEach((client) => client.close(1001));'],
    ['socket.io', 'Server', 'server', 'sockets.engine.close();'],
  ])('are ended for %s', (library, made, given, end) =>
    expectCure('close-streams-first', {
      'main.js': `import { ${made} } from '${library}';
${SERVER}const sockets = new ${made}(${given});
sockets.on('connection', (socket) => socket.send('hello'));
${onTerm(`${GUARDED}«|${end}\n  »${DRAIN}\n  process.exit(0);`)}`,
    }),
  );

  it('are noted and ended for an event stream', async () => {
    const text = `import http from 'node:http';
const server = http.createServer((request, response) => {
  response.writeHead(200, { 'content-type': 'text/event-stream' });
  response.write('data: hello');
}).listen(8080);
${onTerm(`${GUARDED}${DRAIN}\n  process.exit(0);`)}`;
    const result = await cured('close-streams-first', text);
    expect(result).toContain("stream' });\n  trackStream(response);");
    expect(result).toContain(`  endStreams();\n  ${DRAIN}`);
  });
});

it('moves a close to the hook that NestJS runs after its drain', () =>
  expectCure('close-resources-last', {
    'main.ts': `import { Injectable, Module, «OnModuleDestroy|OnApplicationShutdown» } from '@nestjs/common';
import { NestFactory } from '@nestjs/core';
import { Pool } from 'pg';

@Injectable()
class Database implements «OnModuleDestroy|OnApplicationShutdown» {
  readonly pool = new Pool();
  async «onModuleDestroy|onApplicationShutdown»() {
    await this.pool.end();
  }
  find() {
    return this.pool.query('select 1');
  }
}

@Module({ providers: [Database] })
class App {}

const app = await NestFactory.create(App);
${onTerm(watchdog(8000), '()')}app.enableShutdownHooks();
await app.listen(8080);
`,
  }));

it('takes the force out of a close', () =>
  expectCure('require-drain', {
    'main.js': `import { Worker } from 'bullmq';
const worker = new Worker('mail', () => fetch('http://mail', { method: 'POST' }));
${onTerm(`${GUARDED}await worker.close(«true|»);\n  process.exit(0);`)}`,
  }));

it('leaves the exit to a callback that has one', () =>
  expectCure('await-drain', {
    'main.js': SERVER + onTerm(`${GUARDED}server.close(() => process.exit(0));«\n  process.exit(0);|»`, '()'),
  }));

it('shortens the default of a setting, and the comment beside it', () =>
  expectCure('budget-within-grace', {
    'package.json': '{"type":"module","drain":{"grace":"10s"}}',
    'main.js': `${SERVER}const settings = { limit: Number(process.env.LIMIT ?? '«30000|9000»') }; // «30|9» seconds
${onTerm(`${watchdog('settings.limit')}\n  ${DRAIN}\n  process.exit(0);`)}`,
  }));

it('writes a stop once for all the timers of one helper', async () => {
  const text = `function every(ms, job) {
  setTimeout(async () => {
    await job();
    every(ms, job);
  }, ms);
}
every(1000, () => fetch('http://bills', { method: 'POST' }));
every(2000, () => fetch('http://mail', { method: 'POST' }));
${SOUND}`;
  expect((await cured('stop-intake-first', text)).match(/stopping\.(signal\.aborted|abort\(\))/g)).toHaveLength(2);
});

it('waits in the code that a signal wakes', async () => {
  const text = `const timer = setInterval(() => fetch('http://bills', { method: 'POST' }), 1000);
async function stop() {
  clearInterval(timer);
}
await new Promise((resolve) => process.once('SIGTERM', resolve));
${watchdog(8000, '')}
await stop();
process.exit(0);
`;
  expect(await cured('require-drain', text)).toMatch(/await drainWork\(\);\nprocess\.exit\(0\);\n$/);
});

it('tracks the job around a transaction, and not its callback', async () => {
  const text = `async function inTransaction(steps) {
  await steps('http://db');
  await fetch('http://db/commit', { method: 'POST' });
}
async function reap() {
  await inTransaction(async (url) => {
    await fetch(url, { method: 'POST' });
  });
}
const timer = setInterval(() => void reap(), 1000);
${onTerm(`${GUARDED}clearInterval(timer);\n  process.exit(0);`)}`;
  const result = await cured('require-drain', text);
  expect(result).toContain('void trackWork(reap())');
  expect(result).not.toContain('tracked(');
});

it('writes no first handler that would bring a finding which has no cure', async () => {
  const text = `import http from 'node:http';
const rows = [];
setInterval(() => rows.length > 0 && fetch('http://db', { method: 'POST', body: rows.splice(0).join() }), 200);
const server = http.createServer((request, response) => {
  rows.push(request.url);
  response.end();
});
server.listen(8080);
`;
  const { json } = project({ 'package.json': '{"type":"module","scripts":{"start":"node main.js"}}', 'main.js': text });
  expect(await json('--fix-suggestions')).toMatchObject({ findings: [{ rule: 'handle-stop-signal' }], fixes: [] });
});
