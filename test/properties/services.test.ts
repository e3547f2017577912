// A generated service is reported if, and only if, a real SIGTERM makes it lose work or hang.
import { describe, it } from 'vitest';
import { stopProgram, UNDER_LOAD, type Stop } from '../runtime/support/stop.js';
import { auditBatch } from './support/batch.js';
import { sampleServices, writeService } from './support/service.js';
import { SEED } from './support/shape.js';

const services = new Map(sampleServices(10).map((service, index) => [`service-${index}`, writeService(service)]));
const audited = auditBatch(new Map([...services].map(([name, { files }]) => [name, files])));

/** The rules that are not about lost work or a hang. */
const OTHER_RULES = ['no-reentrant-shutdown', 'distinct-exit-code'];

function losesWork({ wholeOutput, status }: Stop): boolean {
  return status !== 0 || wholeOutput.match(/^begun$/gm)?.length !== wholeOutput.match(/^ended$/gm)?.length;
}

describe.concurrent(`seed ${SEED}`, () => {
  it.for([...services])('%s', UNDER_LOAD, async ([name, { env, paths }], { expect }) => {
    const { dir, source, findings, gaps } = audited(name);
    const [stuck, ...slow] = await Promise.all([
      stopProgram(dir, { work: 'stuck', env, paths }),
      ...paths.map((slowPath) => stopProgram(dir, { work: 'clean', env, paths, slowPath })),
    ]);
    const [hangs, loses] = [stuck.ending === 'hangs', slow.some(losesWork)];
    const rules = findings.map(({ rule }) => rule).filter((rule) => !OTHER_RULES.includes(rule));
    const note = `${source}\n${JSON.stringify({ hangs, loses, rules, gaps })}\n`;

    expect(rules.length > 0, note).toBe(hangs || loses);
    if (!hangs) expect(rules, note).not.toContain('require-drain-timeout');
    if (loses)
      expect(
        rules.some((rule) => rule !== 'require-drain-timeout'),
        note,
      ).toBe(true);
    else if (!hangs) expect(gaps, note).toEqual([]);
  });
});
