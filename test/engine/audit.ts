import { readdirSync } from 'node:fs';
import path from 'node:path';
import { main } from '../../src/audit/main.js';

export const FIXTURES = path.resolve(import.meta.dirname, '../../fixtures');

/** The programs in a folder of `fixtures`, by their paths from there. */
export function programsIn(folder) {
  return readdirSync(path.join(FIXTURES, folder)).map((name) => `${folder}/${name}`);
}

/** The audit's report on one program, with every rule on. */
export async function auditOf(program, ...flags) {
  let printed = '';
  const stream = { write: (text) => (printed += text) };
  const host = { env: {}, cwd: () => path.resolve(FIXTURES, program), stdout: stream, stderr: stream };
  const status = await main(['--preset', 'strict', '--format', 'json', ...flags], host);
  if (status === 2) throw new Error(printed);
  return JSON.parse(printed);
}
