import type { Line } from '../../source/place.js';
import { followCommand } from '../commands/follow.js';
import { asWritten, hasEntry, untied, type Launch, type Link } from '../commands/launch.js';
import { shellCommand, signalNamed } from '../fields.js';
import { shown } from '../formats/tree.js';
import type { Variables } from '../formats/words.js';
import { beside } from '../paths.js';
import { dockerfiles } from '../platforms/docker.js';
import type { Survey } from '../survey.js';
import type { Build, Command, Container, Process, Workload } from '../workload.js';
import { hasJavaScriptBase, runsJavaScript, shellOf } from './base-image.js';
import { stageOf, type Stage } from './dockerfile.js';
import { isThirdParty, mayBeOwn } from './image-names.js';
import { imageSite } from './image-site.js';
import { machineSite, unknownImageSite, type Site } from './site.js';

/** What a workload starts. With no launches, it is not a Node program of this repository. */
interface Start {
  readonly launches: readonly Launch[];
  readonly signal: string | undefined;
}

export interface Tied extends Start {
  readonly workload: Workload;
  readonly build: Build | undefined;
}

/** What a platform runs, before any of it is followed. */
interface Invocation {
  /** A command, or an entry point and its arguments. */
  readonly parts: readonly Command[];
  readonly cwd: string;
  readonly env: Variables;
  /** The processes that the platform puts in front. */
  readonly chain: readonly Link[];
}

/** Whether an entry point leaves the choice of program, and so the blame, to its arguments. */
function isWrapper({ words }: Command): boolean {
  return !/^(npm|yarn|pnpm|npx)$/.test(words[0] ?? '') && !words.slice(0, -1).includes('-c');
}

function follow(survey: Survey, site: Site, { parts, cwd, env, chain }: Invocation): Launch[] {
  const [first, second] = parts;
  if (!first) return [];
  const blamed = second && isWrapper(first) ? second : first;
  const words = parts.flatMap((part) => part.words);
  return followCommand(words, { survey, site, cwd, env, chain, at: blamed.at, command: asWritten(blamed) });
}

/** An image whose build is not known may come from any Dockerfile here, so its signal is known only if none sets one. */
function usualSignal(survey: Survey): string | undefined {
  const signals = dockerfiles(survey).map((dockerfile) =>
    signalNamed(stageOf(survey, { dockerfile })?.stopSignal, 'SIGTERM'),
  );
  return signals.every((signal) => signal === 'SIGTERM') ? 'SIGTERM' : undefined;
}

/** Lays a container's settings over those of its image, if that is known. */
function invocationOf({ at, env }: Workload, container: Container, stage: Stage | undefined): Invocation {
  const { entrypoint = stage?.entrypoint, args = container.entrypoint ? undefined : stage?.cmd } = container;
  const needsShell = container.impliesShell && !entrypoint && args && args.words[1] !== '-c';
  return {
    parts: [entrypoint, needsShell ? shellCommand(args.words.join(' '), args.at) : args].filter(
      (part): part is Command => Boolean(part?.words.length),
    ),
    cwd: container.workdir ?? stage?.workdir ?? '/',
    env: new Map([...(stage?.env ?? []), ...env]),
    chain: container.init ? [{ kind: 'init', reach: 'first', at, command: 'init' }] : [],
  };
}

function launchBuiltImage(survey: Survey, build: Build, stage: Stage | undefined, invocation: Invocation): Launch[] {
  if (!stage) {
    const missingStage = build.target ? ` has no stage ${build.target} or` : '';
    return untied(`${survey.relative(build.dockerfile)}${missingStage} could not be read`, invocation);
  }
  const launches = follow(survey, imageSite(survey, build, stage), invocation);
  if (hasEntry(launches) || (launches.length > 0 && runsJavaScript(stage))) return launches;
  const command = invocation.parts.at(-1);
  // An image that copies nothing in runs a tool from a registry, unless that is the project's own release.
  const mayRunOwn = stage.copies.length > 0 || mayBeOwn(survey, command ? asWritten(command) : '');
  return command && mayRunOwn && hasJavaScriptBase(stage)
    ? untied(`its command, ${asWritten(command)}, starts no source file that can be found`, invocation)
    : [];
}

function launchUnknownImage(
  survey: Survey,
  { image, entrypoint }: Container,
  at: Line,
  invocation: Invocation,
): Launch[] {
  if (isThirdParty(image)) return [];
  // The image's own entry point is not known, so nothing can be said of the signal unless the manifest replaces it.
  const hidden: Link[] = entrypoint ? [] : [{ kind: 'unmeasured', at, command: '' }];
  const site = { ...unknownImageSite(survey), shell: shellOf(image ?? '') };
  const launches = follow(survey, site, { ...invocation, chain: [...invocation.chain, ...hidden] });
  return hasEntry(launches)
    ? launches
    : untied(`nothing shows how its image${image ? `, ${shown(image)},` : ''} is built`, invocation);
}

function startContainer(survey: Survey, workload: Workload, container: Container, build: Build | undefined): Start {
  const stage = build && survey.repository.has(build.dockerfile) ? stageOf(survey, build) : undefined;
  const imageSignal = stage ? signalNamed(stage.stopSignal, 'SIGTERM') : survey.once(usualSignal);
  const invocation = invocationOf(workload, container, stage);
  const built = build && launchBuiltImage(survey, build, stage, invocation);
  // Where the build explains nothing, a path in the manifest's own command still may.
  const unbuilt =
    built && hasEntry(built)
      ? []
      : launchUnknownImage(survey, container, workload.at, invocationOf(workload, container, undefined));
  const launches = built && !hasEntry(unbuilt) ? built : unbuilt;
  return {
    signal: workload.signal === 'image' ? imageSignal : workload.signal,
    // A bare Dockerfile stands for every way to run its image.
    launches: workload.platform === 'Docker' ? launches.flatMap((each) => each.choices ?? each) : launches,
  };
}

function launchProcess(survey: Survey, { at, env }: Workload, { command, workdir, shell }: Process): Launch[] {
  const site = { ...machineSite(survey, at.file), shell };
  const runIn = (cwd: string): Launch[] => follow(survey, site, { parts: [command], cwd, env, chain: [] });
  const launches = runIn(beside(at.file, workdir));
  // A file kept beside one service of a monorepo is often run from the root, which shows in the paths that it names.
  const mayRunFromRoot = workdir === '.' && command.words.slice(1).some((word) => word.includes('/'));
  if (hasEntry(launches) || !mayRunFromRoot) return launches;
  const fromRoot = runIn(survey.repository.root);
  return hasEntry(fromRoot) ? fromRoot : launches;
}

export function startOf(survey: Survey, workload: Workload, build: Build | undefined): Start {
  const { runs, signal } = workload;
  return runs.kind === 'container'
    ? startContainer(survey, workload, runs, build)
    : { signal, launches: launchProcess(survey, workload, runs) };
}
