import js from '@eslint/js';
import { defineConfig, globalIgnores } from 'eslint/config';
import globals from 'globals';
import tseslint from 'typescript-eslint';

function barring(files, selector, message) {
  return { files, rules: { 'no-restricted-syntax': ['error', { selector, message }] } };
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
  { files: ['**/*.cjs'], rules: { '@typescript-eslint/no-require-imports': 'off' } },
  // This file works out what the analysed program's own `==` gives.
  { files: ['src/interpreter/evaluate/operators.ts'], rules: { eqeqeq: 'off' } },
  {
    files: ['src/**', 'rules/**'],
    rules: {
      '@typescript-eslint/no-restricted-imports': [
        'error',
        { name: 'ts-morph', allowTypeImports: true, message: 'Loading it is slow: use source/compiler.ts.' },
        { name: 'eslint', allowTypeImports: true, message: 'The audit runs without ESLint.' },
        { name: '@typescript-eslint/utils', allowTypeImports: true, message: 'Users do not install it.' },
      ],
    },
  },
  barring(
    ['src/interpreter/**'],
    'BinaryExpression > MemberExpression[property.name="phase"]',
    'Ask the phase; do not test which it is.',
  ),
  barring(['src/shutdown/**'], 'Literal[regex]', 'Meaning is read into names only by guesses/table.ts.'),
);
