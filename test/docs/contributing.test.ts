import { readdirSync } from 'node:fs';
import path from 'node:path';
import { expect, it } from 'vitest';
import { read, ROOT, strictReport } from './pages.js';

const FIXTURES = path.join(ROOT, 'fixtures/libraries');

function wantedIn(folder) {
  return readdirSync(folder).flatMap((file) =>
    read(path.join(folder, file))
      .split('\n')
      .flatMap(
        (line, index) =>
          /\/\/ want (.+)$/
            .exec(line)?.[1]
            .split(/,? /)
            .map((rule) => `${file}:${index + 1} ${rule}`) ?? [],
      ),
  );
}

// CONTRIBUTING.md promises that a library's fixture is its test.
it.each(readdirSync(FIXTURES))('reports just what the `// want` comments of %s ask for', async (name) => {
  const folder = path.join(FIXTURES, name);
  const { findings } = await strictReport(folder);
  expect(findings.map(({ file, line, rule }) => `${file}:${line} ${rule}`).sort()).toEqual(wantedIn(folder).sort());
});
