import { spawnSync } from 'node:child_process';
import { availableParallelism } from 'node:os';
import path from 'node:path';
import { describe, expect, it } from 'vitest';
import { FAULTY, project, RULE, SPLIT } from '../audit/project.js';

const PLUGIN = path.resolve(import.meta.dirname, '../../dist/plugin.js');

/**
 * Lints many files, saves a helper, and lints one again, in a process of its own: only a main thread starts the helper.
 * Given a signal, it sends that to the helper just before the first file with a handler.
 */
const SCRIPT = `
import { spawnSync } from 'node:child_process';
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { ESLint } from ${JSON.stringify(import.meta.resolve('eslint'))};
import drain from ${JSON.stringify(PLUGIN)};

const eslint = new ESLint({ overrideConfigFile: true, overrideConfig: [drain.configs.recommended] });
const found = [];
let helper = 0;
async function lint(filePath) {
  const [{ messages }] = await eslint.lintText(readFileSync(filePath, 'utf8'), { filePath });
  found.push(...messages.map(({ ruleId, suggestions }) => [filePath, ruleId, suggestions?.length ?? 0]));
}
for (const file of readdirSync('.').filter((name) => name.endsWith('.js'))) {
  if (file === 'main.js') {
    helper = Number(spawnSync('pgrep', ['-P', process.pid, '-f', 'helper'], { encoding: 'utf8' }).stdout);
    if (helper && process.argv[2]) process.kill(helper, process.argv[2]);
  }
  await lint(file);
}
if (helper && process.argv[2] === 'SIGSTOP') process.kill(helper, 'SIGCONT');
writeFileSync('stop.js', readFileSync('stop.js', 'utf8').replace(/\\{\\n/, '{ return;\\n'));
found.push('saved');
await lint('main.js');
const isHere = Object.keys(createRequire(import.meta.url).cache).some((file) => file.includes('ts-morph'));
console.log(JSON.stringify({ found, isHere, helper }));
`;

function lintMany(...signal) {
  const plain = Object.fromEntries(Array.from({ length: 30 }, (_, index) => [`a${index}.js`, 'export {};']));
  const { root } = project({ ...plain, ...SPLIT, 'other.js': FAULTY, 'run.mjs': SCRIPT });
  const { stdout, stderr } = spawnSync(process.execPath, ['run.mjs', ...signal], { cwd: root, encoding: 'utf8' });
  expect(stderr).toBe('');
  const { found, ...rest } = JSON.parse(stdout);
  expect(found.slice(0, 3)).toEqual([
    ['main.js', `drain/${RULE}`, expect.any(Number)],
    ['other.js', `drain/${RULE}`, 1],
    'saved',
  ]);
  expect(found.slice(3).map(([, rule]) => rule)).not.toContain(`drain/${RULE}`);
  return rest;
}

function isRunning(pid) {
  return /^[^Z]/.test(spawnSync('ps', ['-o', 'stat=', '-p', pid], { encoding: 'utf8' }).stdout);
}

describe.skipIf(availableParallelism() < 2)('the helper process', () => {
  it('gives the same reports, sees a file that is saved afterwards, and ends with ESLint', async () => {
    const { isHere, helper } = lintMany();
    expect(isHere).toBe(false);
    expect(helper).toBeGreaterThan(0);
    await expect.poll(() => isRunning(helper), { timeout: 10_000 }).toBe(false);
  });

  it.each(['SIGKILL', 'SIGSTOP'])('leaves the work to ESLint after %s', (signal) => {
    expect(lintMany(signal).isHere).toBe(true);
  });
});
