import { spawnSync } from 'node:child_process';
import { chmodSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { FAULTY, FAULTY_TWICE, project, RULE, SPLIT } from './project.js';

const FIX = ['--fix', '--budget', '10s'];

async function fixedText(text) {
  const { run, read } = project({ 'main.js': text });
  await run(...FIX);
  return read('main.js');
}

describe('--fix', () => {
  it('fixes the fault, keeps the mode, leaves no other file, and changes nothing the second time', async () => {
    const { root, at, run, read } = project({ 'main.js': FAULTY });
    chmodSync(at('main.js'), 0o751);
    expect(await run(...FIX)).toMatchObject({ status: 0, stdout: expect.stringContaining('Made 1 fix in 1 file.') });
    const once = read('main.js');
    expect(once).toContain('.unref()');
    expect(statSync(at('main.js')).mode & 0o777).toBe(0o751);
    expect(readdirSync(root)).toEqual(['main.js']);
    expect((await run(...FIX)).stdout).not.toContain('Made');
    expect(read('main.js')).toBe(once);
  });

  it('goes on until a file with two faults has none', async () => {
    const { json } = project({ 'main.js': FAULTY_TWICE });
    expect(await json(...FIX)).toMatchObject({ findings: [], fixes: [{ file: 'main.js', count: 2 }] });
    expect((await json()).findings).toEqual([]);
  });

  it('sees its own edit to a file that registers no handler', async () => {
    const { json } = project(SPLIT);
    expect(await json(...FIX)).toMatchObject({ status: 0, findings: [], fixes: [{ count: 1 }] });
  });

  it.each([
    ['UTF-8 with a mark', (text) => Buffer.from(`\uFEFF${text}`)],
    ['UTF-16LE', (text) => Buffer.from(`\uFEFF${text}`, 'utf16le')],
    ['UTF-16BE', (text) => Buffer.from(`\uFEFF${text}`, 'utf16le').swap16()],
    ['CRLF', (text) => Buffer.from(text.replaceAll('\n', '\r\n'))],
  ])('keeps %s', async (_, save) => {
    const text = `// Grüße 🌍\n${FAULTY}`;
    const { at, run } = project({ 'main.js': save(text) });
    expect((await run(...FIX)).status).toBe(0);
    expect(readFileSync(at('main.js'))).toEqual(save(await fixedText(text)));
  });

  it('refuses a file whose bytes it could not write back, and fixes the others', async () => {
    const latin1 = Buffer.from(`// Grüße\n${FAULTY}`, 'latin1');
    const { at, json } = project({ 'a.js': latin1, 'b.js': FAULTY });
    expect(await json(...FIX)).toMatchObject({
      status: 1,
      findings: [{ file: 'a.js' }],
      fixes: [{ file: 'b.js' }],
      notes: [expect.stringContaining('Did not fix a.js: it is not valid UTF-8')],
    });
    expect(readFileSync(at('a.js'))).toEqual(latin1);
  });

  it('leaves a finding that a comment silences', async () => {
    const text = `/* eslint-disable drain/${RULE} */\n${FAULTY}`;
    expect(await fixedText(text)).toBe(text);
  });
});

describe('--fix-dry-run', () => {
  it.each([
    ['a plain file', FAULTY],
    ['a mark and CRLF', `\uFEFF${FAULTY.replaceAll('\n', '\r\n')}`],
    ['no final line end', FAULTY.trimEnd()],
  ])('writes nothing, and prints a diff that git applies, for %s', async (_, text) => {
    const { root, run, read } = project({ 'src/main.js': text });
    const { status, stdout } = await run('--fix-dry-run', '--budget', '10s');
    expect([status, read('src/main.js')]).toEqual([1, text]);
    expect(spawnSync('git', ['apply'], { cwd: root, input: stdout }).status).toBe(0);
    expect(read('src/main.js')).toBe(await fixedText(text));
  });
});
