import { describe, expect, it } from 'vitest';
import { CORRECT, FAULTY, GIT, kubernetes, manifest, places, project, RULE } from './project.js';

const DEAF = `import http from 'node:http';
http.createServer((request, response) => response.end()).listen(8080);
`;
const CLEANS_UP = `import { db } from 'database';
process.on('SIGTERM', async () => { await db.close(); });
`;
const UNSEEN_STOP = `import http from 'node:http';
import { stopServer } from 'unknown';
const server = http.createServer((request, response) => response.end()).listen(8080);
process.on('SIGTERM', async () => {
  setTimeout(() => { console.error('timed out'); process.exit(1); }, 5000).unref();
  await stopServer(server);
  process.exit(0);
});
`;

const withPackage = (fields) => ({ 'package.json': JSON.stringify({ type: 'module', ...fields }) });
const verdicts = ({ services }) => services.map(({ name, verdict }) => `${verdict} ${name}`);

describe('a tool', () => {
  it.each([
    ['an example', 'examples/a/main.js', { 'examples/a/main.js': FAULTY }],
    [
      'what a build script runs',
      'pack.js',
      { 'pack.js': FAULTY, ...withPackage({ scripts: { build: 'node pack.js' } }) },
    ],
    ['a command with no intake', 'cli.js', { 'cli.js': CLEANS_UP, ...withPackage({ bin: 'cli.js' }) }],
    ['a program that only minds Ctrl-C', 'sync.js', { 'sync.js': CLEANS_UP.replace('SIGTERM', 'SIGINT') }],
  ])('gets no findings until it is named: %s', async (_, entry, files) => {
    const { json } = project(files);
    expect(await json()).toMatchObject({ findings: [], gaps: [], services: [], tools: [entry] });
    expect((await json(entry)).findings).toContainEqual(expect.objectContaining({ rule: RULE }));
  });

  it.each([
    ['the setting', { 'package.json': manifest({ services: ['scripts/main.js'] }) }],
    ['a deployment', { 'deploy.yaml': kubernetes(30, 'scripts/main.js') }],
    ['a start script', withPackage({ scripts: { start: 'node scripts/main.js' } })],
  ])('is made a service by %s', async (_, files) => {
    const report = await project({ 'scripts/main.js': FAULTY, ...files }).json();
    expect([verdicts(report), report.tools]).toEqual([['faulty scripts/main.js'], []]);
  });

  it('is not what a development script watches', async () => {
    const report = await project({
      'api.js': FAULTY,
      ...withPackage({ scripts: { dev: 'node --watch api.js' } }),
    }).json();
    expect(verdicts(report)).toEqual(['faulty api.js']);
  });

  it("is not a service's own file in a side folder", async () => {
    const report = await project({ 'main.js': "import './tools/server.js';\n", 'tools/server.js': FAULTY }).json();
    expect(places(report.findings)).toEqual([`tools/server.js:4 ${RULE}`]);
  });

  it('cannot be named by a path that does not exist', async () => {
    const { status, stderr } = await project({
      'main.js': CORRECT,
      'package.json': manifest({ services: ['x.js'] }),
    }).run();
    expect([status, stderr]).toEqual([2, expect.stringContaining('x.js, which does not exist')]);
  });
});

describe('the rows', () => {
  const FILES = {
    ...withPackage({}),
    'a.js': CORRECT,
    'b.js': UNSEEN_STOP,
    'src/c.js': DEAF,
    'deploy.yaml': kubernetes(30, 'src/c.js'),
  };

  it('give each service its answer, handler or not, the worst first', async () => {
    const report = await project(FILES).json();
    expect(verdicts(report)).toEqual(['faulty src/c.js', 'unknown b.js', 'safe a.js']);
    expect(report.services).toMatchObject([
      { handled: false, handlers: [], grace: { ms: 30_000 }, intakes: [{ drained: 'no' }] },
      { intakes: [{ drained: 'unknown' }] },
      { worstCaseMs: 10_000, intakes: [{ stopped: 'yes', drained: 'yes', bounded: 'yes' }] },
    ]);
  });

  it('open the text', async () => {
    expect((await project(FILES).run()).stdout).toMatch(
      /^faulty +src\/c\.js {2}no SIGTERM handler, grace 30 s; 1 error\n +✗ stopped/,
    );
  });

  it('have one for each subcommand that takes work', async () => {
    const action = (name, code) => `program.command('${name}').action(() => {\n${code.replace(/^import.*/, '')}});`;
    const imports = "import http from 'node:http';\nimport { program } from 'commander';";
    const report = await project({
      'cli.js': [imports, action('api', CORRECT), action('web', FAULTY)].join('\n'),
    }).json();
    expect(verdicts(report)).toEqual(['faulty cli.js web', 'safe cli.js api']);
  });

  it('take in what a start script preloads', async () => {
    const scripts = { start: 'node --import ./traces.js main.js' };
    const report = await project({ 'main.js': CORRECT, 'traces.js': CLEANS_UP, ...withPackage({ scripts }) }).json();
    expect(report.services).toMatchObject([{ name: 'main.js', handlers: { length: 2 } }]);
  });
});

describe('one fault', () => {
  it('has one report for all the services that lead to it', async () => {
    const entry = "import './shared.js';\n";
    const { findings } = await project({ 'a.js': entry, 'b.js': entry, 'shared.js': FAULTY }).json();
    expect(findings).toMatchObject([{ file: 'shared.js', services: ['a.js', 'b.js'] }]);
  });

  it('is all the waits that one watchdog would bound', async () => {
    const { findings } = await project({ 'main.js': CLEANS_UP + FAULTY.replace('() => process.exit(0)', '') }).json();
    expect(findings.filter(({ rule }) => rule === RULE)).toMatchObject([{ line: 6, handlers: { length: 2 } }]);
  });

  it('is not the missing handlers of two services', async () => {
    const entry = "import './shared.js';\n";
    const scripts = { start: 'node a.js', worker: 'node b.js' };
    const report = await project({
      'a.js': entry,
      'b.js': entry,
      'shared.js': DEAF,
      ...withPackage({ scripts }),
    }).json();
    expect(places(report.findings)).toEqual(['a.js:1 handle-stop-signal', 'b.js:1 handle-stop-signal']);
  });
});

describe('a gap', () => {
  it('names what it leaves open and what closes it', async () => {
    const { gaps } = await project({ 'main.js': UNSEEN_STOP }).json();
    expect(gaps).toMatchObject([
      { line: 6, verdict: 'drained', services: ['main.js'], remedy: expect.stringContaining('"stopServer"') },
    ]);
  });

  it('is closed by the setting that it names: a mere stop drains nothing', async () => {
    const report = await project({
      'main.js': UNSEEN_STOP,
      'package.json': manifest({ intakeStops: ['stopServer'] }),
    }).json();
    expect([report.gaps, verdicts(report)]).toEqual([[], ['faulty main.js']]);
  });

  it.each([
    ['// drain-disable-next-line gap -- checked\n', 0],
    ['// eslint-disable-next-line\n', 1],
  ])('is accepted only by a comment that names it: %j', async (comment, status) => {
    const report = await project({ 'main.js': UNSEEN_STOP.replace('  await', `${comment}  await`) }).json(
      '--fail-on-gaps',
    );
    expect([report.status, verdicts(report)]).toEqual([status, ['unknown main.js']]);
  });

  it('that only a trial closes waits until the errors are fixed, and no longer', async () => {
    const { json } = project({ 'main.js': CLEANS_UP });
    expect(await json()).toMatchObject({ status: 1, gaps: [], deferredGaps: { length: 1 } });
    expect((await json('--show-gaps')).gaps).toHaveLength(1);
    expect(await json('--update-baseline')).toMatchObject({ status: 0, gaps: { length: 1 } });
  });
});

it('the baseline is written at the root, and found from any folder', async () => {
  const { runWith, read } = project({ ...GIT, 'apps/a/main.js': FAULTY });
  await runWith({ cwd: 'apps/a' }, '--update-baseline');
  expect(JSON.parse(read('drain-baseline.json')).entries).toMatchObject([{ file: 'apps/a/main.js' }]);
  for (const cwd of ['.', 'apps', 'apps/a']) expect((await runWith({ cwd })).status).toBe(0);
});

it('--explain draws all the listeners of a service in one timeline, which ends at the first exit', async () => {
  const code = `${CORRECT}process.on('SIGTERM', () => process.exit(0));\nprocess.on('SIGTERM', () => console.log('late'));\n`;
  const { json, run } = project({ 'main.js': code });
  const [{ timelines }] = (await json('--explain')).services;
  expect(timelines.map(({ clean }) => clean.map(({ kind }) => kind).filter((kind) => kind !== 'watchdog'))).toEqual([
    ['handler', 'stop-intake', 'drain', 'handler', 'exit'],
  ]);
  expect((await run('--explain')).stdout).toMatch(/drain .* cut off\n[^]*The work of .*\n?.* cut\s+off/);
});
