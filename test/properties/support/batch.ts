import { mkdir, mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, beforeAll } from 'vitest';
import { audit, type Report } from '../../runtime/support/product.js';

/** Saves programs, each in the folder of its name, and audits them all at once before the file's tests run. */
export function auditBatch(programs: ReadonlyMap<string, Record<string, string>>) {
  let root: string;
  let report: Report;

  beforeAll(async () => {
    root = await mkdtemp(join(tmpdir(), 'drain-'));
    for (const [name, files] of programs) {
      await mkdir(join(root, name));
      for (const [file, text] of Object.entries(files)) await writeFile(join(root, name, file), text);
    }
    report = await audit(root);
  });
  afterAll(() => rm(root, { recursive: true }));

  return (name: string) => {
    const isOwn = ({ file }: { file: string }) => file.startsWith(`${name}/`);
    return {
      dir: join(root, name),
      source: Object.values(programs.get(name)!).join('\n'),
      handlers: report.handlers.filter(({ registrations }) => registrations.some(isOwn)),
      findings: report.findings.filter(isOwn),
      gaps: report.gaps.filter(isOwn),
    };
  };
}
