import { spawnSync } from 'node:child_process';
import path from 'node:path';
import { defineConfig } from 'eslint/config';
import { ESLint } from 'eslint';
import { afterEach, describe, expect, it, vi } from 'vitest';
import { RULES } from '../../rules/index.js';
import { Analyser } from '../../src/analysis/analyser.js';
import drain from '../../src/eslint/plugin.js';
import { CORRECT, FAULTY, manifest, project, RULE, SPLIT } from '../audit/project.js';
import { eslintIn, messagesOf } from './lint.js';

const BUDGET = { settings: { drain: { budget: '10s' } } };

afterEach(() => vi.restoreAllMocks());

describe('presets', () => {
  it('hold the code rules, and never the deployment checks', () => {
    const named = (rules) => Object.fromEntries(rules.map(({ name }) => [`drain/${name}`, 'error']));
    const codeRules = RULES.filter((rule) => !rule.auditOnly);
    expect(drain.configs.strict.rules).toEqual(named(codeRules));
    expect(drain.configs.recommended.rules).toEqual({
      ...named(codeRules.filter((rule) => rule.preset === 'recommended')),
      'drain/await-background-work': 'warn',
      'drain/wait-for-load-balancer': 'warn',
    });
    expect(drain.configs.recommended.rules).not.toHaveProperty('drain/distinct-exit-code');
    expect(drain.rules).not.toHaveProperty('forward-stop-signal');
  });

  it('work by name under another prefix', async () => {
    const overrideConfig = defineConfig({ plugins: { stop: drain }, extends: ['stop/recommended'] });
    const eslint = new ESLint({ cwd: project({ 'main.js': FAULTY }).root, overrideConfigFile: true, overrideConfig });
    expect(await messagesOf(eslint, 'main.js')).toMatchObject([{ ruleId: `stop/${RULE}` }]);
  });
});

describe('reports', () => {
  it('are at the fault, with the range and words of the audit', async () => {
    const { root, json } = project({ 'main.ts': `\uFEFF${FAULTY.replaceAll('\n', '\r\n')}` });
    const [{ line, column, endLine, endColumn, message, messageId }] = (await json()).findings;
    expect(await messagesOf(eslintIn(root), 'main.ts')).toMatchObject([
      { line, column, endLine, endColumn, message, messageId },
    ]);
  });

  it('are at the call that leads to a fault in another file, and name its place', async () => {
    const eslint = eslintIn(project(SPLIT).root);
    expect(await messagesOf(eslint, 'main.js')).toMatchObject([
      { line: 5, message: expect.stringContaining('The fault is at stop.js:2') },
    ]);
    expect(await messagesOf(eslint, 'stop.js')).toEqual([]);
  });

  it('carry the fix that the audit makes', async () => {
    const { root, run, read } = project({ 'main.js': FAULTY });
    const [{ output, messages }] = await eslintIn(root, [BUDGET], { fix: true }).lintFiles('main.js');
    await run('--fix', '--budget', '10s');
    expect([output, messages]).toEqual([read('main.js'), []]);
  });

  it('carry a suggestion that removes the fault, when no fix is certain', async () => {
    const eslint = eslintIn(project({ 'main.js': FAULTY }).root);
    const [{ fix, suggestions }] = await messagesOf(eslint, 'main.js');
    const { range, text } = suggestions[0].fix;
    expect(fix).toBeUndefined();
    expect(await messagesOf(eslint, 'main.js', FAULTY.slice(0, range[0]) + text + FAULTY.slice(range[1]))).toEqual([]);
  });

  it('come for text on standard input', async () => {
    const [{ messages }] = await eslintIn(project({}).root).lintText(FAULTY);
    expect(messages).toMatchObject([{ ruleId: `drain/${RULE}`, line: 4 }]);
  });
});

describe('in an editor', () => {
  it('follows the unsaved text, and goes back to the disk', async () => {
    const eslint = eslintIn(project({ 'main.js': FAULTY }).root);
    expect(await messagesOf(eslint, 'main.js')).toHaveLength(1);
    expect(await messagesOf(eslint, 'main.js', CORRECT)).toEqual([]);
    expect(await messagesOf(eslint, 'main.js')).toHaveLength(1);
    expect(await messagesOf(eslint, 'unsaved.js', FAULTY)).toHaveLength(1);
  });

  it('sees a change to an imported file', async () => {
    const { root, write } = project(SPLIT);
    const eslint = eslintIn(root);
    expect(await messagesOf(eslint, 'main.js')).toHaveLength(1);
    write('stop.js', `export function stop(server) {\n${CORRECT.split('\n').slice(3, -2).join('\n')}\n}\n`);
    expect(await messagesOf(eslint, 'main.js')).toEqual([]);
  });

  it('sees a handler that comes to a file which start-up had passed over', async () => {
    const { root, write } = project({
      'main.js': `import { format } from './text.js';\n${CORRECT}`,
      'text.js': "import { pad } from './pad.js';\nexport const format = (text) => pad(text);\n",
      'pad.js': 'export const pad = (text) => ` ${text}`;\n',
    });
    const eslint = eslintIn(root);
    const rulesInPad = async () => (await messagesOf(eslint, 'pad.js')).map(({ ruleId }) => ruleId);
    expect([await messagesOf(eslint, 'main.js'), await rulesInPad()]).toEqual([[], []]);
    write('pad.js', "export const pad = (text) => text;\nprocess.on('SIGTERM', () => process.exit(0));\n");
    expect(await rulesInPad()).toEqual(['drain/no-competing-exit']);
  });

  it('sees an imported file that was made later', async () => {
    const { root, write } = project({ 'main.js': SPLIT['main.js'] });
    const eslint = eslintIn(root);
    await messagesOf(eslint, 'main.js');
    write('stop.js', SPLIT['stop.js']);
    expect(await messagesOf(eslint, 'main.js')).toMatchObject([{ message: expect.stringContaining('stop.js:2') }]);
  });

  it("sees a change to package.json's settings, and lets ESLint's win", async () => {
    const { root, write } = project({ 'main.js': CORRECT, 'package.json': manifest({ grace: '30s' }) });
    const eslint = eslintIn(root);
    expect(await messagesOf(eslint, 'main.js')).toEqual([]);
    write('package.json', manifest({ grace: '5s' }));
    expect(await messagesOf(eslint, 'main.js')).toMatchObject([{ ruleId: 'drain/budget-within-grace' }]);
    expect(await messagesOf(eslintIn(root, [{ settings: { drain: { grace: '1m' } } }]), 'main.js')).toEqual([]);
  });
});

describe('safety and cost', () => {
  it('names a mistaken setting', async () => {
    const eslint = eslintIn(project({ 'a.js': '' }).root, [{ settings: { drain: { grase: '1s' } } }]);
    await expect(messagesOf(eslint, 'a.js')).rejects.toThrow('"settings.drain.grase" is not a known key');
  });

  it('reports an engine failure once, and goes on', async () => {
    vi.spyOn(Analyser.prototype, 'analyse').mockImplementationOnce(() => {
      throw new RangeError('too deep');
    });
    const eslint = eslintIn(project({ 'a.js': FAULTY, 'b.js': FAULTY }).root);
    expect(await messagesOf(eslint, 'a.js')).toMatchObject([
      { message: 'This shutdown code was not checked: RangeError: too deep' },
    ]);
    expect(await messagesOf(eslint, 'b.js')).toMatchObject([{ line: 4 }]);
  });

  it('analyses a file once for all the rules, and a file with no handler never', async () => {
    const analyse = vi.spyOn(Analyser.prototype, 'analyse');
    await eslintIn(project({ 'a.js': FAULTY, 'b.js': 'export const b = 1;' }).root).lintFiles('.');
    expect(analyse).toHaveBeenCalledTimes(1);
  });

  it("leaves processors' blocks and component files alone", async () => {
    const processor = { preprocess: (text) => [{ text, filename: '0.js' }], postprocess: (lists) => lists.flat() };
    const eslint = eslintIn(project({ 'a.md': FAULTY, 'a.vue': FAULTY }).root, [
      { files: ['**/*.md'], processor },
      { files: ['**/*.vue'] },
    ]);
    expect((await eslint.lintFiles('.')).map(({ messages }) => messages)).toEqual([[], []]);
  });

  it.each([
    [false, 'export const a = 1;'],
    [false, 'export const words = ["sudden death"]; // Not the package.'],
    [true, FAULTY],
  ])('loads by require(), and loads ts-morph: %s', (isLoaded, text) => {
    const script = `
      const drain = require('./dist/plugin.js');
      const { ESLint } = require('eslint');
      new ESLint({ cwd: process.argv[1], overrideConfigFile: true, overrideConfig: drain.configs.strict })
        .lintFiles('.')
        .then(() => console.log(Object.keys(require.cache).some((file) => file.includes('ts-morph'))));`;
    const cwd = path.resolve(import.meta.dirname, '../..');
    const { stdout } = spawnSync(process.execPath, ['-e', script, project({ 'a.js': text }).root], {
      cwd,
      encoding: 'utf8',
    });
    expect(stdout.trim()).toContain(String(isLoaded));
  });
});
