import { spawnSync } from 'node:child_process';
import { stripVTControlCharacters } from 'node:util';
import schema from '@microsoft/jest-sarif/lib/schemas/sarif-2.1.0-rtm.5.json' with { type: 'json' };
import Ajv from 'ajv-draft-04';
import addFormats from 'ajv-formats';
import { describe, expect, it } from 'vitest';
import { FORMAT_NAMES } from '../../src/audit/formats/index.js';
import { CLI, CORRECT, FAULTY, FAULTY_TWICE, GIT, project, RULE, SPLIT } from './project.js';

const ODD_PATH = 'a b,c:d%e#f|[g](h)<i>\n::error::\x1b[2J.js';
const ODD_CODE = FAULTY.replace('close(', 'close(/* \x1b[2J \u202e 100% <b> */ ');
const BROKEN = "process.on('SIGTERM', {{";

const isSarif = addFormats(new Ajv({ strict: false, unicodeRegExp: false })).compile(schema);

async function output(files, format, ...args) {
  return (await project(files).run('--format', format, ...args)).stdout;
}

describe('every format', () => {
  it.each(FORMAT_NAMES)('%s is the same in any checkout, and in a report file beside the text', async (format) => {
    const files = { ...SPLIT, 'b.js': FAULTY, 'c.js': CORRECT };
    const { run, read } = project(files);
    const { status, stdout } = await run('--report', `${format}=out/report`);
    expect(read('out/report')).toBe(await output(files, format));
    expect([status, stdout]).toEqual([1, await output(files, 'text')]);
  });

  it.each(FORMAT_NAMES.filter((format) => format !== 'json'))(
    "%s lets no control character through from users' text",
    async (format) => {
      const printed = await output({ [ODD_PATH]: ODD_CODE }, format);
      expect(printed).toContain(RULE);
      expect(printed.replaceAll('\n', '')).not.toMatch(/[\p{Cc}\u202e]/u);
      expect(printed).not.toMatch(/^::error::/m);
    },
  );

  it.each(['sarif', 'github', 'gitlab', 'markdown'])(
    '%s gives paths from the top of the repository, and omits what is silenced',
    async (format) => {
      const { runWith } = project({
        ...GIT,
        'apps/api/main.js': FAULTY,
        'apps/api/quiet.js': `/* eslint-disable */\n${FAULTY}`,
      });
      const { stdout } = await runWith({ cwd: 'apps' }, 'api', '--format', format);
      expect(stdout).toMatch(/[" =]apps\/api\/main\.js/);
      expect(stdout).not.toMatch(/quiet\.js[":,]/);
    },
  );
});

describe('a file that is written', () => {
  const WRITERS = [
    ['a report', (file) => ['--report', `json=${file}`]],
    ['the baseline', (file) => ['--update-baseline', '--baseline', file]],
  ];

  describe.each(WRITERS)('%s', (_, flagsFor) => {
    it('gets the folders that it lacks', async () => {
      const { run, read } = project({ 'main.js': CORRECT });
      expect((await run(...flagsFor('a/b/c.json'))).status).toBe(0);
      expect(JSON.parse(read('a/b/c.json')).version).toBe(1);
    });

    it.each(['/proc/x', 'main.js/x'])('ends the run with status 2 if its folder is %s', (folder) => {
      // In a process of its own, which can be ended if it never returns.
      const options = { cwd: project({ 'main.js': CORRECT }).root, encoding: 'utf8', timeout: 30_000 };
      const { status, stderr } = spawnSync(process.execPath, [CLI, ...flagsFor(`${folder}/y`)], options);
      expect(stderr).toMatch(new RegExp(`^drain-audit: could not write .*/y: the folder .*${folder} cannot be made`));
      expect(status).toBe(2);
    });
  });
});

describe.each([
  [
    'sarif',
    ({ runs: [{ results, tool }] }) =>
      results.map(({ ruleIndex, message, locations, partialFingerprints }) => ({
        rule: `drain/${tool.driver.rules[ruleIndex].id}`,
        file: locations[0].physicalLocation.artifactLocation.uri,
        message: message.text,
        fingerprint: partialFingerprints['drainFault/v1'],
      })),
  ],
  [
    'gitlab',
    (issues) =>
      issues.map(({ check_name, description, location, fingerprint }) => ({
        rule: check_name,
        file: location.path,
        message: description,
        fingerprint,
      })),
  ],
])('gaps in %s', (format, alertsIn) => {
  const alerts = async (files, ...args) => alertsIn(JSON.parse(await output(files, format, ...args)));

  it('are alerts where a file was not checked', async () => {
    const shown = await alerts({ 'a.js': BROKEN, 'b.js': BROKEN, 'c.js': FAULTY });
    const message = expect.stringContaining('does not parse');
    expect(shown).toMatchObject([
      { rule: `drain/${RULE}`, file: 'c.js' },
      { rule: 'drain/gap', file: 'a.js', message },
      { rule: 'drain/gap', file: 'b.js', message },
    ]);
    expect(new Set(shown.map(({ fingerprint }) => fingerprint)).size).toBe(3);
  });

  it('are otherwise alerts only when asked for, and repeats are told apart', async () => {
    const files = { 'main.js': `import { stop } from 'unknown';\n${"process.on('SIGTERM', stop);\n".repeat(2)}` };
    expect(await alerts(files)).toEqual([]);
    const shown = await alerts(files, '--fail-on-gaps');
    expect(shown).toMatchObject([{ rule: 'drain/gap' }, { rule: 'drain/gap' }]);
    expect(shown[0].fingerprint).not.toBe(shown[1].fingerprint);
  });
});

describe('json', () => {
  it('ties a finding to its handler, and gives the outcomes', async () => {
    const report = await project(SPLIT).json('--grace', '30s');
    expect(report).toMatchObject({
      version: 1,
      summary: { passed: false, files: 2, handlers: 1, errors: 1, warnings: 0 },
      handlers: [
        {
          registrations: [{ file: 'main.js', line: 4 }],
          signals: ['SIGTERM'],
          bounded: false,
          grace: { ms: 30_000 },
          outcomes: { clean: { ending: 'exits', status: 0 }, stuck: { ending: 'hangs' } },
        },
      ],
      findings: [{ rule: RULE, file: 'stop.js', line: 2, column: 3, handler: report.handlers[0].id }],
    });
  });
});

describe('sarif', () => {
  it.each([
    ['findings and gaps', { ...SPLIT, [ODD_PATH]: ODD_CODE, 'broken.js': BROKEN }],
    ['a clean run', { 'main.js': CORRECT }],
  ])('matches the schema for %s', async (_, files) => {
    isSarif(JSON.parse(await output(files, 'sarif')));
    expect(isSarif.errors).toBeNull();
  });

  it('has a code flow from the signal to the fault', async () => {
    const [{ results, tool }] = JSON.parse(await output(SPLIT, 'sarif')).runs;
    const flow = results[0].codeFlows[0].threadFlows[0].locations.map(({ location }) => location.physicalLocation);
    expect(flow.map(({ artifactLocation, region }) => `${artifactLocation.uri}:${region.startLine}`)).toEqual([
      'main.js:4',
      'main.js:5',
      'stop.js:2',
    ]);
    expect(tool.driver.rules[results[0].ruleIndex].id).toBe(RULE);
  });

  it('doubles every brace in a message', async () => {
    const code = `import { flush } from 'ledger';\nprocess.on('SIGTERM', async () => { await flush({ a: 1 }); });`;
    const printed = await output({ 'main.js': code, 'broken.js': "process.on('SIGTERM', () => {" }, 'sarif');
    const texts = printed.match(/(?<="text": ).*/g).join('\n');
    expect(texts).toContain("'}}' expected");
    expect(texts.replace(/\{\{|\}\}/g, '')).not.toMatch(/[{}]/);
  });

  it.each(['\n', '\r\n'])('ends a finding of several lines where its first does, at %j', async (lineEnd) => {
    const code = FAULTY.replace('server.close', 'server\n.close').replaceAll('\n', lineEnd);
    const [{ results }] = JSON.parse(await output({ 'main.js': code }, 'sarif')).runs;
    expect(results[0].locations[0].physicalLocation.region).toEqual({
      startLine: 4,
      startColumn: 3,
      endLine: 4,
      endColumn: '  server'.length + 1,
    });
  });

  it('encodes a path as a URI', async () => {
    const [{ results }] = JSON.parse(await output({ [ODD_PATH]: FAULTY }, 'sarif')).runs;
    const url = new URL(results[0].locations[0].physicalLocation.artifactLocation.uri, 'file:///');
    expect(decodeURIComponent(url.pathname)).toBe(`/${ODD_PATH}`);
  });
});

describe('github', () => {
  it('escapes properties, and prints errors before warnings', async () => {
    const warns = JSON.stringify({ drain: { rules: { [RULE]: 'warn' } } });
    const printed = await output({ 'a/package.json': warns, 'a/main.js': FAULTY, 'z,1:%.js': FAULTY }, 'github');
    expect(printed.split('\n')).toEqual([
      expect.stringMatching(
        /^::error file=z%2C1%3A%25\.js,line=4,col=3,endColumn=\d+,title=drain\/require-drain-timeout::./,
      ),
      expect.stringMatching(/^::warning file=a\/main\.js,/),
      'Checked 2 files and 2 services: 1 error, 1 warning, 0 gaps.',
      '',
    ]);
  });
});

describe('gitlab', () => {
  it('has fingerprints that differ for repeats and survive moved lines', async () => {
    const issuesOf = async (text) => JSON.parse(await output({ 'main.js': text }, 'gitlab'));
    const [first, second] = await issuesOf(FAULTY_TWICE);
    expect(first).toMatchObject({
      check_name: `drain/${RULE}`,
      severity: 'major',
      location: { path: 'main.js', lines: { begin: 4 } },
    });
    expect(first.fingerprint).not.toBe(second.fingerprint);
    expect((await issuesOf(`\n\n${FAULTY_TWICE}`)).map(({ fingerprint }) => fingerprint)).toEqual([
      first.fingerprint,
      second.fingerprint,
    ]);
  });
});

describe('markdown', () => {
  it('has a row for each service, with its name kept as text', async () => {
    const printed = await output({ 'api|<b>.js': FAULTY, 'worker.js': CORRECT }, 'markdown', '--grace', '30s');
    expect(
      printed
        .split('\n')
        .filter((line) => line.startsWith('|'))
        .slice(2),
    ).toEqual([
      expect.stringMatching(
        /^\| api\\\|\\<b\\>\.js \| faulty \| unbounded \| 30 s .*grace.* \| yes \| yes \| no \| 1 error \|$/,
      ),
      expect.stringMatching(/^\| worker\.js \| safe \| 10 s \| 30 s .*grace.* \| yes \| yes \| yes \| none \|$/),
    ]);
  });
});

describe('--explain', () => {
  const explain = async (files, host, ...args) => (await project(files).runWith(host, '--explain', ...args)).stdout;

  it('shows a bounded wait against the grace period', async () => {
    const printed = await explain({ 'main.js': CORRECT }, {}, '--grace', '30s');
    const stuck = printed.slice(printed.indexOf('When a job is stuck'));
    expect(printed).toContain('Worst case: 10 s. Grace period: 30 s');
    expect(stuck).toMatch(/drain +server\.close.* main\.js:8 █+ +│ ≤ 10 s/);
    expect(stuck).toContain('Exits with status 1 at 10 s, with 20 s to spare.');
  });

  it('shows a wait that never ends, and an exit that comes too late', async () => {
    expect(await explain({ 'main.js': FAULTY }, {}, '--grace', '30s')).toMatch(
      /█+▶ for ever\n {2}Never exits: the platform kills it at 30 s/,
    );
    expect(await explain({ 'main.js': CORRECT }, {}, '--grace', '5s')).toContain('but the platform kills it at 5 s.');
  });

  it('fits 80 columns, however long the names', async () => {
    const long = 'aVeryLongName'.repeat(8);
    const printed = await explain(
      { [`${long}.js`]: CORRECT.replaceAll('server', long) },
      { columns: 80 },
      '--grace',
      '2m',
    );
    expect(
      stripVTControlCharacters(printed)
        .split('\n')
        .filter((line) => line.length > 80),
    ).toEqual([]);
  });

  it.each([
    [true, { columns: 80 }],
    [false, { columns: 80, env: { NO_COLOR: '1' } }],
    [false, {}],
    [true, { env: { FORCE_COLOR: '1' } }],
  ])('has colour: %s, given %j', async (isColoured, host) => {
    expect((await explain({ 'main.js': CORRECT }, host)).includes('\x1b[')).toBe(isColoured);
  });

  it('adds the timelines to the JSON', async () => {
    const { handlers } = await project({ 'main.js': FAULTY }).json('--explain');
    expect(handlers[0].timelines.stuck).toContainEqual(
      expect.objectContaining({ kind: 'drain', file: 'main.js', line: 4, endMs: null }),
    );
  });
});
