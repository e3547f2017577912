import { readFileSync } from 'node:fs';
import path from 'node:path';
import { describe, expect, it } from 'vitest';
import { auditOf, FIXTURES, programsIn } from './audit.js';

/** A pair is written for the recommended preset, so these count only where it names them. */
const STRICT = ['distinct-exit-code', 'no-reentrant-shutdown'];

// In case.json, `rules` lists what the bad program must get, and `also` what it may get besides.
describe.each(programsIn('pairs'))('%s', (pair) => {
  const { rules, also = [], graceMs } = JSON.parse(readFileSync(path.join(FIXTURES, pair, 'case.json'), 'utf8'));

  async function rulesBrokenBy(side, allowed) {
    const { handlers, findings } = await auditOf(`${pair}/${side}`, '--grace', `${graceMs}ms`);
    expect(handlers).not.toEqual([]);
    const broken = findings.map(({ rule }) => rule);
    return new Set(broken.filter((rule) => rules.includes(rule) || !allowed.includes(rule)));
  }

  it(`reports ${rules.join(' and ')} in the bad program`, async () => {
    expect(await rulesBrokenBy('bad', [...also, ...STRICT])).toEqual(new Set(rules));
  });

  it('passes the good program', async () => {
    expect(await rulesBrokenBy('good', STRICT)).toEqual(new Set());
  });
});
