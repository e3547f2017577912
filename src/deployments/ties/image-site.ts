import path from 'node:path';
import { foldersUpFrom, isInside } from '../../source/paths.js';
import { isKnown } from '../formats/tree.js';
import { parseArguments, splitWords } from '../formats/words.js';
import { below, resolve, type Survey } from '../survey.js';
import type { Build } from '../workload.js';
import type { Copy, Stage } from './dockerfile.js';
import { foldersToRoot, packageAt, packagesAround, workspaceNamed } from './packages.js';
import type { Shell, Site } from './site.js';

const OFFICIAL_IMAGE = /^(?:[^/]+\/(?:docker\/)?library\/|library\/|docker\.io\/)?([a-z]+)(?::([^@]*))?(@.*)?$/;
/** Each stage can multiply the paths that a file may have come from. */
const MAX_ORIGINS = 200;

/** What `/bin/sh` is in an image. Only the official images are known. */
export function shellOf(base: string, runs: readonly string[] = []): Shell | undefined {
  const [, name, tag, digest] = OFFICIAL_IMAGE.exec(base) ?? [];
  if (runs.some((run) => /\bln\s[^\n&;]*\/bin\/sh\b|reconfigure[^\n&;]*dash|script[-_]shell/i.test(run)))
    return undefined;
  if (name === 'alpine' || (name === 'node' && tag?.includes('alpine'))) return 'ash';
  if (name === 'debian' || name === 'ubuntu') return 'dash';
  if (name !== 'node' || (digest && !tag)) return undefined;
  return isKnown(tag ?? '') || /slim|buster|bullseye|bookworm|trixie/.test(tag!) ? 'dash' : undefined;
}

export function hasJavaScriptBase({ base }: Stage): boolean {
  return /node|bun\b|deno/.test(base);
}

export function runsJavaScript(stage: Stage): boolean {
  return hasJavaScriptBase(stage) || stage.runs.some((run) => /\b(nodejs|npm|pnpm|yarn|bun)\b/.test(run));
}

function contextCopies(stage: Stage, seen = new Set<Stage>()): Copy[] {
  if (seen.has(stage)) return [];
  seen.add(stage);
  return stage.copies.flatMap((copy) => (copy.from ? contextCopies(copy.from, seen) : [copy]));
}

function allFolders(survey: Survey): Set<string> {
  const folders = new Set<string>();
  for (const file of survey.repository.files)
    for (let folder = path.dirname(file); !folders.has(folder); folder = path.dirname(folder)) folders.add(folder);
  return folders;
}

/** Where nothing names the context, it is the nearest folder that holds the most of what the Dockerfile copies. */
function inferContext(survey: Survey, dockerfile: string, stage: Stage): string {
  const sources = contextCopies(stage).map(({ source }) => source.replace('*', ''));
  const exists = (file: string): boolean => survey.repository.has(file) || survey.once(allFolders).has(file);
  const score = (folder: string): number =>
    sources.filter((source) => exists(folder + source)).length + (packageAt(survey, folder) ? 0.5 : 0);
  return foldersToRoot(survey, path.dirname(dockerfile)).reduce((best, next) =>
    score(next) > score(best) ? next : best,
  );
}

/** The paths that a COPY may have taken a file from: a folder's content is copied, and a file keeps its name. */
function sourcesOf({ source, destination }: Copy, file: string): string[] {
  if (!isInside(destination, file)) return [];
  const rest = below(destination, file);
  const [head, tail = ''] = path.posix.basename(source).split('*');
  const isPattern = source.includes('*');
  const isNamed = isPattern ? rest.startsWith(head!) && rest.endsWith(tail) && !rest.includes('/') : rest === head;
  return [...(isNamed ? [resolve(source, '..', rest)] : []), ...(isPattern ? [] : [resolve(source, rest)])];
}

/** The file system of an image, traced back through its COPY instructions to the repository. */
export function imageSite(survey: Survey, build: Build, final: Stage): Site {
  const context = build.context ?? inferContext(survey, build.dockerfile, final);
  const traced = new Map<Stage, Map<string, string[]>>();

  /** `pnpm deploy` writes one workspace to a folder of its own. */
  function deployed(stage: Stage, file: string): string[] {
    const commands = stage.runs
      .filter((run) => run.includes('deploy'))
      .flatMap((run) => run.split(/&&|;/))
      .filter((run) => /\bpnpm\b.*\bdeploy\b/s.test(run));
    return commands.flatMap((command) => {
      const options = parseArguments(splitWords(command), /^(--filter|-F)$/);
      const folder = resolve(stage.workdir, options.operands.at(-1)!);
      const workspace = workspaceNamed(survey, options.values('--filter', '-F')[0] ?? '', context);
      return workspace && isInside(folder, file) ? [workspace.folder + file.slice(folder.length)] : [];
    });
  }

  function trace(stage: Stage, file: string): string[] {
    const known = traced.get(stage) ?? new Map<string, string[]>();
    traced.set(stage, known);
    if (known.has(file)) return known.get(file)!;
    // `turbo prune` writes part of the repository below `out/`.
    const unpruned = file.replace(/\/out\/(full|json)(?=\/)/, '');
    const copied = stage.copies
      .toReversed()
      .flatMap((copy) =>
        sourcesOf(copy, unpruned).flatMap((source) => (copy.from ? trace(copy.from, source) : [context + source])),
      );
    const origins = [...new Set([...deployed(stage, file), ...copied, ...builtInPackage(stage, file)])].slice(
      0,
      MAX_ORIGINS,
    );
    known.set(file, origins);
    return origins;
  }

  /** A built file was never copied, but the `package.json` above it was. */
  function builtInPackage(stage: Stage, file: string): string[] {
    if (path.posix.basename(file) === 'package.json') return [];
    for (const folder of foldersUpFrom(file)) {
      const manifest = trace(stage, resolve(folder, 'package.json')).find((each) => survey.repository.has(each));
      if (manifest) return [resolve(manifest, '..', below(folder, file))];
    }
    return [];
  }

  const home = packagesAround(survey, path.dirname(build.dockerfile))[0]?.folder ?? context;
  return {
    shell: shellOf(final.base, final.runs),
    written: final.written,
    origins(file) {
      const relative = path.posix.relative(final.workdir, file);
      return [...trace(final, file), resolve(context, relative), resolve(home, relative)];
    },
  };
}
