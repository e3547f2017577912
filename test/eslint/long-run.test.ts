import { spawnSync } from 'node:child_process';
import { availableParallelism } from 'node:os';
import path from 'node:path';
import { expect, it } from 'vitest';
import { FAULTY, project, RULE, SPLIT } from '../audit/project.js';

const PLUGIN = path.resolve(import.meta.dirname, '../../dist/plugin.js');

/** Lints many files, saves a helper, and lints one again, in a process of its own: only a main thread starts the other. */
const SCRIPT = `
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { ESLint } from ${JSON.stringify(import.meta.resolve('eslint'))};
import drain from ${JSON.stringify(PLUGIN)};

const eslint = new ESLint({ overrideConfigFile: true, overrideConfig: [drain.configs.recommended] });
const found = [];
async function lint(filePath) {
  const [{ messages }] = await eslint.lintText(readFileSync(filePath, 'utf8'), { filePath });
  found.push(...messages.map(({ ruleId, suggestions }) => [filePath, ruleId, suggestions?.length ?? 0]));
}
for (const file of readdirSync('.').filter((name) => name.endsWith('.js'))) await lint(file);
writeFileSync('stop.js', readFileSync('stop.js', 'utf8').replace(/\\{\\n/, '{ return;\\n'));
found.push('saved');
await lint('main.js');
const isHere = Object.keys(createRequire(import.meta.url).cache).some((file) => file.includes('ts-morph'));
console.log(JSON.stringify({ found, isHere }));
`;

it('gives the same reports from the second thread, and sees a file that is saved afterwards', () => {
  const plain = Object.fromEntries(Array.from({ length: 30 }, (_, index) => [`a${index}.js`, 'export {};']));
  const { root } = project({ ...plain, ...SPLIT, 'other.js': FAULTY, 'run.mjs': SCRIPT });
  const { stdout, stderr } = spawnSync(process.execPath, ['run.mjs'], { cwd: root, encoding: 'utf8' });
  expect(stderr).toBe('');
  const { found, isHere } = JSON.parse(stdout);
  expect(found.slice(0, 3)).toEqual([
    ['main.js', `drain/${RULE}`, expect.any(Number)],
    ['other.js', `drain/${RULE}`, 1],
    'saved',
  ]);
  expect(found.slice(3).map(([, rule]) => rule)).not.toContain(`drain/${RULE}`);
  expect(isHere).toBe(availableParallelism() < 2);
});
