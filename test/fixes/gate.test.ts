import { lstatSync, symlinkSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { FAULTY, GIT, kubernetes, manifest, project } from '../audit/project.js';
import { eslintIn } from '../eslint/lint.js';
import { budget, CONSUMER, IMAGE, LIMIT, onTerm, SERVER, TIMED_OUT, watchdog } from './lint.js';

const CLOSE = 'server.close(() => process.exit(0));';
const GRACE = { 'package.json': manifest({ grace: '30s' }) };

/** What each front door offers for a rule's one finding, on which they must agree, and what `--fix` then does. */
async function outcomeOf(files, rule = 'require-drain-timeout', file = 'main.js') {
  const { root, json, read } = project({ ...GIT, ...IMAGE, 'package.json': manifest({}), ...files });
  const [{ messages }] = await eslintIn(root, [{ rules: { [`drain/${rule}`]: 'error' } }]).lintFiles(file);
  const linted = messages.filter(({ ruleId }) => ruleId === `drain/${rule}`);
  const audited = (await json('--rule', `${rule}=error`)).findings.filter((finding) => finding.rule === rule);
  expect(audited).not.toEqual([]);
  expect(linted.map(({ fix }) => fix !== undefined)).toEqual([audited[0].fixable]);
  const { notes } = await json('--fix', '--rule', `${rule}=error`);
  const text = read(file);
  expect(text !== files[file]).toBe(audited[0].fixable);
  return { offers: audited[0].fixable ? 'fix' : audited[0].suggestions.length > 0 && 'suggestion', text, notes };
}

const heldBack = (why) => ({ offers: 'suggestion', notes: [expect.stringContaining(why)] });

describe('a time limit', () => {
  const other = (seconds, entry = 'main.js') => kubernetes(seconds, entry).replaceAll('name: api', 'name: video');
  const deployed = { 'main.js': FAULTY, 'api.yaml': kubernetes(30) };

  it.each([
    ['two deployments that agree', { 'video.yaml': other(30) }, 28000],
    ['a `budget` that fits both', { 'video.yaml': other(600), 'package.json': manifest({ budget: '20s' }) }, 20000],
    ['a `grace` beside an unread deployment', { 'job.nomad': 'job "api" {}', ...GRACE }, 28000],
    ['a service whose neighbour has longer', { 'video.js': SERVER, 'video.yaml': other(600, 'video.js') }, 28000],
  ])('is written for %s', async (_, files, ms) => {
    const { text } = await outcomeOf({ ...deployed, ...files });
    expect(text).toContain(`const ${LIMIT} = ${ms};`);
    expect(text).toContain(watchdog(LIMIT));
  });

  it.each([
    ['two deployments that differ', { 'video.yaml': other(600) }],
    ['an unwritten default', { 'api.yaml': kubernetes(30).replace(/.*terminationGrace.*\n/, '') }],
    [
      "PM2's default beside a stated one",
      { 'ecosystem.config.cjs': "module.exports = { apps: [{ script: 'main.js' }] };" },
    ],
    [
      'a `budget` that only one has room for',
      { 'video.yaml': other(600), 'package.json': manifest({ budget: '60s' }) },
    ],
    ['a deployment in a format that is not read', { 'job.nomad': 'job "api" {}' }],
    ['a deployment that does not parse', { 'video.yaml': `${other(600)}\t- {` }],
  ])('is only suggested for %s', async (_, files) => {
    expect(await outcomeOf({ ...deployed, ...files })).toMatchObject({ offers: 'suggestion' });
  });

  const services = (...graces) => ({
    'stop.js': `export function onStop(server) {\n${onTerm(CLOSE)}}\n`,
    ...Object.fromEntries(
      graces.flatMap((seconds, index) => [
        [`s${index}.js`, `import { onStop } from './stop.js';\n${SERVER}onStop(server);\n`],
        ...(seconds ? [[`s${index}.yaml`, kubernetes(seconds, `s${index}.js`)]] : []),
      ]),
    ),
  });

  it('is written into a shared handler only if the last service agrees too', async () => {
    expect(await outcomeOf(services(5, 5, 5, 5), undefined, 'stop.js')).toMatchObject({ offers: 'fix' });
    expect(await outcomeOf(services(5, 5, 5, 300), undefined, 'stop.js')).toMatchObject(heldBack('time limit'));
  });

  it("is not written into a function that another package's handler calls", async () => {
    const stop = `export function stop(server) {\n  ${CLOSE}\n}\n`;
    const { json, write } = project({
      ...GIT,
      ...IMAGE,
      'package.json': '{ "workspaces": ["*"] }',
      'api/package.json': '{}',
      'api/main.js': `${SERVER}${stop}process.once('SIGTERM', () => stop(server));\n`,
      'api.yaml': kubernetes(30, 'api/main.js'),
      'video/package.json': '{}',
      'video/main.js': `import { stop } from '../api/main.js';\n${SERVER}${onTerm('stop(server);')}`,
      'video.yaml': other(600, 'video/main.js'),
    });
    expect((await json('api', '--fix')).fixes).toEqual([]);
    write('video.yaml', other(30, 'video/main.js'));
    expect((await json('api', '--fix')).fixes).toMatchObject([{ file: 'main.js' }]);
  });
});

describe('a reload', () => {
  it('does not arm the watchdog of a function that it shares', async () => {
    const shared = `${SERVER}function onSignal(signal) {\n  if (signal === 'SIGTERM') ${CLOSE}\n}\n`;
    const rest = "process.on('SIGTERM', onSignal);\nprocess.on('SIGHUP', onSignal);\n";
    expect((await outcomeOf({ ...GRACE, 'main.js': shared + rest })).text).toBe(
      shared + budget() + onTerm(watchdog(LIMIT), '()') + rest,
    );
  });

  it.each(['SIGHUP', 'SIGUSR2', 'SIGINT'])('by %s holds back a watchdog that it would arm', async (signal) => {
    const text = `${SERVER}const STOPS = new Set(['SIGTERM']);
function onSignal(signal) {
  if (STOPS.has(signal)) {
    ${CLOSE}
  }
  console.log(signal);
}
process.on('SIGTERM', onSignal);
process.on('${signal}', onSignal);
`;
    expect(await outcomeOf({ ...GRACE, 'main.js': text })).toMatchObject(heldBack(`on ${signal},`));
  });

  it('lets a watchdog into a function that stops on SIGHUP too', async () => {
    const text = `${SERVER}for (const signal of ['SIGTERM', 'SIGHUP']) {\n  process.once(signal, () => {\n    ${CLOSE}\n  });\n}\n`;
    expect(await outcomeOf({ ...GRACE, 'main.js': text })).toMatchObject({ offers: 'fix' });
  });

  const guardable = (reload) => `import pg from 'pg';
const pool = new pg.Pool();
${SERVER}let generation = 0;
async function onSignal(signal) {
  if (signal !== 'SIGTERM') {
    ${reload}
    return;
  }
  ${watchdog(5000)}
  await new Promise((resolve, reject) => server.close((error) => (error ? reject(error) : resolve(0))));
  await pool.end();
  process.exit(0);
}
process.on('SIGTERM', onSignal);
process.on('SIGHUP', onSignal);
`;

  it.each([
    ['a second reload', "console.log('reloading');", 'on SIGHUP, the reload'],
    ['the stop that follows it', 'generation++;', 'on SIGTERM after SIGHUP'],
  ])('holds back a guard that would swallow %s', async (_, reload, why) => {
    expect(await outcomeOf({ 'main.js': guardable(reload) }, 'no-reentrant-shutdown')).toMatchObject(heldBack(why));
  });
});

describe('a timer', () => {
  const body = 'running = false;\n  await consuming;';

  it('holds the process where the stuck wait would not', async () => {
    const { text } = await outcomeOf({ ...GRACE, 'main.js': CONSUMER + onTerm(`${body}\n  process.exit(0);`) });
    expect(text).toContain(watchdog(LIMIT).replace('.unref()', ''));
  });

  it.each([
    ['a clean stop does not exit', body],
    ['a failure does not exit', `try {\n${body}\nprocess.exit(0);\n} catch (error) {\nconsole.error(error);\n}`],
  ])('is only suggested where it cannot, because %s', async (_, steps) => {
    expect(await outcomeOf({ ...GRACE, 'main.js': CONSUMER + onTerm(steps) })).toMatchObject(
      heldBack('nothing keeps the process alive'),
    );
  });
});

it('arms a watchdog where a failed drain used to hang', async () => {
  const start = `import { Worker } from 'bullmq';\nconst worker = new Worker('mail', (job) => fetch(job.data.url));\n${SERVER}`;
  const body = `try {\n    await worker.close();\n    ${CLOSE}\n  } catch (error) {\n    console.error(error);\n  }`;
  expect(await outcomeOf({ ...GRACE, 'main.js': start + onTerm(body) })).toMatchObject({ offers: 'fix' });
});

it('holds back an edit that brings a finding of a rule that is off', async () => {
  const text = `import { once } from 'node:events';\n${SERVER}const stop = new AbortController();\n${onTerm(`stop.abort();
  const limit = AbortSignal.any([stop.signal, AbortSignal.timeout(5000)]);
  ${CLOSE}
  await once(limit, 'abort');
  ${TIMED_OUT}
  process.exit(0);`)}`;
  expect(await outcomeOf({ 'main.js': text }, 'no-aborted-budget')).toMatchObject(heldBack('distinct-exit-code'));
});

it.each([
  [
    'stop',
    'stop-intake-first',
    `import { setTimeout as sleep } from 'node:timers/promises';
let active = 0;
const poller = setInterval(async () => { active++; await fetch('http://jobs'); active--; }, 25);
${onTerm(`${watchdog(5000)}\n  ops.quiesce();\n  while (active > 0) await sleep(50);\n  clearInterval(poller);\n  process.exit(0);`)}`,
  ],
  [
    'exit',
    'clear-budget-timer',
    SERVER + onTerm(`${watchdog(5000).replace('.unref()', '')}\n  server.close(() => ops.leave());`),
  ],
  [
    'log',
    'report-abandoned-work',
    SERVER + onTerm(`setTimeout(() => {\n    ops.endSpan();\n    process.exit(1);\n  }, 5000).unref();\n  ${CLOSE}`),
  ],
])("only suggests an edit where an unknown package's %s may be the cure", async (_, rule, text) => {
  const files = { 'main.js': `import ops from 'company-ops';\n${text}` };
  expect(await outcomeOf(files, rule)).toMatchObject({ offers: 'suggestion' });
});

describe('a file and a link to it', () => {
  function linked(files) {
    const made = project({ 'common/main.js': FAULTY, ...files });
    symlinkSync('common/main.js', made.at('main.js'));
    return made;
  }

  it('are fixed once', async () => {
    const { json, read, at } = linked(GRACE);
    expect(await json('--fix')).toMatchObject({ status: 0, fixes: [{ count: 1 }] });
    expect(read('main.js').match(/setTimeout/g)).toHaveLength(1);
    expect(lstatSync(at('main.js')).isSymbolicLink()).toBe(true);
  });

  it('are not fixed for one name if the other is deployed with longer', async () => {
    const { json } = linked({ ...IMAGE, 'a.yaml': kubernetes(5, 'common/main.js'), 'b.yaml': kubernetes(600) });
    expect(await json('--fix')).toMatchObject({
      fixes: [],
      notes: expect.arrayContaining([expect.stringContaining('time limit')]),
    });
  });
});

it('is asked again by ESLint when another deployment appears', async () => {
  const { root, write } = project({ ...IMAGE, 'package.json': '{}', 'main.js': FAULTY, 'api.yaml': kubernetes(30) });
  const fixable = async () => (await eslintIn(root).lintFiles('main.js'))[0].fixableErrorCount;
  expect([await fixable(), await fixable()]).toEqual([1, 1]);
  write('job.nomad', 'job "api" {}');
  expect(await fixable()).toBe(0);
});

it('makes ESLint rehearse between two fixes, so that one watchdog serves both listeners', async () => {
  const admin = 'const admin = http.createServer((request, response) => response.end()).listen(8081);\n';
  const text = SERVER + admin + onTerm('server.close();') + onTerm('admin.close();');
  const { root } = project({ ...GRACE, 'main.js': text });
  const [{ output, messages }] = await eslintIn(root, [], { fix: true }).lintFiles('main.js');
  expect([output.match(/setTimeout/g).length, messages]).toEqual([1, []]);
});
