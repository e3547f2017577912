// Each truth.json says what the service did under a real SIGTERM, with each of its outside calls slow and then stuck.
import { readFileSync } from 'node:fs';
import path from 'node:path';
import { expect, it } from 'vitest';
import { auditOf, FIXTURES, programsIn } from './audit.js';

it.each(programsIn('services'))('%s is reported if, and only if, it loses work or hangs', async (program) => {
  const { loses, hangs, why, also = [] } = JSON.parse(readFileSync(path.join(FIXTURES, program, 'truth.json'), 'utf8'));
  const { findings } = await auditOf(program, '--preset', 'recommended', '--grace', '6s');
  expect(
    findings.some(({ rule }) => !also.includes(rule)),
    why,
  ).toBe(loses || hangs);
});
