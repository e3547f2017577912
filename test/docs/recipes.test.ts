import { readdirSync } from 'node:fs';
import path from 'node:path';
import { describe, expect, it } from 'vitest';
import { audit, read, ROOT } from './pages.js';
import { proveRecipe } from './recipe.js';

describe.each(readdirSync(path.join(ROOT, 'fixtures/recipes')))('the %s recipe', (name) => {
  const folder = `fixtures/recipes/${name}`;

  it('is in the guide, and is clean under strict with a 30 s grace period', async () => {
    expect(read('docs/guide.md')).toContain(`<!-- file: ${folder}/`);
    const report = JSON.parse(await audit(ROOT, folder, '--preset', 'strict', '--grace', '30s', '--format', 'json'));
    expect(report).toMatchObject({ findings: [], gaps: [], handlers: [{ bounded: true, worstCaseMs: 25_000 }] });
  });

  // BullMQ's needs Redis, so `npm run test:redis` runs it.
  if (name !== 'bullmq') proveRecipe(name);
});
