import { existsSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { describe, expect, inject, it } from 'vitest';
import { AUDITED, expectConfigToTypeCheck, IMPORTS, LINTED, PRESET, useHost, type Host } from './host.js';

const TYPED = ['typescript@6', '@typescript-eslint/parser@8', 'jiti@2'];
const OTHER_LANGUAGES = ['vue-eslint-parser@10', 'svelte-eslint-parser@1', 'svelte@5', '@eslint/markdown@7'];

const CONFIGS = [
  ['eslint.config.mjs', 'the preset', PRESET],
  [
    'eslint.config.mjs',
    '`extends`',
    `${IMPORTS}export default defineConfig({ plugins: { drain }, extends: ['drain/recommended'] });`,
  ],
  ['eslint.config.cjs', '`require`', `module.exports = [require('eslint-plugin-drain').configs.recommended];`],
];

const WAIT = `await require('ledger').close();`;
const UNBOUNDED = `process.once('SIGTERM', async () => { ${WAIT} process.exit(0); });`;

function itWorksWithEspree(host: Host) {
  it.each(CONFIGS)('reports from %s with %s', (file, _how, config) => {
    host.add({ [file]: config });
    expect(host.lint('.')).toEqual(LINTED);
  });
}

function itWorksWithTypeScript(host: Host) {
  it.each([
    ['without', {}],
    ['with', { projectService: true }],
  ])('reports from eslint.config.ts under @typescript-eslint/parser, %s type information', (_how, parserOptions) => {
    host.add({
      'eslint.config.ts': `${IMPORTS}import parser from '@typescript-eslint/parser';
        const languageOptions: object = { parser, parserOptions: ${JSON.stringify(parserOptions)} };
        export default defineConfig(drain.configs.recommended, { files: ['src/*.{js,ts}'], languageOptions });`,
      'tsconfig.json': JSON.stringify({ compilerOptions: { allowJs: true, module: 'nodenext' }, include: ['src'] }),
      'src/typed.ts': `export enum Phase { Running }\n${UNBOUNDED.replace('async ()', 'async (): Promise<void>')}`,
    });
    expect(host.lint('src')).toEqual([...LINTED, 'src/typed.ts:2 drain/require-drain-timeout']);
  });

  it('type-checks in defineConfig', () => expectConfigToTypeCheck(host));
}

describe('ESLint 9.22 with no TypeScript', () => {
  const host = useHost(() => [inject('tarball'), 'eslint@9.22.0']);
  itWorksWithEspree(host);

  it('audits, and has brought no TypeScript in', () => {
    expect(existsSync(host.at('node_modules/typescript'))).toBe(false);
    expect(host.audit()).toEqual(AUDITED);
  });

  it("links each report to the rule's installed page", () => {
    host.add({ 'eslint.config.mjs': PRESET });
    const { metadata } = JSON.parse(host.bin('eslint', 'src', '--format', 'json-with-metadata').stdout);
    const page = fileURLToPath(metadata.rulesMeta['drain/require-drain-timeout'].docs.url);
    expect(page).toBe(host.at('node_modules/eslint-plugin-drain/docs/rules/require-drain-timeout.md'));
    expect(existsSync(page)).toBe(true);
  });

  it('takes paths with spaces, and follows an import with Windows separators', () => {
    host.add({
      'eslint.config.mjs': PRESET,
      'night jobs/main file.cjs': String.raw`process.once('SIGTERM', require('.\\on stop\\leave.cjs'));`,
      'night jobs/on stop/leave.cjs': `module.exports = async () => { ${WAIT} };`,
    });
    expect(host.lint('night jobs')).toEqual(['night jobs/main file.cjs:1 drain/require-drain-timeout']);
    expect(host.audit('night jobs')).toEqual(['on stop/leave.cjs:1 require-drain-timeout']);
  });
});

describe('ESLint 9.22 with TypeScript 6', () => {
  itWorksWithTypeScript(useHost(() => [inject('tarball'), 'eslint@9.22.0', ...TYPED]));
});

describe('ESLint 10 with TypeScript 6', () => {
  const host = useHost(() => [inject('tarball'), 'eslint@10', ...TYPED, ...OTHER_LANGUAGES]);
  itWorksWithEspree(host);
  itWorksWithTypeScript(host);

  it('reports the same with --concurrency', () => {
    const files = ['a', 'b', 'c', 'd'].map((name) => `many/${name}.js`);
    host.add({ 'eslint.config.mjs': PRESET, ...Object.fromEntries(files.map((file) => [file, UNBOUNDED])) });
    const wanted = [...files.map((file) => `${file}:1 drain/require-drain-timeout`), ...LINTED];
    expect(host.lint('.', '--concurrency', '2')).toEqual(wanted);
  });

  it.each([
    ['a language', `language: 'markdown/commonmark'`],
    ['a processor', `processor: 'markdown/markdown'`],
  ])('leaves Vue, Svelte and Markdown as %s alone', (_how, markdown) => {
    host.add({
      'eslint.config.mjs': `${IMPORTS}import markdown from '@eslint/markdown';
        import * as svelte from 'svelte-eslint-parser';
        import vue from 'vue-eslint-parser';
        export default defineConfig(
          drain.configs.strict,
          { files: ['**/*.vue'], languageOptions: { parser: vue } },
          { files: ['**/*.svelte'], languageOptions: { parser: svelte } },
          { files: ['**/*.md'], plugins: { markdown }, ${markdown} },
        );`,
      'src/Page.vue': `<template><p>{{ 1 }}</p></template>\n<script>${UNBOUNDED}</script>`,
      'src/Page.svelte': `<script>${UNBOUNDED}</script>\n<p>{1}</p>`,
      'src/notes.md': `# Notes\n\n~~~js\n${UNBOUNDED}\n~~~\n`,
    });
    expect(host.lint('src/Page.vue', 'src/Page.svelte', 'src/notes.md', 'src/main.js')).toEqual(LINTED);
  });
});
