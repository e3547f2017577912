import { spawnSync } from 'node:child_process';
import path from 'node:path';
import { isFile } from './disk.js';

/** The files of a work tree that git tracks although a `.gitignore` matches them. None where git cannot be asked. */
export function committedDespiteIgnores(root: string): string[] {
  if (!isFile(`${root}/.git/index`) && !isFile(`${root}/.git`)) return [];
  // The monitor is the one program that a repository's config could make this command run.
  const options = ['-C', root, '-c', 'core.fsmonitor='];
  const command = ['ls-files', '-z', '--cached', '--ignored', '--exclude-per-directory=.gitignore'];
  try {
    // Windows looks for a command in the working directory first.
    const cwd = path.dirname(process.execPath);
    const { stdout, status } = spawnSync('git', [...options, ...command], {
      cwd,
      encoding: 'utf8',
      maxBuffer: Infinity,
    });
    return status === 0 ? stdout.split('\0').flatMap((name) => (name ? `${root}/${name}` : [])) : [];
  } catch {
    // Node's permission model can forbid child processes.
    return [];
  }
}
