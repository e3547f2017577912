// A service is reported if, and only if, a real SIGTERM after a burst of requests makes it lose some.
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { describe, it } from 'vitest';
import { LOADED, loadedService } from './support/loaded.js';
import { audit, scratchFolder } from './support/product.js';
import { stopProgram, UNDER_LOAD } from './support/stop.js';

describe.concurrent('under load', () => {
  it.for(Object.entries(LOADED))(
    '%s',
    UNDER_LOAD,
    async ([, { loses, body, failingCalls }], { expect, onTestFinished }) => {
      const dir = await scratchFolder({ onTestFinished });
      await writeFile(join(dir, 'main.mjs'), loadedService(body));

      const { wholeOutput } = await stopProgram(dir, { work: 'clean', client: 'burst', failingCalls });
      const count = (line: string) => wholeOutput.split('\n').filter((one) => one === line).length;
      expect(count('sent') < count('accepted'), wholeOutput).toBe(loses);

      const { findings, gaps } = await audit(dir, '--preset', 'recommended');
      expect({ rules: findings.map(({ rule }) => rule), gaps }).toEqual({
        rules: loses ? ['await-background-work'] : [],
        gaps: [],
      });
    },
  );
});
