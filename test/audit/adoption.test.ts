import { readdirSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { CORRECT, FAULTY, FAULTY_TWICE, GIT, manifest, places, project, RULE, SPLIT } from './project.js';

describe('the baseline', () => {
  it('accepts old findings, fails on a new one, and passes once that is fixed', async () => {
    const { root, run, json, write, read } = project({ 'old.js': FAULTY });
    expect((await run()).status).toBe(1);
    expect((await run('--update-baseline')).status).toBe(0);
    expect(JSON.parse(read('drain-baseline.json'))).toEqual({
      version: 1,
      entries: [{ rule: RULE, file: 'old.js', code: 'server.close', count: 1 }],
    });
    expect(readdirSync(root).sort()).toEqual(['drain-baseline.json', 'old.js']);

    write('new.js', FAULTY);
    const failed = await json();
    expect(places(failed.findings)).toEqual([`new.js:4 ${RULE}`]);
    expect(failed).toMatchObject({ status: 1, suppressed: [{ file: 'old.js', suppression: { kind: 'baseline' } }] });

    write('new.js', CORRECT);
    expect(await run()).toMatchObject({ status: 0, stdout: expect.stringContaining('1 in the baseline') });
  });

  it('survives moved lines, new indentation and new line ends', async () => {
    const { run, json, write } = project({ 'main.js': FAULTY });
    await run('--update-baseline');
    write(
      'main.js',
      `// A comment\n\n${FAULTY}`
        .replace('  server', '\t\tserver')
        .replace('() => process', '()=>process')
        .replaceAll('\n', '\r\n'),
    );
    expect(await json()).toMatchObject({ status: 0, staleBaseline: [] });
  });

  it('does not stretch one entry over a second fault with the same code', async () => {
    const { run, json, write } = project({ 'main.js': FAULTY });
    await run('--update-baseline');
    write('main.js', FAULTY_TWICE);
    expect((await json()).summary).toMatchObject({ passed: false, suppressed: 1 });
  });

  it('says which entries are stale, without failing, and drops them on an update', async () => {
    const { run, write, read } = project({ 'main.js': FAULTY });
    await run('--update-baseline');
    write('main.js', CORRECT);
    expect(await run()).toMatchObject({
      status: 0,
      stdout: expect.stringMatching(/1 baseline entry is stale.*\n {2}main\.js/),
    });
    await run('--update-baseline');
    expect(JSON.parse(read('drain-baseline.json')).entries).toEqual([]);
  });

  it('leaves alone the entries that a run does not cover, from any working directory', async () => {
    const { run, runWith, json, read } = project({ ...GIT, 'a/main.js': FAULTY, 'b/main.js': FAULTY });
    await run('--update-baseline');
    const whole = read('drain-baseline.json');
    expect((await json('a')).staleBaseline).toEqual([]);
    expect((await json('--rule', `${RULE}=off`)).staleBaseline).toEqual([]);
    expect((await runWith({ cwd: 'a' }, '--baseline', '../drain-baseline.json', '--update-baseline')).status).toBe(0);
    expect(read('drain-baseline.json')).toBe(whole);
  });

  it.each([
    ['{ "version": 2, "entries": {} }', 'has format version 2'],
    ['{ "version": 1, "entries": [{ "rule": "a" }] }', '"entries.0.file" is missing or wrong'],
    ['{ "name": "api" }', 'is not a baseline'],
    ['{\n<<<<<<< HEAD\n', 'has a merge conflict'],
    ['', 'is not valid JSON'],
  ])('refuses %j and does not overwrite it', async (text, cause) => {
    const { run, read } = project({ 'main.js': FAULTY, 'known.json': text });
    const { status, stderr } = await run('--baseline', 'known.json', '--update-baseline');
    expect(stderr).toContain(cause);
    expect([status, read('known.json')]).toEqual([2, text]);
  });
});

describe('comments', () => {
  it('puts the reason and the place of the comment in the JSON', async () => {
    const text = FAULTY.replace(
      '  server',
      `  // eslint-disable-next-line drain/${RULE} -- runs on a laptop\n  server`,
    );
    const { status, findings, suppressed } = await project({ 'main.js': text }).json();
    expect([status, findings]).toEqual([0, []]);
    expect(suppressed[0].suppression).toEqual({
      kind: 'comment',
      file: 'main.js',
      line: 4,
      reason: 'runs on a laptop',
    });
  });

  it.each([
    ['main.js', 'stop(server);'],
    ['stop.js', 'exit(0));'],
  ])('silences a fault that spans files from %s', async (file, code) => {
    const text = SPLIT[file].replace(code, `${code} // eslint-disable-line drain/${RULE}`);
    expect((await project({ ...SPLIT, [file]: text }).json()).summary).toMatchObject({ errors: 0, suppressed: 1 });
  });

  it('silences a deployment check from a Dockerfile', async () => {
    const dockerfile = (comment) =>
      `FROM node:22\nCOPY . .\n${comment}\nCMD ["sh", "-c", "node main.js; echo stopped"]\n`;
    const { json, write } = project({
      'package.json': '{}',
      'main.js': CORRECT,
      Dockerfile: dockerfile('# drain-disable-next-line other-rule'),
    });
    expect(places((await json()).findings)).toEqual(['Dockerfile:4 forward-stop-signal']);
    write('Dockerfile', dockerfile('# drain-disable-next-line forward-stop-signal -- a batch job'));
    expect(await json()).toMatchObject({ findings: [], suppressed: [{ suppression: { reason: 'a batch job' } }] });
  });

  it('silences a deployment check from YAML, but not from inside a string', async () => {
    const compose = (tail) =>
      `services:\r\n  api:\r\n    build: .\r\n    command: ['sh', '-c', 'node main.js; echo ${tail}\r\n`;
    const { json, write } = project({
      'package.json': manifest({ grace: '30s' }),
      'main.js': CORRECT,
      Dockerfile: 'FROM node:22\nCOPY . .\n',
      'compose.yaml': compose("a # drain-disable-line forward-stop-signal -- no']"),
    });
    expect(places((await json()).findings)).toEqual(['compose.yaml:4 forward-stop-signal']);
    write('compose.yaml', compose("a'] # drain-disable-line forward-stop-signal"));
    expect((await json()).summary).toMatchObject({ errors: 0, suppressed: 1 });
  });
});
