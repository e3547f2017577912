import { pathToFileURL } from 'node:url';
import { describe, expect, it } from 'vitest';
import { AUDITED, CHECKOUT, expectConfigToTypeCheck, LINTED, PRESET, useHost } from './host.js';

// A git URL installs the last commit, and not the working tree.
describe('from a git URL, beside TypeScript 7', () => {
  const host = useHost(() => [`git+${pathToFileURL(CHECKOUT)}`, 'typescript@7', 'eslint@10', 'oxlint@1']);

  it("audits, and leaves the project's TypeScript as it is", () => {
    expect(host.bin('tsc', '--version').stdout).toMatch(/^Version 7\./);
    expect(host.audit()).toEqual(AUDITED);
  });

  it('reports under ESLint', () => {
    host.add({ 'eslint.config.js': PRESET });
    expect(host.lint('.')).toEqual(LINTED);
  });

  it('type-checks in defineConfig', () => expectConfigToTypeCheck(host));

  it("reports under oxlint's jsPlugins", () => {
    const config = { jsPlugins: ['eslint-plugin-drain'], rules: { 'drain/require-drain-timeout': 'error' } };
    host.add({ '.oxlintrc.json': JSON.stringify(config) });
    const { diagnostics } = host.json('oxlint', 'src');
    expect(diagnostics.map(({ filename, labels, code }) => `${filename}:${labels[0].span.line} ${code}`)).toEqual([
      'src/main.js:9 drain(require-drain-timeout)',
    ]);
  });
});
