import { readdirSync } from 'node:fs';
import path from 'node:path';
import { expect, it } from 'vitest';
import drain from '../../src/eslint/plugin.js';
import { isSource } from '../../src/source/file-kinds.js';
import { auditOf, FIXTURES } from '../engine/audit.js';
import { eslintIn } from './lint.js';

/** The outermost folders that hold a manifest or a script. */
function programsIn(folder) {
  const entries = readdirSync(path.join(FIXTURES, folder), { withFileTypes: true });
  if (entries.some(({ name }) => name === 'package.json' || isSource(name))) return [folder];
  return entries.filter((entry) => entry.isDirectory()).flatMap(({ name }) => programsIn(path.join(folder, name)));
}

async function auditedFaults(program) {
  const { findings } = await auditOf(program);
  // ESLint lints nothing in a `node_modules` folder.
  const inCode = findings.filter(({ rule, file }) => rule in drain.rules && !file.includes('node_modules/'));
  return new Set(inCode.map(({ file, line, rule, message }) => `${file}:${line} drain/${rule} ${message}`));
}

async function lintedFaults(cwd) {
  const results = await eslintIn(cwd, [drain.configs.strict], { errorOnUnmatchedPattern: false }).lintFiles('.');
  const faults = results.flatMap(({ filePath, messages }) =>
    messages
      .filter(({ ruleId }) => ruleId?.startsWith('drain/'))
      .map(({ line, ruleId, message: whole }) => {
        const message = whole.replace(/ `drain-audit --fix-suggestions` .*$/, '');
        const [, words = message, where = `${path.relative(cwd, filePath)}:${line}`] =
          /^(.*) The fault is at (.+:\d+), /s.exec(message) ?? [];
        return `${where} ${ruleId} ${words}`;
      }),
  );
  return new Set(faults);
}

it.each(programsIn('.'))('ESLint and the audit report the same faults in %s', async (program) => {
  const cwd = path.join(FIXTURES, program);
  expect(await lintedFaults(cwd)).toEqual(await auditedFaults(program));
});
