// Packs the working tree once, for all the hosts to install.
import { execFileSync } from 'node:child_process';
import { mkdtempSync, readdirSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import type { TestProject } from 'vitest/node';

declare module 'vitest' {
  interface ProvidedContext {
    tarball: string;
  }
}

export default function pack(project: TestProject) {
  const folder = mkdtempSync(path.join(tmpdir(), 'drain-pack-'));
  execFileSync('npm', ['pack', '--pack-destination', folder], { cwd: project.config.root, stdio: 'pipe' });
  project.provide('tarball', path.join(folder, readdirSync(folder)[0]));
  return () => rmSync(folder, { recursive: true });
}
