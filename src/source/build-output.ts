import path from 'node:path';
import picomatch from 'picomatch';
import { once } from './memoise.js';
import { filesInside, foldersUpFrom, isInside } from './paths.js';
import type { Repository } from './repository.js';

const MAX_EXTENDS = 8;

/** Where a tsconfig file puts its output, and the folders from which that may be built, likeliest first. */
export interface BuildOutput {
  readonly outDir: string;
  readonly roots: readonly string[];
}

interface Config {
  readonly [key: string]: unknown;
  readonly compilerOptions?: Record<string, unknown>;
}

/** A tsconfig file and then those that it extends, strongest first. */
function lineageOf(repository: Repository, file: string, depth = 0): { file: string; json: Config }[] {
  const json = (repository.has(file) ? repository.readJson(file) : undefined) as Config | undefined;
  if (!json || depth > MAX_EXTENDS) return [];
  const parents = [json.extends].flat().filter((name) => typeof name === 'string' && name.startsWith('.')) as string[];
  const inherited = parents
    .slice(-MAX_EXTENDS)
    .toReversed()
    .map((name) => path.posix.join(file, '..', name.replace(/(\.json)?$/, '.json')))
    .flatMap((parent) => lineageOf(repository, parent, depth + parents.length));
  return [{ file, json }, ...inherited];
}

/** The deepest folder that holds all the files. */
function commonFolder(files: readonly string[]): string | undefined {
  return (
    files[0] &&
    [...foldersUpFrom(path.posix.dirname(files[0]))].find((folder) => files.every((file) => isInside(folder, file)))
  );
}

/** The repository's files that the entries of `include` or `files` take in. */
function includedBy(repository: Repository, patterns: readonly string[]): string[] {
  return patterns.flatMap((pattern) => {
    const { base, glob } = picomatch.scan(pattern.slice(repository.root.length + 1));
    const start = path.posix.join(repository.root, base);
    const isMatch = picomatch(glob || '**');
    return repository.has(start)
      ? start
      : filesInside(start, repository.files).filter((file) => isMatch(file.slice(start.length + 1)));
  });
}

export function buildOutputOf(repository: Repository, config: string): BuildOutput | undefined {
  const folder = path.posix.dirname(config);
  const lineage = lineageOf(repository, config);
  /** The paths of a setting, resolved from the file that gives it. */
  const pathsOf = (read: (json: Config) => unknown): string[] => {
    const { file = config, json = {} } = lineage.find((each) => read(each.json) !== undefined) ?? {};
    const written = [read(json)].flat().filter((each) => typeof each === 'string');
    return written.map((each) =>
      path.posix
        .join(each.includes('${configDir}') ? config : file, '..', each.replace('${configDir}', '.'))
        .replace(/\/$/, ''),
    );
  };
  const [outDir] = pathsOf(({ compilerOptions }) => compilerOptions?.outDir);
  if (outDir === undefined) return undefined;
  const rootDir = pathsOf(({ compilerOptions }) => compilerOptions?.rootDir);
  if (rootDir.length > 0) return { outDir, roots: rootDir };
  // With no `rootDir` the compiler takes the folder that holds all inputs. An import from outside it moves that up.
  const roots = once(() => {
    const listed = [...pathsOf(({ include }) => include), ...pathsOf(({ files }) => files)];
    const excluded = new Set(includedBy(repository, [outDir, ...pathsOf(({ exclude }) => exclude)]));
    const allowsJs = lineage.some(({ json }) => json.compilerOptions?.allowJs);
    const isInput = (file: string): boolean =>
      (allowsJs ? /(?<!\.d)\.[cm]?[jt]sx?$/ : /(?<!\.d)\.[cm]?tsx?$/).test(file);
    const inputs = includedBy(repository, listed.length > 0 ? listed : [folder]);
    const common = commonFolder(inputs.filter((file) => isInput(file) && !excluded.has(file))) ?? folder;
    const above = [...foldersUpFrom(common)].filter((each) => isInside(repository.root, each));
    return [...new Set([common, `${folder}/src`, folder, ...above])];
  });
  return {
    outDir,
    get roots() {
      return roots();
    },
  };
}
