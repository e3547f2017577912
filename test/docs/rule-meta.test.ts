import { Linter } from 'eslint';
import eslintPlugin from 'eslint-plugin-eslint-plugin';
import { expect, it } from 'vitest';
import drain from '../../src/eslint/plugin.js';

/** Reports are made by one factory, which no rule's own source shows. */
const CONFIG = [
  eslintPlugin.configs['rules-recommended'],
  {
    rules: {
      'eslint-plugin/no-unused-message-ids': 'off',
      'eslint-plugin/require-meta-has-suggestions': 'off',
      'eslint-plugin/require-meta-docs-description': ['error', { pattern: '^(Require|Disallow) ' }],
      'eslint-plugin/require-meta-docs-recommended': 'error',
      'eslint-plugin/require-meta-docs-url': 'error',
    },
  },
];

/** eslint-plugin-eslint-plugin knows a rule by the shape of its file, so each is written out in that shape. */
function problemsOf(meta) {
  const source = `export default { meta: ${JSON.stringify(meta)}, create(context) { return {}; } };`;
  return new Linter().verify(source, CONFIG).map(({ ruleId, message }) => ruleId ?? message);
}

it.each(Object.entries(drain.rules))('eslint-plugin-eslint-plugin accepts the metadata of %s', (_name, { meta }) => {
  expect(problemsOf(meta)).toEqual([]);
});

it('would notice metadata that is missing', () => {
  const { meta } = drain.rules['require-drain-timeout'];
  expect(problemsOf({ ...meta, defaultOptions: undefined })).toEqual(['eslint-plugin/require-meta-default-options']);
});
