import { spawnSync } from 'node:child_process';
import { describe, expect, it } from 'vitest';
import { HELP } from '../../src/audit/arguments.js';
import { showProgress } from '../../src/audit/progress.js';
import { CLI, CORRECT, FAULTY, GIT, kubernetes, manifest, places, project, RULE, SPLIT } from './project.js';

describe('exit status', () => {
  it('is 0 for a correct service, and says what was checked', async () => {
    const { status, stdout } = await project({ 'main.js': CORRECT, 'other.js': '' }).run();
    expect(stdout).toMatch(
      /^safe +main\.js {2}worst case 10 s\n.*\n\nChecked 2 files and 1 service: no findings, 0 gaps\.\n$/,
    );
    expect(status).toBe(0);
  });

  it('is 1 for a fault, shown in a code frame with the chain from the signal', async () => {
    const { status, stdout } = await project(SPLIT).run();
    expect(stdout).toContain(`stop.js:2:3  error  ${RULE}`);
    expect(stdout).toMatch(/> 2 \| {3}server\.close\(.*\n {6}\| {3}\^{12}/);
    expect(stdout).toMatch(/main\.js:4\n.*→ stop.* main\.js:5\n.*→ server\.close.* stop\.js:2\n/);
    expect(status).toBe(1);
  });

  it.each([
    [['--nope'], "Unknown option '--nope'"],
    [['missing'], 'no such file or folder: missing'],
    [['docs'], 'no source files in docs'],
    [['--grace', '30'], '--grace must be a duration with a unit'],
    [['--budget', 'soon'], '--budget must be a duration'],
    [['--preset', 'all'], '--preset must be "recommended" or "strict"'],
    [['--format', 'xml'], '"xml" is not a format'],
    [['--report', 'out.json'], 'write --report <format>=<file>'],
    [['--rule', 'nope=off'], '--rule nope is not a known key'],
    [['--rule', `${RULE}=loud`], `--rule ${RULE} must be "off", "warn" or "error"`],
    [['--max-warnings', 'few'], '--max-warnings must be a whole number'],
    [['--fix', '--fix-dry-run'], 'choose one of'],
    [['--explain', '--format', 'sarif'], '--explain needs the text or json format'],
    [['--baseline', 'absent.json'], 'make one with --update-baseline'],
    [['--report', 'json=docs'], 'could not write'],
  ])('is 2 with a one-line cause for %j', async (args, cause) => {
    const { status, stderr } = await project({ 'main.js': CORRECT, 'docs/a.md': '' }).run(...args);
    expect(stderr).toContain(cause);
    expect(stderr).toMatch(/^drain-audit: .+\n$/);
    expect(status).toBe(2);
  });

  it('passes on warnings until there are more than --max-warnings', async () => {
    const { run } = project({ 'main.js': FAULTY });
    const warn = ['--rule', `${RULE}=warn`];
    expect((await run(...warn)).status).toBe(0);
    expect((await run(...warn, '--max-warnings', '1')).status).toBe(0);
    const { status, stdout } = await run(...warn, '--max-warnings', '0');
    expect(stdout).toContain('Failed: 1 warning, and --max-warnings allows 0.');
    expect(status).toBe(1);
  });
});

describe('gaps', () => {
  it('names a file that does not parse and checks the rest', async () => {
    const { stdout } = await project({ 'broken.js': "process.on('SIGTERM', () => {{ ) ", 'main.js': FAULTY }).run();
    expect(stdout).toMatch(/broken\.js:1 {2}not checked/);
    expect(stdout).toContain('main.js:4:3');
  });

  it('counts them, lists them and can fail on them', async () => {
    const { run, json } = project({ 'main.js': "export const listen = (stop) => process.on('SIGTERM', stop);\n" });
    const gapAbout = (reason) => ({ file: 'main.js', line: 1, reason: expect.stringContaining(reason) });
    const gaps = [gapAbout('Start-up could not be followed'), gapAbout('passed in by a caller')];
    expect(await json()).toMatchObject({ status: 0, summary: { gaps: 2 }, gaps });
    expect((await run()).stdout).toContain('main.js:1  gap');
    expect(await run('--fail-on-gaps')).toMatchObject({ status: 1, stdout: expect.stringContaining('main.js:1  gap') });
  });
});

describe('which files', () => {
  it('skips ignored, built, vendored, minified and test files', async () => {
    const skipped = ['tmp/a.js', 'dist/a.js', 'vendor/a.js', 'a.min.js', 'a.test.js', 'node_modules/a/index.js'];
    const { json } = project({
      ...Object.fromEntries(skipped.map((name) => [name, FAULTY])),
      'packed.js': `${FAULTY.replaceAll('\n', '')}${'void function () {};'.repeat(1000)}`,
      '.gitignore': 'tmp\n',
      'main.js': FAULTY,
    });
    expect(places((await json()).findings)).toEqual([`main.js:4 ${RULE}`]);
  });

  it('checks a test file or an ignored folder that is asked for by name', async () => {
    const { json } = project({ ...GIT, '.gitignore': 'tmp\n', 'tmp/a.js': FAULTY, 'a.test.js': FAULTY });
    expect(places((await json('tmp', 'a.test.js')).findings)).toEqual([`a.test.js:4 ${RULE}`, `tmp/a.js:4 ${RULE}`]);
  });

  it('checks a file once when the paths overlap', async () => {
    const { json } = project({ 'src/main.js': FAULTY });
    expect((await json('.', 'src', 'src/main.js')).summary).toMatchObject({ files: 1, errors: 1 });
  });

  it('gives paths relative to the folder in JSON, and to the working directory in text', async () => {
    const { json, run } = project({ 'api/main.js': FAULTY });
    expect(places((await json('api')).findings)).toEqual([`main.js:4 ${RULE}`]);
    expect((await run('api')).stdout).toContain('api/main.js:4:3');
  });

  it('reads the deployment files of the whole repository for one of its folders', async () => {
    const { json } = project({
      ...GIT,
      'package.json': '{}',
      'src/main.js': CORRECT,
      'deploy/api.yaml': kubernetes(45, 'src/main.js'),
    });
    expect((await json('src')).handlers[0].grace).toMatchObject({ ms: 45_000, at: { file: '../deploy/api.yaml' } });
  });

  it.each([
    ['a fixture', 'fixtures/one'],
    ['a nested repository', 'nested'],
  ])('keeps the settings of the repository around it from %s', async (_, folder) => {
    const files = {
      ...GIT,
      'package.json': manifest({ grace: '7s' }),
      'nested/.git': '',
      [`${folder}/main.js`]: CORRECT,
    };
    expect((await project(files).json(folder)).handlers[0].grace).toBeNull();
  });

  it('keeps handlers apart across repositories', async () => {
    const { handlers, findings } = await project({
      'a/.git': '',
      'a/main.js': FAULTY,
      'b/.git': '',
      'b/main.js': FAULTY,
    }).json();
    expect(new Set(handlers.map(({ id }) => id)).size).toBe(2);
    expect(findings.map(({ handler }) => handler)).toEqual(handlers.map(({ id }) => id));
  });
});

describe('the built command', () => {
  const spawn = (command, cwd) =>
    spawnSync('sh', ['-c', command], { cwd, encoding: 'utf8', env: { ...process.env, CLI, NODE: process.execPath } });

  it('prints its help within 80 columns, and its version', () => {
    expect(spawn('"$NODE" "$CLI" --help', '.')).toMatchObject({ status: 0, stdout: HELP });
    expect(HELP.split('\n').filter((line) => line.length > 80)).toEqual([]);
    expect(spawn('"$NODE" "$CLI" -v', '.').stdout).toMatch(/^\d+\.\d+\.\d+\n$/);
  });

  it('sends all of a long report down a pipe, and is quiet when the reader leaves', () => {
    const { root } = project(Object.fromEntries(Array.from({ length: 80 }, (_, index) => [`s${index}.js`, FAULTY])));
    const { stdout } = spawn('"$NODE" "$CLI" --format json | cat', root);
    expect(stdout.length).toBeGreaterThan(2 ** 16);
    expect(JSON.parse(stdout).findings).toHaveLength(80);
    expect(spawn('"$NODE" "$CLI" --format json | head -c 1', root)).toMatchObject({ stdout: '{', stderr: '' });
  });
});

describe('progress', () => {
  it.each([
    [
      'shows on a terminal after a second, and is then erased',
      true,
      1500,
      '\r\x1b[KChecking file 4 of 9 with shutdown code\r\x1b[K',
    ],
    ['stays away from a short run', true, 900, ''],
    ['stays out of a log', false, 1500, ''],
  ])('%s', (_, isTTY, nowMs, expected) => {
    let written = '';
    const progress = showProgress({ isTTY, write: (text) => (written += text) }, () => nowMs);
    progress.update(3, 9);
    progress.update(4, 9);
    progress.clear();
    expect(written).toBe(expected);
  });
});
