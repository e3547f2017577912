// Edits of how a stop ends, and of what it waits for first, as `--fix-suggestions` makes them.
import { describe, expect, it } from 'vitest';
import { project } from '../audit/project.js';
import { cured, DRAIN, expectCure, GUARDED } from './cure.js';
import { DEFAULT_BUDGET, LIMIT, onTerm, SERVER, TIMED_OUT, watchdog } from './lint.js';

it('puts off the destruction of connections until the deadline', () =>
  expectCure('require-drain', {
    'main.js': `${SERVER}const sockets = new Set();
server.on('connection', (socket) => sockets.add(socket));

«|// How long the requests in flight get to finish. Must stay below the grace period.
const DRAIN_BUDGET_MS = 6000;

»${onTerm(
      `const closed = new Promise((resolve) => server.close(resolve));
  «|setTimeout(() => {\n    ${TIMED_OUT}\n    process.exitCode = 1;\n    »for (const socket of sockets) socket.destroy();«|\n  }, DRAIN_BUDGET_MS).unref();»
  await closed;
  process.exit(0);`,
    )}`,
  }));

describe('a polling loop that gives up in silence', () => {
  const polling = (loop) => `let running = 0;
const timer = setInterval(async () => {
  running++;
  await fetch('http://bills', { method: 'POST' }).finally(() => running--);
}, 1000);
${onTerm(`clearInterval(timer);\n  const deadline = Date.now() + 5000;\n  ${loop}\n  process.exit(0);`)}`;
  const SLEEP = 'await new Promise((resolve) => setTimeout(resolve, 100));';

  it('says how much work is left', async () => {
    const result = await cured(
      'report-abandoned-work',
      polling(`while (running > 0 && Date.now() < deadline) ${SLEEP}`),
    );
    expect(result).toContain(
      'if (running > 0) {\n    console.error(`Shutdown timed out, abandoning ${running} unfinished jobs`);',
    );
  });

  it('asks the clock again, where only its body looks at the work', () =>
    expectCure('report-abandoned-work', {
      'main.js': polling(`while (Date.now() < deadline) {
    if (running === 0) break;
    ${SLEEP}
  }«|\n  if (Date.now() >= deadline) {\n    ${TIMED_OUT}\n  }»`),
    }));
});

it('rewords a false claim among other fields', () =>
  expectCure('no-false-success', {
    'main.js': `${SERVER}function drain() {
  return new Promise((resolve) => {
    server.close(resolve);
    setTimeout(() => resolve(console.error('Drain timed out')), 5000).unref();
  });
}
${onTerm("await drain();\n  console.log(JSON.stringify({ level: 'info', message: '«Shutdown complete|Exiting»' }));\n  process.exit(0);")}`,
  }));

it('tracks each later turn of a job that sets its own timer', async () => {
  const text = `let timer;
let isOn = true;
async function poll() {
  await fetch('http://jobs', { method: 'POST' });
  if (isOn) timer = setTimeout(() => poll(), 1000);
}
poll();
${SERVER}${onTerm(`${GUARDED}isOn = false;\n  clearTimeout(timer);\n  ${DRAIN}\n  process.exit(0);`)}`;
  expect(await cured('await-background-work', text)).toContain('setTimeout(() => trackWork(poll()), 1000)');
});

it('waits for a server that may not be there', async () => {
  const text = SERVER + onTerm(`${GUARDED}server?.close();\n  process.exit(0);`);
  expect(await cured('await-drain', text)).toContain("(server ? server.once('close', closed) : closed(undefined))");
});

it('awaits the helper that drains, ahead of a close', () =>
  expectCure('close-resources-last', {
    'main.js': `import http from 'node:http';
import Redis from 'ioredis';
const redis = new Redis();
const servers = [http.createServer(async (request, response) => response.end(await redis.get('a'))).listen(8080)];
async function stopServers() {
  const closing = [];
  for (const server of servers) closing.push(new Promise((resolve) => server.close(resolve)));
  await Promise.all(closing);
}
${onTerm(`${GUARDED}«|await »stopServers();\n  redis.quit();`)}`,
  }));

it('bounds a wait that several services share, in each of them', () => {
  const service = `import { stop } from './server.js';

«|${DEFAULT_BUDGET}
»${onTerm(`«|${watchdog(LIMIT)}\n  »await stop();\n  process.exit(0);`)}`;
  return expectCure('require-drain-timeout', {
    'server.js': `${SERVER}export async function stop() {\n  ${DRAIN}\n}\n`,
    'shop.js': service,
    'admin.js': service,
    'reports.js': service,
  });
});

it('exits after the last step, where a watchdog alone would end each stop', async () => {
  const text = `let isOn = true;
let turn;
function schedule() {
  setTimeout(async () => {
    if (isOn) await (turn = fetch('http://jobs', { method: 'POST' }));
    schedule();
  }, 1000);
}
schedule();
${onTerm('isOn = false;\n  await turn;')}`;
  expect(await cured('require-drain-timeout', text)).toContain(`${LIMIT}).unref();\n  await turn;\n  process.exit();`);
});

it('gives a service its own handler, where the only listener is in another package', async () => {
  const { json, read } = project({
    'package.json': '{"type":"module","workspaces":["shop","logs"]}',
    'logs/package.json': '{"name":"logs","type":"module"}',
    'logs/index.js': "export function watch() {\n  process.on('SIGTERM', () => console.log('stopping'));\n}\n",
    'shop/package.json': '{"name":"shop","type":"module","scripts":{"start":"node main.js"}}',
    'shop/main.js': `import { watch } from '../logs/index.js';\n${SERVER}watch();\n`,
  });
  expect((await json()).findings).toMatchObject([{ rule: 'stop-intake-first', file: 'logs/index.js' }]);
  expect(await json('--fix-suggestions')).toMatchObject({ findings: [], fixes: [{ file: 'shop/main.js' }] });
  expect(read('shop/main.js')).toContain(`  ${DRAIN}\n  process.exit(0);`);
});

describe('the rehearsal', () => {
  it('takes a signal that the handler raises again for a stop, though process 1 outlives it', async () => {
    const { json, read } = project({
      'package.json': '{"type":"module"}',
      Dockerfile: 'FROM node:22\nCOPY . .\nCMD ["node", "main.js"]\n',
      'main.js': `${SERVER}for (const signal of ['SIGTERM', 'SIGUSR2']) {
  process.once(signal, async () => {
    console.log('stopping');
    process.kill(process.pid, signal);
  });
}
`,
    });
    expect(await json('--fix-suggestions')).toMatchObject({ findings: [], notes: [] });
    expect(read('main.js')).toContain(`${DRAIN}\n    process.kill(process.pid, signal);`);
  });

  it('does not hold a watchdog against a slow stop that is over before it', async () => {
    const text = `import { createHttpTerminator } from 'http-terminator';
${SERVER}const terminator = createHttpTerminator({ server });
${onTerm("await terminator.terminate();\n  await fetch('http://metrics', { method: 'POST' });")}`;
    const result = await cured('require-drain-timeout', text);
    expect(result).toContain(watchdog(LIMIT));
    expect(result).not.toContain('process.exit();');
  });
});
