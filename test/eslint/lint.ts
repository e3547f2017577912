import { ESLint } from 'eslint';
import tseslint from 'typescript-eslint';
import drain from '../../src/eslint/plugin.js';

/** ESLint in a folder, with the recommended preset and then the given config. */
export function eslintIn(cwd, configs = [], options = {}) {
  const typescript = { files: ['**/*.{ts,mts,cts,tsx}'], languageOptions: { parser: tseslint.parser } };
  const quiet = { linterOptions: { reportUnusedDisableDirectives: 'off' } };
  const overrideConfig = [drain.configs.recommended, typescript, quiet, ...configs];
  return new ESLint({ cwd, overrideConfigFile: true, overrideConfig, ...options });
}

export async function messagesOf(eslint, file, text = undefined) {
  const [result] = await (text === undefined ? eslint.lintFiles(file) : eslint.lintText(text, { filePath: file }));
  return result.messages;
}
