import { CONSUMER, DEFAULT_BUDGET, LIMIT, onTerm, SERVER, TIMED_OUT, watchdog } from './lint.js';

/** A program in which `«old|new»` marks each change. */
export interface Example {
  readonly rule: string;
  readonly name: string;
  readonly offers: 'fix' | 'suggestion' | 'nothing';
  readonly program: string;
}

export const before = (program) => program.replace(/«([^|]*)\|[^»]*»/g, '$1');
export const after = (program) => program.replace(/«[^|]*\|([^»]*)»/g, '$1');
export const eachText = (files, change) =>
  Object.fromEntries(Object.entries(files).map(([name, text]) => [name, change(text)]));

/** A server, and the budget that an edit declares where nothing gives one. */
export const BUDGETED = `${SERVER}«|${DEFAULT_BUDGET}»`;

const ARMED = `${watchdog(5000)}\n  `;
const DRAIN = 'await new Promise((resolve) => server.close(resolve));';
const RACE = 'const finished = await Promise.race([consuming.then(() => true), sleep(5000, false)]);';
const STOP = `import { once } from 'node:events';\n${SERVER}const stop = new AbortController();\n`;
const POLLER = `import { setTimeout as sleep } from 'node:timers/promises';
let active = 0;
async function runJob() {
  active++;
  await fetch('http://jobs');
  active--;
}
const poller = setInterval(runJob, 25);
`;
const GUARDED = 'if (poller) {\n    clearInterval(poller);\n    poller = undefined;\n  }';
const IDLE = 'while (active > 0) await sleep(50);';
const REJECTING = "await Promise.race([consuming, sleep(5000).then(() => Promise.reject(new Error('late')))]);";
const POOL = `import http from 'node:http';
import pg from 'pg';
const pool = new pg.Pool();
const server = http.createServer(async (request, response) => response.end(await pool.query('select 1')));
server.listen(8080);
`;
const STREAMS = `import http from 'node:http';
const subscribers = new Set();
const server = http.createServer((request, response) => {
  response.writeHead(200, { 'Content-Type': 'text/event-stream' });
  subscribers.add(response);
});
server.listen(8080);
`;

const limited = (signal) =>
  STOP +
  onTerm(`stop.abort();
  const limit = ${signal};
  server.close(() => process.exit(0));
  await once(limit, 'abort');
  ${TIMED_OUT}
  process.exit(1);`);

const BY_RULE: Record<string, [Example['offers'], string, string][]> = {
  'no-aborted-budget': [
    [
      'suggestion',
      'makes a fresh budget',
      limited('stop.signal')
        .replace('  const limit = stop.signal;\n', '')
        .replace('(limit', '(«stop.signal|AbortSignal.timeout(9000)»'),
    ],
    [
      'fix',
      'keeps the bare timeout',
      limited('«AbortSignal.any([stop.signal, AbortSignal.timeout(5000)])|AbortSignal.timeout(5000)»'),
    ],
    [
      'suggestion',
      'is unsure which of several signals is aborted',
      limited(
        '«AbortSignal.any([stop.signal, new AbortController().signal, AbortSignal.timeout(5000)])|AbortSignal.timeout(5000)»',
      ),
    ],
    [
      'nothing',
      'would lose a comment',
      limited('AbortSignal.any([stop.signal /* root */, AbortSignal.timeout(5000)])'),
    ],
    [
      'suggestion',
      'takes the signal from a sleep',
      `${CONSUMER}const stop = new AbortController();\n${onTerm(`running = false;
  stop.abort();
  const late = sleep(5000, true, { «signal: stop.signal|ref: false» }).catch(() => true);
  if (await Promise.race([consuming, late])) ${TIMED_OUT}
  process.exit(0);`)}`,
    ],
    [
      'suggestion',
      'starts the clock at shutdown',
      `${CONSUMER}«const late = sleep(5000, true);\n|»${onTerm(`running = false;
  «|const late = sleep(5000, true);\n  »if (await Promise.race([consuming, late])) ${TIMED_OUT}
  process.exit(0);`)}`,
    ],
  ],
  'stop-intake-first': [
    [
      'fix',
      'moves the stop with its guard',
      POLLER.replace('const poller', 'let poller') +
        onTerm(`${ARMED}«|${GUARDED}\n  »${IDLE}\n  «${GUARDED}\n  |»process.exit(0);`),
    ],
    [
      'fix',
      'moves the stop with its comments',
      POLLER +
        onTerm(
          `${ARMED}«|// No new jobs.\n  clearInterval(poller); // cheap\n  »${IDLE}\n  «// No new jobs.\n  clearInterval(poller); // cheap\n  |»process.exit(0);`,
        ),
    ],
    [
      'suggestion',
      'would overtake other work',
      POLLER +
        onTerm(
          `${ARMED}«|clearInterval(poller);\n  »${IDLE}\n  await sleep(10);\n  «clearInterval(poller);\n  |»process.exit(0);`,
        ),
    ],
    [
      'suggestion',
      'adds the missing stop',
      POLLER + onTerm(`${ARMED}«|clearInterval(poller);\n  »${IDLE}\n  process.exit(0);`),
    ],
    [
      'suggestion',
      'gives the timer a name',
      POLLER.replace('const poller = ', '«|const timer = »') +
        onTerm(`${ARMED}«|clearInterval(timer);\n  »${IDLE}\n  process.exit(0);`),
    ],
    [
      'suggestion',
      'closes the server of a swallowed signal, with a bound',
      BUDGETED + onTerm(`console.log('stopping');«|\n  ${watchdog(LIMIT)}\n  ${DRAIN}»`, '«|async »()'),
    ],
  ],
  'no-false-success': [
    [
      'fix',
      'moves the claim onto the clean branch',
      CONSUMER +
        onTerm(`running = false;
  ${RACE}
  if (finished) {
    process.exitCode = 0;«|\n    console.log('Shutdown complete');»
  } else {
    ${TIMED_OUT}
  }
  «console.log('Shutdown complete');\n  |»process.exit();`),
    ],
    [
      'fix',
      'moves the claim into the try block',
      CONSUMER +
        onTerm(`running = false;
  try {
    ${REJECTING}«|\n    console.log('Shutdown complete');»
  } catch {
    ${TIMED_OUT}
  } finally {
    «console.log('Shutdown complete');\n    |»process.exit();
  }`),
    ],
    [
      'suggestion',
      'makes the missing branch',
      CONSUMER +
        onTerm(`running = false;
  ${RACE}
  if (!finished) ${TIMED_OUT}
  «|if (finished) {\n    »console.log('Shutdown complete');«|\n  }»
  process.exit();`),
    ],
    [
      'suggestion',
      'does not move the claim ahead of a later step',
      CONSUMER +
        onTerm(`running = false;
  «|let drained = false;\n  »try {
    ${REJECTING}«|\n    drained = true;»
  } catch {
    ${TIMED_OUT}
  }
  await sleep(10);
  «|if (drained) {\n    »console.log('Shutdown complete');«|\n  }»
  process.exit();`),
    ],
    [
      'suggestion',
      'keeps the outcome of a race',
      CONSUMER +
        onTerm(`running = false;
  «|const outcome = »await Promise.race([consuming«|.then(() => 'drained')», sleep(5000)]);
  «|if (outcome === 'drained') {\n    »console.log('Shutdown complete');«|\n  } else {\n    ${TIMED_OUT}\n  }»
  process.exit();`),
    ],
    [
      'suggestion',
      'rewords a claim whose outcome is out of reach',
      `${CONSUMER}const drain = () => Promise.race([consuming, sleep(5000)]);\n${onTerm(`running = false;
  await drain();
  console.log('«Shutdown complete|Exiting»');
  process.exit();`)}`,
    ],
  ],
  'clear-budget-timer': [
    [
      'fix',
      "unrefs a server's watchdog",
      SERVER + onTerm(`${ARMED.replace('.unref()', '«|.unref()»')}server.close();`),
    ],
    [
      'suggestion',
      'cannot tell that stuck work keeps the process alive',
      CONSUMER +
        onTerm(
          `running = false;\n  if (await Promise.race([consuming, sleep(5000, true«|, { ref: false }»)])) ${TIMED_OUT}`,
        ),
    ],
    [
      'nothing',
      'leaves a shared sleep alone',
      `${CONSUMER}export const delay = (ms) => new Promise((resolve) => setTimeout(resolve, ms, true));\n${onTerm(
        `running = false;\n  if (await Promise.race([consuming, delay(5000)])) ${TIMED_OUT}`,
      )}`,
    ],
  ],
  'distinct-exit-code': [
    [
      'suggestion',
      'gives a lone branch braces',
      CONSUMER +
        onTerm(
          `running = false;\n  ${RACE}\n  if (!finished) «|{\n    »${TIMED_OUT}«|\n    process.exitCode = 1;\n  }»\n  process.exit();`,
        ),
    ],
    [
      'nothing',
      'leaves an exit that a clean drain shares',
      POLLER +
        onTerm(
          `clearInterval(poller);\n  const end = Date.now() + 5000;\n  while (active > 0 && Date.now() < end) await sleep(50);\n  process.exit(0);`,
        ),
    ],
    [
      'fix',
      "changes a watchdog's status",
      SERVER + onTerm(`${ARMED.replace('exit(1)', 'exit(«0|1»)')}server.close(() => process.exit(0));`),
    ],
    [
      'suggestion',
      'sets the status for a shared exit',
      CONSUMER +
        onTerm(`running = false;
  ${RACE}
  if (!finished) {
    ${TIMED_OUT}«|\n    process.exitCode = 1;»
  }
  process.exit(«0|»);`),
    ],
  ],
  'report-abandoned-work': [
    [
      'fix',
      'logs in a watchdog',
      SERVER +
        onTerm(
          `setTimeout(() => «|{\n    ${TIMED_OUT}\n    »process.exit(1)«|;\n  }», 5000).unref();\n  server.close(() => process.exit(0));`,
        ),
    ],
    [
      'suggestion',
      'logs on the deadline branch',
      CONSUMER +
        onTerm(
          `running = false;\n  ${RACE}\n  if (!finished) «|{\n    ${TIMED_OUT}\n    »process.exit(1);«|\n  }»\n  process.exit(0);`,
        ),
    ],
  ],
  'await-drain': [
    [
      'nothing',
      'does not wait for clients that stay connected',
      STREAMS + onTerm('server.close();\n  process.exit(0);'),
    ],
    [
      'suggestion',
      'keeps the promises of a forEach',
      `${POOL}const pools = [pool];\n${onTerm(`${ARMED}${DRAIN}\n  «pools.forEach|await Promise.all(pools.map»(async (one) => await one.end())«|)»;\n  process.exit(0);`)}`,
    ],
    [
      'suggestion',
      'waits in a helper that is given the server',
      `${SERVER}async function stop(listening) {\n  «listening.close();|${DRAIN.replace('server', 'listening')}»\n}\n${onTerm(`${ARMED}await stop(server);\n  process.exit(0);`)}`,
    ],
    [
      'suggestion',
      'waits for the server, with a bound',
      BUDGETED + onTerm(`«server.close();|${watchdog(LIMIT)}\n  ${DRAIN}»\n  process.exit(0);`, '«|async »()'),
    ],
    ['suggestion', 'awaits a promise', POOL + onTerm(`${ARMED}${DRAIN}\n  «|await »pool.end();\n  process.exit(0);`)],
    [
      'nothing',
      'leaves a function synchronous for its other callers',
      `${SERVER}export function stop() {\n  server.close();\n  process.exit(0);\n}\nprocess.once('SIGTERM', stop);\n`,
    ],
  ],
  'close-resources-last': [
    [
      'suggestion',
      'takes the close out of a Promise.all',
      POOL +
        onTerm(
          `${ARMED}«await Promise.all([new Promise((resolve) => server.close(resolve)), pool.end()]);|${DRAIN}\n  await pool.end();»\n  process.exit(0);`,
        ),
    ],
    [
      'suggestion',
      'puts both copies of a listener right',
      POOL +
        ['SIGTERM', 'SIGINT']
          .map((signal) =>
            onTerm(`${ARMED}«await pool.end();\n  |»${DRAIN}\n  «|await pool.end();\n  »process.exit(0);`).replace(
              'SIGTERM',
              signal,
            ),
          )
          .join(''),
    ],
    [
      'suggestion',
      'moves the close',
      POOL + onTerm(`${ARMED}«await pool.end();\n  |»${DRAIN}\n  «|await pool.end();\n  »process.exit(0);`),
    ],
  ],
  'close-streams-first': [
    [
      'suggestion',
      'moves the loop that ends the clients',
      STREAMS +
        onTerm(
          `${ARMED}«|for (const one of subscribers) one.end();\n  »${DRAIN}\n  «for (const one of subscribers) one.end();\n  |»process.exit(0);`,
        ),
    ],
  ],
  'no-competing-exit': [
    [
      'suggestion',
      'removes the early exit',
      SERVER +
        onTerm(`${ARMED}server.close(() => process.exit(0));`) +
        onTerm("console.log('bye');«\n  process.exit(0);|»"),
    ],
  ],
  'require-drain': [
    [
      'suggestion',
      'closes the server first',
      BUDGETED + onTerm(`«|${watchdog(LIMIT)}\n  ${DRAIN}\n  »process.exit(0);`, '«|async »()'),
    ],
  ],
  'no-reentrant-shutdown': [
    [
      'fix',
      'guards a bounded handler',
      `${POOL}«|let isShuttingDown = false;\n»${onTerm(
        `«|if (isShuttingDown) return;\n  isShuttingDown = true;\n  »${ARMED}await new Promise((resolve, reject) => server.close((error) => (error ? reject(error) : resolve(0))));\n  await pool.end();\n  process.exit(0);`,
      ).replace('once', 'on')}`,
    ],
  ],
  'budget-within-grace': [
    [
      'nothing',
      'leaves a pause for the load balancer',
      SERVER + onTerm(`await new Promise((resolve) => setTimeout(resolve, 60000));\n  ${DRAIN}\n  process.exit(0);`),
    ],
    [
      'suggestion',
      'shortens the constant',
      `${SERVER}const BUDGET_MS = «60 * 1000|28000»;\n${onTerm(`${watchdog('BUDGET_MS')}\n  server.close(() => process.exit(0));`)}`,
    ],
  ],
};

export const EXAMPLES: Example[] = Object.entries(BY_RULE).flatMap(([rule, examples]) =>
  examples.map(([offers, name, program]) => ({ rule, offers, name, program })),
);

export const settingsFor = (rule) => (rule === 'budget-within-grace' ? { grace: '30s' } : {});
