// A fixture that passes without its entry proves nothing about it. test/engine/fixtures.test.ts asserts the findings.
import { expect, test } from 'vitest';
import { auditOf } from '../engine/audit.js';
import { auditWith, CATALOGUE, ENTRIES } from './entries.js';

/** No more than a fixture asserts: other wording is no difference. */
function verdictOf({ findings, gaps }) {
  return { findings: findings.map(({ file, line, rule }) => `${file}:${line} ${rule}`).sort(), gaps };
}

test.each(ENTRIES)(
  'the fixture of $name has no gap that its entry does not name, and another verdict without its entry',
  async ({ name, library }) => {
    const program = `libraries/${name}`;
    const verdict = verdictOf(await auditOf(program));
    expect(verdict.gaps.filter(({ reason }) => !JSON.stringify(library).includes(reason))).toEqual([]);

    const others = CATALOGUE.filter((other) => other !== library);
    expect(verdictOf(await auditWith(others, program))).not.toEqual(verdict);
  },
);

test('loading the engine afresh makes no difference by itself', async () => {
  expect(await auditWith(CATALOGUE, 'libraries/express')).toEqual(await auditOf('libraries/express'));
});
