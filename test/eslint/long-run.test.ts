import { expect, it } from 'vitest';
import { FAULTY, project, RULE, SPLIT } from '../audit/project.js';
import { eslintIn, messagesOf } from './lint.js';

it('reports in a run over many files, and sees a file that is saved afterwards', async () => {
  const plain = Object.fromEntries(Array.from({ length: 30 }, (_, index) => [`a${index}.js`, 'export {};']));
  const { root, write } = project({ ...plain, ...SPLIT, 'other.js': FAULTY });
  const eslint = eslintIn(root);
  const rulesIn = async (file) => (await messagesOf(eslint, file)).map(({ ruleId }) => ruleId);
  for (const file of Object.keys(plain)) expect(await rulesIn(file)).toEqual([]);
  expect([await rulesIn('main.js'), await rulesIn('other.js')]).toEqual([[`drain/${RULE}`], [`drain/${RULE}`]]);

  write('stop.js', SPLIT['stop.js'].replace('{\n', '{ return;\n'));
  expect(await rulesIn('main.js')).not.toContain(`drain/${RULE}`);
});
