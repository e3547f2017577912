import ts from 'typescript';
import { expect, it } from 'vitest';
import { CORRECT, FAULTY, project, RULE } from './project.js';

it.each([
  [FAULTY, [RULE]],
  [CORRECT, []],
])('reads a namespace import that tsc has turned into CommonJS %#', async (source, rules) => {
  const compilerOptions = { module: ts.ModuleKind.CommonJS, target: ts.ScriptTarget.ES2022 };
  const { outputText } = ts.transpileModule(source.replace('import http', 'import * as http'), { compilerOptions });
  expect(outputText).toContain('__importStar(require(');
  const { findings, gaps, services } = await project({ 'main.cjs': outputText }).json();
  expect([findings.map(({ rule }) => rule), gaps]).toEqual([rules, []]);
  expect(services[0].intakes).toHaveLength(1);
});
