import { renameSync, rmSync } from 'node:fs';
import { expect, it } from 'vitest';
import { CORRECT, project, SPLIT } from '../audit/project.js';
import { eslintIn, messagesOf } from '../eslint/lint.js';

function editing(files) {
  const folder = project({ 'package.json': '{}', ...files });
  const eslint = eslintIn(folder.root);
  return { ...folder, rules: async (file = 'main.js') => (await messagesOf(eslint, file)).map(({ ruleId }) => ruleId) };
}

it('sees an import that is saved by renaming, and then removed', async () => {
  const { write, at, rules } = editing(SPLIT);
  expect(await rules()).toEqual(['drain/require-drain-timeout']);
  write('stop.js.new', 'export function stop() { process.exit(0); }');
  renameSync(at('stop.js.new'), at('stop.js'));
  expect(await rules()).toEqual(['drain/require-drain']);
  rmSync(at('stop.js'));
  expect(await rules()).not.toContain('drain/require-drain');
});

it('sees a file, never parsed before, that begins to import the handler', async () => {
  const { write, rules } = editing({
    'stop.js': "process.on('SIGTERM', () => process.exit(0));",
    'main.js': CORRECT.split('\n', 2).join('\n'),
  });
  expect(await rules('stop.js')).toEqual([]);
  write('main.js', `import './stop.js';\n${CORRECT.split('\n', 2).join('\n')}`);
  expect(await rules('stop.js')).toEqual(['drain/require-drain']);
});

it('sees a file that .gitignore stops ignoring', async () => {
  const { write, rules } = editing({
    '.gitignore': 'main.js',
    'stop.js': "process.on('SIGTERM', () => process.exit(0));",
    'main.js': `import './stop.js';\n${CORRECT.split('\n', 2).join('\n')}`,
  });
  expect(await rules('stop.js')).toEqual([]);
  write('.gitignore', '');
  expect(await rules('stop.js')).toEqual(['drain/require-drain']);
});
