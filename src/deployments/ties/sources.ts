// Traces a file that is run back through the build to the file that was written.
import path from 'node:path';
import { buildOutputOf, type BuildOutput } from '../../source/build-output.js';
import { isFile } from '../../source/disk.js';
import { isOwnCode, isSource, NEVER_LISTED } from '../../source/file-kinds.js';
import { isInside } from '../../source/paths.js';
import { below, resolve } from '../paths.js';
import type { Survey } from '../survey.js';
import { packageAt, packagesAround, stringAt, type Package } from './packages.js';

const EXTENSIONS = ['.ts', '.mts', '.cts', '.tsx', '.js', '.mjs', '.cjs', '.jsx'];
const OUTPUT_FOLDER = /(?<=^|\/)\.?(?:dist|build|out|output|lib|bundle|compiled)(?:[-_]\w+)?\/(?:(?:esm|cjs)\/)?/;
const BUNDLER_CONFIGS = ['tsup', 'tsdown', 'esbuild', 'rollup', 'rolldown', 'webpack', 'rspack'].flatMap((tool) =>
  ['ts', 'mts', 'js', 'mjs', 'cjs'].map((extension) => `${tool}.config.${extension}`),
);

function stemOf(file: string): string {
  return file.replace(/\.[cm]?[jt]sx?$/, '');
}

/** The source file with this path, whatever its extension. */
function sourceNamed(survey: Survey, file: string): string | undefined {
  const stem = stemOf(file);
  const names = [file, ...EXTENSIONS.map((extension) => stem + extension)];
  if (stem === file) names.push(...EXTENSIONS.map((extension) => `${file}/index${extension}`));
  return names.find((name) => survey.repository.has(name) && isSource(name));
}

function compilerOutputs(survey: Survey): BuildOutput[] {
  return survey.named(/\/tsconfig[^/]*\.json$/).flatMap((config) => buildOutputOf(survey.repository, config) ?? []);
}

/** The source files that a package's build scripts and bundler configuration name as the inputs for an output. */
function bundlerInputs(survey: Survey, { folder, json }: Package, output: string): string[] {
  const commands = Object.entries(json.scripts ?? {})
    .filter(([name]) => /build|bundle|compile/.test(name))
    .flatMap(([, script]) => String(script).split('&&'))
    .filter((command) => /\b(esbuild|tsup|tsdown|ncc|bun build)\b/.test(command));
  const configs = BUNDLER_CONFIGS.map((name) => `${folder}/${name}`).filter((file) => survey.repository.has(file));
  const wordsOf = (text = ''): string[] =>
    text
      .split(/[\s'"`,=]+/)
      .filter(Boolean)
      .map((word) => resolve(folder, word));
  const all = [...commands, ...configs.map((file) => survey.repository.read(file).text)].map(wordsOf);
  const exact = all.filter((words) => words.includes(output));
  const isInput = (file: string): boolean =>
    survey.repository.has(file) && isSource(file) && !file.includes('.config.') && isOwnCode(survey.relative(file));
  return [...new Set((exact.length > 0 ? exact : all).flat())].filter(isInput);
}

/** The paths from which a package's `babel <folder> -d <folder>` would build a file. */
function transpiledFrom({ folder, json }: Package, output: string): string[] {
  return Object.values(json.scripts ?? {}).flatMap((script) => {
    const [, input, outDir] = /\b(?:babel|swc) ([\w./]\S*)[^&|;]* (?:-d|--out-dir)[ =](\S+)/.exec(String(script)) ?? [];
    return input && outDir && isInside(resolve(folder, outDir), output)
      ? resolve(folder, input) + output.slice(resolve(folder, outDir).length)
      : [];
  });
}

function onlyOne(files: readonly (string | undefined)[]): string | undefined {
  const [only, another] = new Set(files.filter((file) => file !== undefined));
  return another ? undefined : only;
}

/** Undoes a build that no tsconfig describes, by swapping the output folder. Only a unique match counts. */
function swapOutputFolder(survey: Survey, file: string): string | undefined {
  const [owner] = packagesAround(survey, path.dirname(file));
  const folder = owner?.folder ?? survey.repository.root;
  const relative = below(folder, file);
  if (!OUTPUT_FOLDER.test(relative)) return undefined;
  const flat = relative.replace(OUTPUT_FOLDER, '');
  // Nest and Nx build `apps/api/src/main.ts` to `dist/apps/api/main.js`.
  const swaps = [relative.replace(OUTPUT_FOLDER, 'src/'), flat, flat.replace(/[^/]*$/, 'src/$&')];
  const inputs = owner ? bundlerInputs(survey, owner, file) : [];
  const sameName = inputs.filter((input) => path.basename(stemOf(input)) === path.basename(stemOf(file)));
  const transpiled = owner ? transpiledFrom(owner, file).map((input) => sourceNamed(survey, input)) : [];
  return (
    onlyOne(transpiled) ??
    onlyOne(sameName) ??
    onlyOne(swaps.map((swap) => sourceNamed(survey, `${folder}/${swap}`))) ??
    onlyOne(inputs)
  );
}

/** The source of a path in the repository, which may be a file that only exists after a build. */
export function sourceOf(survey: Survey, file: string): string | undefined {
  if (!isInside(survey.repository.root, file)) return undefined;
  const main = stringAt(packageAt(survey, file)?.json, 'main');
  const target = main ? resolve(file, main) : file;
  const written = sourceNamed(survey, target);
  if (written && !OUTPUT_FOLDER.test(survey.relative(written))) return written;
  const outputs = survey.once(compilerOutputs).filter(({ outDir }) => isInside(outDir, target));
  const compiled = outputs.map(({ outDir, roots }) =>
    roots.map((root) => sourceNamed(survey, root + target.slice(outDir.length))).find(Boolean),
  );
  return (
    onlyOne(compiled) ??
    (written && isOwnCode(survey.relative(written)) ? written : swapOutputFolder(survey, target)) ??
    written
  );
}

/** Whether a script that git ignores is on the disk, and is not what its package builds. */
export function isIgnoredSource(survey: Survey, file: string): boolean {
  const [owner] = packagesAround(survey, path.dirname(file));
  const relative = survey.relative(file);
  const mayBeBuilt = OUTPUT_FOLDER.test(relative) && stringAt(owner?.json, 'scripts', 'build') !== undefined;
  const isHidden = relative.split('/').some((name) => NEVER_LISTED.has(name));
  return isInside(survey.repository.root, file) && isSource(file) && !mayBeBuilt && !isHidden && isFile(file);
}

/** The files that a Next.js server loads before any page. It has no entry file of the project's own. */
export function nextEntries(survey: Survey, folder: string): string[] {
  return ['instrumentation', 'pages/_app'].flatMap(
    (name) => sourceNamed(survey, `${folder}/${name}.ts`) ?? sourceNamed(survey, `${folder}/src/${name}.ts`) ?? [],
  );
}
