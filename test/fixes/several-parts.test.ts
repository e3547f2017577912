// An edit that suits one drain must not go wrong where the service has a second part.
import { expect, it } from 'vitest';
import { after, before } from './examples.js';
import { CONSUMER, onTerm, remedyOf, SERVER, watchdog } from './lint.js';

const WORKERS = `import { Worker } from 'bullmq';
const emails = new Worker('emails', () => fetch('http://mail'));
const reports = new Worker('reports', () => fetch('http://reports'));
`;

it('takes a claim back in the `catch` of every drain', () => {
  const program = `${WORKERS}${onTerm(`${watchdog(5000)}
  «|let drained = true;\n  »try {
    await emails.close();
  } catch (error) {
    console.error(error);«|\n    drained = false;»
  }
  try {
    await reports.close();
  } catch (error) {
    console.error(error);«|\n    drained = false;»
  }
  «|if (drained) {\n    »console.log('Shutdown complete');«|\n  }»
  process.exit();`)}`;
  expect(remedyOf('no-false-success', before(program)).suggestion).toBe(after(program));
});

it('rewords a claim if one of the failures is swallowed out of reach of a flag', () => {
  const program = `${WORKERS}const closeReports = () => reports.close().catch(console.error);
${onTerm(`${watchdog(5000)}
  try {
    await emails.close();
  } catch (error) {
    console.error(error);
  }
  await closeReports();
  console.log('«Shutdown complete|Exiting»');
  process.exit();`)}`;
  expect(remedyOf('no-false-success', before(program)).suggestion).toBe(after(program));
});

it('adds no stop of a server that its WebSocket clients would hold open', () => {
  const program = SERVER + onTerm("console.log('bye');");
  const sockets = "import { WebSocketServer } from 'ws';\n" + program + 'new WebSocketServer({ server });\n';
  expect(remedyOf('stop-intake-first', program)).toHaveProperty('suggestion');
  expect(remedyOf('stop-intake-first', sockets)).toEqual({});
});

it('does not put a wait for Socket.IO ahead of the stop of its server', () => {
  const program = `import { Server } from 'socket.io';
${SERVER}const io = new Server(server);
${onTerm(`${watchdog(5000)}
  await new Promise((resolve) => server.close(resolve));
  await io.close();
  process.exit(0);`)}`;
  expect(remedyOf('close-streams-first', program).suggestion).toMatch(/engine\.close\(\).*server\.close.*io\.close/s);
});

it('arms no watchdog that a health server would keep alive after every clean shutdown', () => {
  const health = `import http from 'node:http';
const healthServer = http.createServer((request, response) => response.end('ok'));
healthServer.listen(9000);
`;
  const program = CONSUMER + onTerm('running = false;\n  await consuming;');
  expect(remedyOf('require-drain-timeout', program)).toHaveProperty('suggestion');
  expect(remedyOf('require-drain-timeout', health + program)).toEqual({});
});

it('moves no close below a helper that only starts its drain', () => {
  const program = (drain) => `import http from 'node:http';
import pg from 'pg';
const pool = new pg.Pool();
const server = http.createServer(async (request, response) => response.end(await pool.query('select 1')));
server.listen(8080);
async function stopServer() {
  ${drain}
}
${onTerm(`${watchdog(5000)}
  await pool.end();
  await stopServer();
  process.exit(0);`)}`;
  const waits = program('await new Promise((resolve) => server.close(resolve));');
  expect(remedyOf('close-resources-last', waits)).toHaveProperty('suggestion');
  expect(remedyOf('close-resources-last', program('server.close();'))).toEqual({});
});

it('does not move a step that ends the clients but closes a pool too', () => {
  const program = `import { Pool } from 'pg';
import { WebSocketServer } from 'ws';
${SERVER}const sockets = new WebSocketServer({ server });
const pool = new Pool();
async function closeSockets() {
  for (const client of sockets.clients) client.close();
  await pool.end();
}
${onTerm(`${watchdog(5000)}
  await new Promise((resolve) => server.close(resolve));
  await closeSockets();
  process.exit(0);`)}`;
  expect(remedyOf('close-streams-first', program.replace('  await pool.end();\n', ''))).toHaveProperty('suggestion');
  expect(remedyOf('close-streams-first', program).suggestion).toMatch(/server\.close.*await closeSockets/s);
});

it('does not move one of two calls that lead to the same close', () => {
  const program = `import { Pool } from 'pg';
import { Worker } from 'bullmq';
const [orders, users] = [new Pool(), new Pool()];
const worker = new Worker('sync', () => Promise.all([orders.query('a'), users.query('b')]));
const release = (pool) => pool.end();
${onTerm(`${watchdog(5000)}
  await release(orders);
  await release(users);
  await worker.close();
  process.exit(0);`)}`;
  expect(remedyOf('close-resources-last', program.replace('  await release(users);\n', ''))).toHaveProperty(
    'suggestion',
  );
  expect(remedyOf('close-resources-last', program)).toEqual({});
});

it('offers no edit that would only move the report to a second fault of the same kind', () => {
  const program = `${WORKERS}${onTerm(`${watchdog(5000)}
  emails.close();
  reports.close();
  process.exit(0);`)}`;
  expect(remedyOf('await-drain', program).suggestion).toBeUndefined();
  expect(remedyOf('await-drain', program.replace('  reports.close();\n', '')).suggestion).toContain(
    'await emails.close()',
  );
});

it('offers no `await` for a close that only takes a callback', () => {
  const program = `import { createClient } from 'redis';
const cache = createClient();
${onTerm(`${watchdog(5000)}
  cache.quit();
  process.exit(0);`)}`;
  const using = (redis) => ({ files: { 'package.json': JSON.stringify({ type: 'module', dependencies: { redis } }) } });
  expect(remedyOf('await-drain', program, using('3.1.2'))).toEqual({});
  expect(remedyOf('await-drain', program, using('5.0.0')).suggestion).toContain('await cache.quit()');
});
