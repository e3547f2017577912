import { readFileSync } from 'node:fs';
import path from 'node:path';
import { expect, it } from 'vitest';
import { auditOf, FIXTURES, programsIn } from './audit.js';

// In case.json, `must` lists the rules to be reported ("a|b" takes either) and `may` those allowed besides. With `orGap` a gap
// will do instead. `count` and `gaps` are exact numbers, and `not` is a pattern that no message may match.
it.each(programsIn('reports'))('%s gets the report that its case asks for', async (program) => {
  const want = JSON.parse(readFileSync(path.join(FIXTURES, program, 'case.json'), 'utf8'));
  const { findings, gaps } = await auditOf(program, '--preset', want.preset ?? 'recommended', ...(want.args ?? []));
  const reported = findings.map(({ rule }) => rule);
  const choices = want.must.map((rules) => rules.split('|'));
  const allowed = [...choices.flat(), ...(want.may ?? [])];
  const missed = choices.filter((rules) => !rules.some((rule) => reported.includes(rule)));

  expect(want.orGap && gaps.length > 0 ? [] : missed, want.why).toEqual([]);
  expect(
    reported.filter((rule) => !allowed.includes(rule)),
    want.why,
  ).toEqual([]);
  expect(findings).toHaveLength(want.count ?? findings.length);
  expect(gaps).toHaveLength(want.gaps ?? gaps.length);
  expect(findings.filter(({ message }) => want.not && new RegExp(want.not).test(message))).toEqual([]);
});
