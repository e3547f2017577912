// Generated programs do under a real SIGTERM what the audit says that they will.
import { describe, it } from 'vitest';
import { expectOutcome, hangs } from '../runtime/support/predictions.js';
import { GRACE_MS, stopProgram, UNDER_LOAD } from '../runtime/support/stop.js';
import { auditBatch } from './support/batch.js';
import { PLAIN, writeProgram } from './support/program.js';
import { sampleShapes, SEED } from './support/shape.js';

const programs = new Map(sampleShapes(12).map((shape, index) => [`program-${index}`, writeProgram(shape, PLAIN)]));
const audited = auditBatch(programs);

describe.concurrent.each([...programs.keys()])(`seed ${SEED}, %s`, (name) => {
  it.for(['clean', 'stuck'] as const)('ends as predicted with %s work', UNDER_LOAD, async (work, { expect }) => {
    const { dir, source, handlers } = audited(name);
    expect(handlers, source).not.toEqual([]);
    const stop = await stopProgram(dir, { work });

    for (const { outcomes } of handlers) {
      const predicted = outcomes[work];
      // An exit after the grace period is one that the platform never sees.
      const wanted = (predicted.atMs ?? 0) > GRACE_MS ? hangs : predicted;
      expectOutcome(expect, stop, wanted, `${source}\n${JSON.stringify({ predicted, stop })}\n`);
    }
  });
});
