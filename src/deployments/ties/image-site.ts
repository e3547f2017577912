import path from 'node:path';
import { foldersUpFrom, isInside } from '../../source/paths.js';
import { parseArguments } from '../formats/arguments.js';
import { splitWords } from '../formats/words.js';
import { below, resolve } from '../paths.js';
import type { Survey } from '../survey.js';
import type { Build } from '../workload.js';
import { shellOf } from './base-image.js';
import { inferContext } from './build-context.js';
import type { Copy, Stage } from './dockerfile.js';
import { packagesAround, workspaceNamed } from './packages.js';
import type { Site } from './site.js';
/** Each stage can multiply the paths that a file may have come from. */
const MAX_ORIGINS = 200;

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
    const moved = stage.moves.flatMap(({ source, destination }) =>
      isInside(destination, file) ? resolve(source, below(destination, file)) : [],
    );
    const copied = [unpruned, ...moved].flatMap((place) =>
      stage.copies
        .toReversed()
        .flatMap((copy) =>
          sourcesOf(copy, place).flatMap((source) =>
            copy.from ? trace(copy.from, source) : [resolve(context + source)],
          ),
        ),
    );
    const all = [...deployed(stage, file), ...copied, ...builtInPackage(stage, file)];
    const origins = [...new Set(all)].slice(0, MAX_ORIGINS);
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
    installs: final.runs,
    written: final.written,
    origins(file) {
      const relative = path.posix.relative(final.workdir, file);
      return [...trace(final, file), resolve(context, relative), resolve(home, relative)];
    },
  };
}
