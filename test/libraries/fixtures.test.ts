// A fixture that passes without its entry proves nothing about it. test/engine/fixtures.test.ts asserts the findings.
import { cpSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { project } from '../audit/project.js';
import { auditOf, FIXTURES } from '../engine/audit.js';
import { auditWith, CATALOGUE, ENTRIES } from './entries.js';

/** No more than a fixture asserts: other wording is no difference. */
function verdictOf({ findings, gaps }) {
  return { findings: findings.map(({ file, line, rule }) => `${file}:${line} ${rule}`).sort(), gaps };
}

test.each(ENTRIES)(
  'the fixture of $name has no gap that its entry does not name, and another verdict without its entry',
  async ({ name, library }) => {
    // Inside the checkout, an installed copy of the library would be followed in the entry's stead.
    const program = project({}).root;
    cpSync(path.join(FIXTURES, 'libraries', name), program, { recursive: true });
    const verdict = verdictOf(await auditOf(program));
    const gaps = verdict.gaps.filter(({ reason }) => !reason.startsWith('No server, consumer or loop'));
    expect(gaps.length).toBeLessThanOrEqual(JSON.stringify(library).match(/"unseen":/g)?.length ?? 0);

    const others = CATALOGUE.filter((other) => other !== library);
    expect(verdictOf(await auditWith(others, program))).not.toEqual(verdict);
  },
);

test('loading the engine afresh makes no difference by itself', async () => {
  expect(await auditWith(CATALOGUE, 'libraries/express')).toEqual(await auditOf('libraries/express'));
});
