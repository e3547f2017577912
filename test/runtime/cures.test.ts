// Whole services that lose work under a real SIGTERM, and no longer do after `--fix-suggestions`.
import { cp, symlink } from 'node:fs/promises';
import { describe, it } from 'vitest';
import { audit, inProject, scratchFolder } from './support/product.js';
import { stopProgram, UNDER_LOAD } from './support/stop.js';

const SERVICES = [
  { folder: 'server-with-no-handler', paths: ['/stock'] },
  { folder: 'loop-with-no-handler', paths: ['/jobs'] },
  { folder: 'work-in-other-files', paths: ['/receipts', '/invoices'] },
  { folder: 'fastify-with-no-handler', paths: ['/prices'] },
  { folder: 'job-that-sets-its-own-timer', paths: ['/jobs'] },
  { folder: 'connections-destroyed-at-once', paths: ['/orders'] },
];

describe.concurrent.each(SERVICES)('$folder', ({ folder, paths }) => {
  it(
    'finishes its work once it is edited, and gives up on stuck work',
    UNDER_LOAD,
    async ({ expect, onTestFinished }) => {
      const copy = await scratchFolder({ onTestFinished });
      await cp(inProject(`fixtures/cures/${folder}`), copy, { recursive: true });
      await symlink(inProject('node_modules'), `${copy}/node_modules`);
      const stop = (work: 'clean' | 'stuck') => stopProgram(copy, { work, paths, isSilent: true });
      const finishedIn = ({ output }) => paths.filter((path) => output.includes(`finished ${path}`));

      expect(finishedIn(await stop('clean'))).toEqual([]);
      expect((await audit(copy, '--fix-suggestions', '--budget', '2500ms')).findings).toEqual([]);

      const clean = await stop('clean');
      expect([clean.status, finishedIn(clean)], clean.output).toEqual([0, paths]);
      expect(await stop('stuck')).toMatchObject({ status: 1, output: expect.stringContaining('Shutdown timed out') });
    },
  );
});
