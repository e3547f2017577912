// The baseline in fixtures/baseline-1 was written by the release that defined format 1, and is never written again.
import { readFileSync } from 'node:fs';
import path from 'node:path';
import { expect, it } from 'vitest';
import { auditOf, FIXTURES } from '../engine/audit.js';

it('opens a baseline of format 1 whole', async () => {
  const { entries } = JSON.parse(readFileSync(path.join(FIXTURES, 'baseline-1/drain-baseline.json'), 'utf8'));
  const { findings, suppressed } = await auditOf('baseline-1', '--grace', '4s', '--baseline', 'drain-baseline.json');
  const namesOf = (all) => all.map(({ file, rule }) => `${file} ${rule}`).sort();

  expect(entries).toHaveLength(4);
  expect(namesOf(suppressed)).toEqual(namesOf(entries));
  expect(findings).toEqual([]);
});
