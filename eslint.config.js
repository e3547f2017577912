import js from '@eslint/js';
import { defineConfig, globalIgnores } from 'eslint/config';
import globals from 'globals';
import tseslint from 'typescript-eslint';

const DATA = ['libraries', 'deployments', 'timeline'];
const ENGINE = ['rehearsal', 'builtins', 'startup'];
const BELOW_ANALYSIS = ['source', 'settings', ...DATA, ...ENGINE];
const BELOW_DOORS = ['source', 'settings', 'startup', 'analysis', 'rules'];

/** What each folder may import. Data flows one way, from source to report. */
const MAY_IMPORT = {
  source: [],
  settings: ['source'],
  ...Object.fromEntries(DATA.map((folder) => [folder, ['source', 'settings']])),
  ...Object.fromEntries(ENGINE.map((folder) => [folder, BELOW_ANALYSIS])),
  analysis: [...BELOW_ANALYSIS, 'rules'],
  rules: ['source', 'settings', 'timeline', 'deployments'],
  eslint: BELOW_DOORS,
  audit: BELOW_DOORS,
};

function importsOf(folder, allowed) {
  const barred = Object.keys(MAY_IMPORT).filter((other) => other !== folder && !allowed.includes(other));
  const patterns = [
    {
      regex: `^(\\.\\./)+(src/)?(${barred.join('|')})/`,
      message: `${folder}/ may import only from: ${allowed.join(', ') || 'itself'}.`,
    },
  ];
  const paths = [
    { name: 'ts-morph', allowTypeImports: true, message: 'Loading it is slow: use loadCompiler().' },
    { name: 'eslint', allowTypeImports: folder === 'eslint', message: 'The audit runs without ESLint.' },
  ];
  return {
    files: [folder === 'rules' ? 'rules/**' : `src/${folder}/**`],
    rules: { '@typescript-eslint/no-restricted-imports': ['error', { patterns, paths }] },
  };
}

export default defineConfig(
  globalIgnores(['dist', 'fixtures']),
  js.configs.recommended,
  tseslint.configs.recommended,
  {
    languageOptions: { globals: globals.node },
    rules: {
      eqeqeq: ['error', 'always', { null: 'ignore' }],
      'max-lines': ['error', 400],
      'no-nested-ternary': 'error',
      complexity: ['error', 20],
      '@typescript-eslint/no-unused-vars': ['error', { argsIgnorePattern: '^_', ignoreRestSiblings: true }],
    },
  },
  {
    files: ['src/**/*.ts', 'rules/**/*.ts'],
    rules: { '@typescript-eslint/explicit-function-return-type': ['error', { allowExpressions: true }] },
  },
  // This file works out what the analysed program's own `==` gives.
  { files: ['src/rehearsal/evaluate/operators.ts'], rules: { eqeqeq: 'off' } },
  Object.entries(MAY_IMPORT).map(([folder, allowed]) => importsOf(folder, allowed)),
);
