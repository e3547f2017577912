import { readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { expect, it } from 'vitest';
import { auditOf, FIXTURES, programsIn } from './audit.js';

/** What the `// want <rule>…` comments of a program ask for. */
function wantedIn(program) {
  const root = path.join(FIXTURES, program);
  const files = readdirSync(root, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
  return files.flatMap(({ parentPath, name }) => {
    const file = path.relative(root, path.join(parentPath, name)).replaceAll(path.sep, '/');
    const lines = readFileSync(path.join(root, file), 'utf8').split(/\r?\n/);
    return lines.flatMap((line, index) => {
      const rules = /\/\/ want (.+)$/.exec(line)?.[1].split(' ') ?? [];
      return rules.map((rule) => `${file}:${index + 1} ${rule}`);
    });
  });
}

it.each(['libraries', 'engine'].flatMap(programsIn))('%s gets the findings that its comments want', async (program) => {
  const { handlers, findings, gaps } = await auditOf(program);
  expect(gaps.filter(({ unchecked }) => unchecked)).toEqual([]);
  expect(handlers).not.toEqual([]);
  expect(findings.map(({ file, line, rule }) => `${file}:${line} ${rule}`).sort()).toEqual(wantedIn(program).sort());
});
