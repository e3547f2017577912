import { onStop, reports, SERVER, silent, testRule } from './tester.js';

const SOCKETS = `${SERVER}
import { WebSocketServer } from 'ws';
const wss = new WebSocketServer({ server });
wss.on('connection', (socket) => socket.send('hello'));`;
const EVENTS = `import http from 'node:http';
const open = new Set();
const server = http.createServer((request, response) => {
  response.writeHead(200, { 'Content-Type': 'text/event-stream' });
  open.add(response);
  request.on('close', () => open.delete(response));
}).listen(8080);`;

testRule('close-streams-first', [
  reports(
    'WebSocket clients that are never ended',
    'heldOpen',
    onStop(SOCKETS, `▸server.close(() => process.exit(0));`),
  ),
  reports(
    'WebSocket clients ended afterwards',
    'heldOpen',
    onStop(
      SOCKETS,
      `await new Promise((resolve) => ▸server.close(resolve));
      for (const client of wss.clients) client.close(1001);
      process.exit(0);`,
    ),
  ),
  reports(
    'event-stream clients that are never ended',
    'heldOpen',
    onStop(EVENTS, `▸server.close(() => process.exit(0));`),
  ),
  silent(
    'WebSocket clients ended first',
    onStop(
      SOCKETS,
      `for (const client of wss.clients) client.close(1001);
      await closeServer();
      process.exit(0);`,
    ),
  ),
  silent(
    'WebSocket clients ended alongside',
    onStop(
      SOCKETS,
      `server.close(() => process.exit(0));
      wss.clients.forEach((client) => client.terminate());`,
    ),
  ),
  silent(
    'event-stream clients ended first',
    onStop(
      EVENTS,
      `for (const response of open) response.end();
      server.close(() => process.exit(0));`,
    ),
  ),
  silent(
    'a server with no streams',
    onStop(
      SERVER,
      `await closeServer();
      process.exit(0);`,
    ),
  ),
]);
