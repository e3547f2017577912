// Traces a file that is run back through the build to the file that was written.
import path from 'node:path';
import { buildOutputOf, type BuildOutput } from '../../source/build-output.js';
import { isFile } from '../../source/disk.js';
import { isOwnCode, isSource, NEVER_LISTED } from '../../source/file-kinds.js';
import { foldersUpFrom, isInside } from '../../source/paths.js';
import { movesIn, type Move } from '../commands/copies.js';
import { below, resolve } from '../paths.js';
import type { Survey } from '../survey.js';
import { bundlingsOf } from './bundlers.js';
import { allPackages, packageAt, packagesAround, stringAt, type Package } from './packages.js';

const EXTENSIONS = ['.ts', '.mts', '.cts', '.tsx', '.js', '.mjs', '.cjs', '.jsx'];
const OUTPUT_FOLDER = /(?<=^|\/)\.?(?:dist|build|out|output|lib|bundle|compiled)(?:[-_]\w+)?\/(?:(?:esm|cjs)\/)?/;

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

/** The inputs of the bundler runs that name an output or, if none does, of all of a package's. */
function bundlerInputs(survey: Survey, owner: Package, output: string): { all: string[]; sameName: string[] } {
  const bundlings = bundlingsOf(survey, owner);
  const exact = bundlings.filter(({ paths, inputs }) => paths.includes(output) && inputs.length > 0);
  const chosen = exact.length > 0 ? exact : bundlings;
  const name = path.basename(stemOf(output));
  const all = chosen.flatMap(({ inputs }) => inputs).filter((input) => input !== output);
  const named = chosen.flatMap((each) => each.named).flatMap(([key, input]) => (key === name ? input : []));
  return { all, sameName: named.length > 0 ? named : all.filter((input) => path.basename(stemOf(input)) === name) };
}

/** What the packages' scripts copy from one place in the repository to another. */
function scriptedMoves(survey: Survey): Move[] {
  return survey
    .once(allPackages)
    .flatMap(({ folder, json }) =>
      Object.values(json.scripts ?? {}).flatMap((script) => movesIn(String(script), folder)),
    );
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
  if (!OUTPUT_FOLDER.test(relative)) {
    const isNamed = owner && bundlingsOf(survey, owner).some(({ paths }) => paths.includes(file));
    return isNamed ? onlyOne(bundlerInputs(survey, owner, file).all) : undefined;
  }
  const flat = relative.replace(OUTPUT_FOLDER, '');
  // Nest and Nx build `apps/api/src/main.ts` to `dist/apps/api/main.js`.
  const swaps = [relative.replace(OUTPUT_FOLDER, 'src/'), flat, flat.replace(/[^/]*$/, 'src/$&')];
  const { all: inputs = [], sameName = [] } = owner ? bundlerInputs(survey, owner, file) : {};
  const swapped = onlyOne(swaps.map((swap) => sourceNamed(survey, `${folder}/${swap}`)));
  const transpiled = owner ? transpiledFrom(owner, file).map((input) => sourceNamed(survey, input)) : [];
  return (
    onlyOne(transpiled) ??
    // A whole path that fits says more than a file's name.
    (flat.includes('/') ? (swapped ?? onlyOne(sameName)) : (onlyOne(sameName) ?? swapped)) ??
    onlyOne(inputs)
  );
}

function builtFrom(survey: Survey, file: string): string | undefined {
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

/** The source of a path in the repository, which may be a file that only exists after a build, or a copy of one. */
export function sourceOf(survey: Survey, file: string): string | undefined {
  return (
    builtFrom(survey, file) ??
    onlyOne(
      survey
        .once(scriptedMoves)
        .filter(
          ({ source, destination }) =>
            isInside(destination, file) && (file === destination || OUTPUT_FOLDER.test(`${survey.relative(source)}/`)),
        )
        .map(({ source, destination }) => builtFrom(survey, resolve(source, below(destination, file)))),
    )
  );
}

/** Whether a script that git ignores is on the disk, and is not what its package builds. */
export function isIgnoredSource(survey: Survey, file: string): boolean {
  const [owner] = packagesAround(survey, path.dirname(file));
  const relative = survey.relative(file);
  const mayBeBuilt = OUTPUT_FOLDER.test(relative) && stringAt(owner?.json, 'scripts', 'build') !== undefined;
  // No package manager fills a `node_modules` that has no manifest beside it.
  const isHidden = [...foldersUpFrom(file)].some(
    (folder) =>
      isInside(survey.repository.root, path.dirname(folder)) &&
      NEVER_LISTED.has(path.basename(folder)) &&
      (path.basename(folder) !== 'node_modules' || isFile(`${folder}/../package.json`)),
  );
  return isInside(survey.repository.root, file) && isSource(file) && !mayBeBuilt && !isHidden && isFile(file);
}

/** The files that a Next.js server loads before any page. It has no entry file of the project's own. */
export function nextEntries(survey: Survey, folder: string): string[] {
  return ['instrumentation', 'pages/_app'].flatMap(
    (name) => sourceNamed(survey, `${folder}/${name}.ts`) ?? sourceNamed(survey, `${folder}/src/${name}.ts`) ?? [],
  );
}
