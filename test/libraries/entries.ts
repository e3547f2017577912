// The one place where these tests name the catalogue's files.
import { basename } from 'node:path';
import { vi } from 'vitest';

export { CATALOGUE } from '../../src/models/libraries/catalogue.js';

/** Each library, under the name that its file and its fixture share. */
export const ENTRIES = Object.entries(import.meta.glob('../../src/models/libraries/*/*.ts', { eager: true })).map(
  ([path, module]) => ({ name: basename(path, '.ts'), library: Object.values(module)[0] }),
);

/** The engine reads the catalogue as it loads, so this loads it afresh, with only these libraries. */
export async function auditWith(libraries, program) {
  vi.resetModules();
  vi.doMock('../../src/models/libraries/catalogue.js', () => ({ CATALOGUE: libraries }));
  const { auditOf } = await import('../engine/audit.js');
  return auditOf(program);
}
