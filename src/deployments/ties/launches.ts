import { followCommand } from '../commands/follow.js';
import type { Launch, Link } from '../commands/launch.js';
import { shown } from '../formats/tree.js';
import type { Variables } from '../formats/words.js';
import { dockerfiles } from '../platforms/docker.js';
import { beside, type Survey } from '../survey.js';
import { signalNamed, type Build, type Command, type Container, type Workload } from '../workload.js';
import { stageOf } from './dockerfile.js';
import { imageSite, runsJavaScript, shellOf } from './image-site.js';
import { isThirdParty } from './images.js';
import { machineSite, unknownImageSite, type Site } from './site.js';

/** What a workload starts. With no launches, it is not a Node program of this repository. */
export interface Start {
  readonly launches: readonly Launch[];
  readonly signal: string | undefined;
}

/** A command as its author would recognise it. */
function written({ words }: Command): string {
  return (words[0] === '/bin/sh' && words[1] === '-c' ? words.slice(2) : words).join(' ').replace(/\s+/g, ' ');
}

function follow(
  survey: Survey,
  site: Site,
  cwd: string,
  env: Variables,
  parts: readonly Command[],
  chain: readonly Link[] = [],
): Launch[] {
  const [first, second] = parts;
  if (!first) return [];
  // An entry point that is only a wrapper leaves the choice of program, and so the blame, to the arguments.
  const blamed =
    second && !/^(npm|yarn|pnpm|npx)$/.test(first.words[0] ?? '') && !first.words.slice(0, -1).includes('-c')
      ? second
      : first;
  const words = parts.flatMap((part) => part.words);
  return followCommand(words, { survey, site, cwd, env, chain, at: blamed.at, command: written(blamed) });
}

/** An image whose build is not known may come from any Dockerfile here, so its signal is known only if none sets one. */
function usualSignal(survey: Survey): string | undefined {
  const signals = dockerfiles(survey).map((dockerfile) =>
    signalNamed(stageOf(survey, { dockerfile })?.stopSignal, 'SIGTERM'),
  );
  return signals.every((signal) => signal === 'SIGTERM') ? 'SIGTERM' : undefined;
}

function startContainer(survey: Survey, workload: Workload, container: Container, build: Build | undefined): Start {
  const stage = build && survey.repository.has(build.dockerfile) ? stageOf(survey, build) : undefined;
  const env = new Map([...(stage?.env ?? []), ...workload.env]);
  const imageSignal = stage ? signalNamed(stage.stopSignal, 'SIGTERM') : survey.once(usualSignal);
  const signal = workload.signal === 'image' ? imageSignal : workload.signal;
  const { entrypoint = stage?.entrypoint, args = container.entrypoint ? undefined : stage?.cmd, image } = container;
  const parts = [entrypoint, args].filter((part): part is Command => Boolean(part?.words.length));
  const chain: Link[] = container.init
    ? [{ kind: 'init', name: 'tini', signalsGroup: false, at: workload.at, command: 'init' }]
    : [];
  const untied = (problem: string): Start => ({ signal, launches: [{ problem, env, chain }] });
  if (build && stage) {
    const launches = follow(
      survey,
      imageSite(survey, build, stage),
      container.workdir ?? stage.workdir,
      env,
      parts,
      chain,
    );
    if (launches.some(({ entry }) => entry) || (launches.length > 0 && runsJavaScript(stage)))
      return { signal, launches };
    const isNodeImage = parts.length > 0 && /node|bun\b|deno/.test(stage.base);
    return isNodeImage
      ? untied(`its command, ${written(parts.at(-1)!)}, starts no source file that can be found`)
      : { signal, launches: [] };
  }
  if (build)
    return untied(
      `${survey.relative(build.dockerfile)}${build.target ? ` has no stage ${build.target} or` : ''} could not be read`,
    );
  if (isThirdParty(image)) return { signal, launches: [] };
  // The image's own entry point is not known, so nothing can be said of the signal unless the manifest replaces it.
  const hidden: Link[] = entrypoint ? [] : [{ kind: 'unmeasured', at: workload.at, command: '' }];
  const site = { ...unknownImageSite(survey), shell: shellOf(image ?? '') };
  const launches = follow(survey, site, container.workdir ?? '/', env, parts, [...chain, ...hidden]);
  return launches.some(({ entry }) => entry)
    ? { signal, launches }
    : untied(`nothing shows how its image${image ? `, ${shown(image)},` : ''} is built`);
}

export function startOf(survey: Survey, workload: Workload, build: Build | undefined): Start {
  const { runs, env, signal, at } = workload;
  if (runs.kind === 'container') return startContainer(survey, workload, runs, build);
  const site = machineSite(survey, at.file);
  const launches = follow(survey, site, beside(at.file, runs.workdir), env, [runs.command]);
  // A file kept beside one service of a monorepo is often run from the root, which shows in the paths that it names.
  const mayRunFromRoot = runs.workdir === '.' && runs.command.words.slice(1).some((word) => word.includes('/'));
  const fromRoot =
    mayRunFromRoot && !launches.some(({ entry }) => entry)
      ? follow(survey, site, survey.repository.root, env, [runs.command])
      : [];
  return { signal, launches: fromRoot.some(({ entry }) => entry) ? fromRoot : launches };
}
