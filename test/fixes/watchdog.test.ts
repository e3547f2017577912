import { describe, expect, it } from 'vitest';
import { kubernetes, project } from '../audit/project.js';
import { budget, DEFAULT_BUDGET, IMAGE, LIMIT, onTerm, remedyOf, SERVER, watchdog } from './lint.js';

const CLOSE = 'server.close(() => process.exit(0));';
const UNKNOWN = "the platform's grace period";
const remedy = (text, settings = { grace: '30s' }) => remedyOf('require-drain-timeout', text, settings);

describe('the budget', () => {
  const faulty = SERVER + onTerm(CLOSE);
  const armed = (constant) => SERVER + constant + onTerm(`${watchdog(LIMIT)}\n  ${CLOSE}`);

  it.each([
    ['the grace period less its slack', { grace: '30s' }, budget()],
    ['the configured one', { budget: '5s' }, budget(5000, UNKNOWN)],
    [
      'no longer than the grace period allows',
      { budget: '20s', grace: '10s' },
      budget(9000, 'the grace period of 10 s'),
    ],
    [
      "taken from the deployment's files",
      { files: { ...IMAGE, 'api.yaml': kubernetes(30) } },
      budget(28000, 'the grace period of 30 s\n// (set at api.yaml:8)'),
    ],
  ])('is %s', (_, settings, constant) => {
    expect(remedy(faulty, settings)).toEqual({ fix: armed(constant) });
  });

  it('is a stated default, and only a suggestion, when nothing gives it', () => {
    const says = 'Arm a watchdog that logs and exits 1 after 9 s.';
    expect(remedy(faulty, {})).toEqual({ suggestion: armed(DEFAULT_BUDGET), says });
  });

  it('never cuts a fixed sleep short by itself', () => {
    const rest = `await new Promise((resolve) => setTimeout(resolve, 6000));\n  ${CLOSE}`;
    const after = (constant) => SERVER + constant + onTerm(`${watchdog(LIMIT)}\n  ${rest}`);
    expect(remedy(SERVER + onTerm(rest), { budget: '5s' })).toMatchObject({
      suggestion: after(budget(11000, UNKNOWN)),
    });
    expect(remedy(SERVER + onTerm(rest), { grace: '5s' })).toEqual({});
    expect(remedy(SERVER + onTerm(rest), {})).toMatchObject({ suggestion: after(budget(15000, UNKNOWN)) });
    expect(remedy(SERVER + onTerm(rest))).toEqual({ fix: after(budget()) });
  });
});

describe('the place', () => {
  it('is after the guard of a function that several signals share, and above a comment', () => {
    const program = (armed) => `${SERVER}let stopping = false;
${armed && budget()}function shutdown(signal) {
  if (stopping) return;
  stopping = true;
  console.log(signal);
  ${armed}// eslint-disable-next-line no-console
  ${CLOSE}
}
process.on('SIGTERM', () => shutdown('SIGTERM'));
process.on('SIGINT', () => shutdown('SIGINT'));
`;
    expect(remedy(program(''))).toEqual({ fix: program(`${watchdog(LIMIT)}\n  `) });
  });

  it.each([
    ['a concise body', `process.once('SIGTERM', () => server.close(() => process.exit(0)));\n`],
    ['a concise body on its own line', `process.once('SIGTERM', () =>\n  server.close(() => process.exit(0)),\n);\n`],
    ['a block on one line', `process.once('SIGTERM', () => { ${CLOSE} });\n`],
  ])('is made in %s', (_, handler) => {
    expect(remedy(SERVER + handler)).toEqual({
      fix: SERVER + budget() + onTerm(`${watchdog(LIMIT)}\n  ${CLOSE}`, '()'),
    });
  });

  it('is not in a function that others call too', () => {
    const start = `${SERVER}export async function stop() {\n  await new Promise((resolve) => server.close(resolve));\n}\n`;
    const body = 'await stop();\n  process.exit(0);';
    expect(remedy(start + onTerm(body))).toEqual({ fix: start + budget() + onTerm(`${watchdog(LIMIT)}\n  ${body}`) });
  });

  it('is each of two listeners that are written out', () => {
    const both = (body) => onTerm(body) + onTerm(body).replace('SIGTERM', 'SIGINT');
    expect(remedy(SERVER + both(CLOSE))).toEqual({ fix: SERVER + budget() + both(`${watchdog(LIMIT)}\n  ${CLOSE}`) });
  });

  it('is not where a reload would arm it', () => {
    const program = (armed) => `${SERVER}function onSignal(signal) {
  if (signal === 'SIGHUP') console.log('reloading');
  else ${CLOSE}
}
${armed}process.on('SIGTERM', onSignal);
process.on('SIGHUP', onSignal);
`;
    expect(remedy(program(''))).toEqual({ fix: program(budget() + onTerm(watchdog(LIMIT), '()')) });
  });

  it('is not in an exported function that may return without exiting', () => {
    const start = `${SERVER}export async function stop(stays) {
  await new Promise((resolve) => server.close(resolve));
  if (stays) return;
  process.exit(0);
}
`;
    expect(remedy(start + onTerm('await stop();'))).toEqual({
      fix: start + budget() + onTerm(`${watchdog(LIMIT)}\n  await stop();`),
    });
  });

  it('is a listener of its own when the code only awaits the signal', () => {
    const start = `import { once } from 'node:events';\n${SERVER}`;
    const rest = `await once(process, 'SIGTERM');\n${CLOSE}\n`;
    expect(remedy(start + rest)).toMatchObject({ suggestion: start + budget() + onTerm(watchdog(LIMIT), '()') + rest });
  });

  it('stays in the linted file when the listener is imported', () => {
    const files = { 'stop.js': `${SERVER}export function stop() {\n  ${CLOSE}\n}\n` };
    const [start, rest] = ["import { stop } from './stop.js';\n", "process.on('SIGTERM', stop);\n"];
    expect(remedy(start + rest, { grace: '30s', files })).toEqual({
      fix: start + budget() + onTerm(watchdog(LIMIT), '()') + rest,
    });
  });
});

describe('the code', () => {
  it('reaches past a setTimeout that gives a promise', () => {
    const start = `import { setTimeout } from 'node:timers/promises';\n${SERVER}`;
    expect(remedy(start + onTerm(CLOSE))).toEqual({
      fix: start + budget() + onTerm(`globalThis.${watchdog(LIMIT)}\n  ${CLOSE}`),
    });
  });

  it("uses the handler's own logger", () => {
    const start = `import pino from 'pino';\nconst logger = pino();\n${SERVER}server.on('error', () => logger.error('failed'));\n`;
    const armed = watchdog(LIMIT).replace('console', 'logger');
    expect(remedy(start + onTerm(`logger.info('stopping');\n  ${CLOSE}`))).toEqual({
      fix: start + budget() + onTerm(`logger.info('stopping');\n  ${armed}\n  ${CLOSE}`),
    });
  });

  it('uses the console where the logger has no `error`', () => {
    const start = `const logger = { info: (text) => console.log(text) };\n${SERVER}`;
    expect(remedy(start + onTerm(`logger.info('shutting down');\n  ${CLOSE}`)).fix).toContain(watchdog(LIMIT));
  });

  it('says how many jobs are abandoned where the wait counts them', () => {
    const start = `import { setTimeout as sleep } from 'node:timers/promises';
let active = 0;
const poller = setInterval(async () => { active++; await fetch('http://jobs'); active--; }, 25);
`;
    const body = 'clearInterval(poller);\n  while (active > 0) await sleep(50);\n  process.exit(0);';
    expect(remedy(start + onTerm(body)).fix).toContain('`Shutdown timed out, abandoning ${active} unfinished jobs`');
  });

  it('needs no process global under Deno', () => {
    const program = (armed) => `const server = Deno.serve(() => new Response('ok'));
${armed && budget()}Deno.addSignalListener('SIGTERM', async () => {
  ${armed}await server.shutdown();
  Deno.exit(0);
});
`;
    const armed = `Deno.unrefTimer(${watchdog(LIMIT).replace('process', 'Deno').replace('.unref()', ')')}\n  `;
    expect(remedy(program(''))).toEqual({ fix: program(armed) });
  });
});

describe('an exit that is not ours', () => {
  it('makes it a suggestion beside a library', () => {
    const start = `import { createTerminus } from '@godaddy/terminus';\nimport pg from 'pg';\n${SERVER}const pool = new pg.Pool();\n`;
    const rest = 'createTerminus(server, { onSignal: () => pool.end() });\n';
    expect(remedy(start + rest)).toMatchObject({ suggestion: start + budget() + onTerm(watchdog(LIMIT), '()') + rest });
  });

  it('withholds it in a module that only flushes', () => {
    expect(remedy(`import pg from 'pg';\nexport const pool = new pg.Pool();\n${onTerm('await pool.end();')}`)).toEqual(
      {},
    );
  });

  it('withholds it where a server outlives a clean shutdown, so that it would always fire', () => {
    const start = `import pg from 'pg';\nconst pool = new pg.Pool();\n${SERVER}`;
    expect(remedy(start + onTerm('await pool.end();'))).toEqual({});
  });
});

it('is armed once by --fix, however often that runs', async () => {
  const { run, read } = project({ 'main.js': SERVER + onTerm(CLOSE) });
  for (let pass = 0; pass < 2; pass++) {
    expect((await run('--fix', '--grace', '30s')).status).toBe(0);
    expect(read('main.js')).toBe(SERVER + budget() + onTerm(`${watchdog(LIMIT)}\n  ${CLOSE}`));
  }
});
