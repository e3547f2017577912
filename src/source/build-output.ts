import path from 'node:path';
import type { Repository } from './repository.js';

const MAX_EXTENDS = 8;

/** Where a tsconfig file puts its output, and the folders from which that may be built, likeliest first. */
export interface BuildOutput {
  readonly outDir: string;
  readonly roots: readonly string[];
}

/** A folder option of a tsconfig file, resolved from the file that sets it. */
function folderOption(repository: Repository, config: string, option: string, depth = 0): string | undefined {
  const json = (repository.has(config) ? repository.readJson(config) : undefined) as
    { extends?: unknown; compilerOptions?: Record<string, unknown> } | undefined;
  const beside = (name: string): string => path.posix.join(config, '..', name).replace(/\/$/, '');
  const own = json?.compilerOptions?.[option];
  if (typeof own === 'string') return beside(own.replace('${configDir}', '.'));
  const parent = json?.extends;
  if (typeof parent !== 'string' || !parent.startsWith('.') || depth > MAX_EXTENDS) return undefined;
  return folderOption(repository, beside(parent.replace(/(\.json)?$/, '.json')), option, depth + 1);
}

export function buildOutputOf(repository: Repository, config: string): BuildOutput | undefined {
  const outDir = folderOption(repository, config, 'outDir');
  const rootDir = folderOption(repository, config, 'rootDir');
  const folder = path.posix.dirname(config);
  // With no `rootDir` the compiler takes the folder that holds all inputs, which is nearly always one of these.
  return outDir === undefined ? undefined : { outDir, roots: rootDir ? [rootDir] : [`${folder}/src`, folder] };
}
