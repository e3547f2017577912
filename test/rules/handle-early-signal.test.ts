import { reports, silent, SLEEP, testRule, WATCHDOG } from './tester.js';

const IMPORTS = `${SLEEP}
import http from 'node:http';
import mongoose from 'mongoose';
import { migrate } from 'some-migrator';`;
const LISTEN = `http.createServer((request, response) => response.end()).listen(8080)`;

function starting(step, body, mark = '') {
  return `${IMPORTS}
  let server;
  let isStopping = false;
  const started = (async () => {
    ${step}
    server = ${LISTEN};
  })();
  ${mark}process.on('SIGTERM', async () => { ${WATCHDOG} isStopping = true; ${body} });`;
}

testRule('handle-early-signal', [
  reports('a sleep', /waits for `sleep\(300\)`.*finds nothing/, starting('await sleep(300);', 'server?.close();', '▸')),
  reports('a connection', 'startsAnyway', starting('await mongoose.connect("db");', 'server?.close();', '▸')),
  reports('an unseen step', 'startsAnyway', starting('await migrate();', 'if (server) server.close();', '▸')),
  reports('a variable that is unset', /`server` is not yet set/, starting('await migrate();', '▸server.close();')),
  reports(
    'a constant that comes later',
    /`server` is not yet initialised/,
    `${IMPORTS}
    process.on('SIGTERM', () => ▸server.close());
    await migrate();
    const server = ${LISTEN};`,
  ),
  silent('a handler that exits', starting('await migrate();', 'if (!server) process.exit(0); server.close();')),
  silent(
    'a handler that waits for start-up',
    starting('await migrate(); await sleep(900);', 'await started; server.close();'),
  ),
  silent('a flag that start-up checks', starting('await migrate(); if (isStopping) return;', 'server?.close();')),
  silent(
    'a flag on which start-up exits',
    starting('await migrate(); if (isStopping) process.exit(0);', 'server?.close();'),
  ),
  silent('a start-up that does not wait', starting('migrate();', 'server.close();')),
  silent(
    'a handler that comes after the wait',
    `${IMPORTS}
    await migrate();
    process.on('SIGTERM', () => server.close());
    const server = ${LISTEN};`,
  ),
]);
