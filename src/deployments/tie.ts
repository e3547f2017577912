import path from 'node:path';
import type { Settings } from '../settings/settings.js';
import { isInside } from '../source/paths.js';
import { hasEntry, type Launch } from './commands/launch.js';
import { leavesNodeFirst, signalLossOf } from './commands/signal-loss.js';
import type { Deployment } from './deployment.js';
import { isDevelopmentName } from './development.js';
import { isKnown, UNKNOWN } from './formats/tree.js';
import { isHosting } from './grace.js';
import type { Survey } from './survey.js';
import { mayBeOwn } from './ties/image-names.js';
import { buildOf } from './ties/image-builds.js';
import { startOf, type Start } from './ties/launches.js';
import type { Build, Workload } from './workload.js';

interface Tied extends Start {
  readonly workload: Workload;
  readonly build: Build | undefined;
}

/** A Compose service is for development if it builds a development stage, watches its source or has it mounted in. */
function isDevelopment(survey: Survey, { workload, build, launches }: Tied): boolean {
  const { runs } = workload;
  if (isHosting(workload) || runs.kind !== 'container') return false;
  if (build && (isDevelopmentName(build.target ?? '') || survey.isForDevelopment(build.dockerfile))) return true;
  const holdsCode = (mount: string, entry: string | undefined): boolean =>
    (entry !== undefined && isInside(mount, entry)) || mount === build?.context || /\/(src|dist)$/.test(mount);
  return launches.some(
    ({ chain, entry }) =>
      chain.some(({ kind }) => kind === 'watcher') || runs.mounts?.some((mount) => holdsCode(mount, entry)),
  );
}

/** Whether a setting's file is one that declares the workload: for Helm, any file of the chart. */
function declares(file: string, { at, grace, platform }: Workload): boolean {
  const chart = path.dirname(file).replace(/\/templates(\/.*)?$/, '');
  const isChartWide = platform === 'Helm' && !file.includes('/templates/') && isInside(`${chart}/templates`, at.file);
  return file === at.file || file === grace?.at.file || isChartWide;
}

/** Of the workloads that a file declares, those that a setting most likely means. Undefined if that is unclear. */
function likeliestMeant(survey: Survey, declared: readonly Tied[]): readonly Tied[] | undefined {
  const running = declared.filter(({ launches }) => launches.length > 0);
  const untied = running.filter(({ launches }) => launches.some(({ problem }) => problem));
  const own = untied.filter(
    ({ workload: { runs } }) => runs.kind !== 'container' || mayBeOwn(survey, runs.image ?? UNKNOWN),
  );
  return [own, untied].find(({ length }) => length > 0) ?? [running, declared].find(({ length }) => length === 1);
}

/** Gives the entries of the `deployments` setting to the workloads that the files leave untied, or tie otherwise. */
function applySettings(survey: Survey, all: readonly Tied[], ties: Settings['deployments']): Tied[] {
  const assigned = new Map<Tied, string[]>();
  for (const { file, entry } of ties) {
    const declared = all.filter(({ workload }) => declares(file, workload));
    if (declared.some(({ launches }) => launches.some((launch) => launch.entry === entry))) continue;
    const chosen = likeliestMeant(survey, declared);
    for (const tied of chosen ?? []) assigned.set(tied, [...(assigned.get(tied) ?? []), entry]);
    if (!chosen)
      survey.gap(
        { file, line: 1 },
        `The settings tie this file to ${survey.relative(entry)}, but it has no one deployment that could run it.`,
        'deployments',
      );
  }
  return all.map((tied) => {
    const { env = tied.workload.env, chain = [] } = tied.launches[0] ?? {};
    return { ...tied, launches: assigned.get(tied)?.map((entry) => ({ entry, env, chain })) ?? tied.launches };
  });
}

function deploymentOf({ workload, signal }: Tied, { env, chain, preloads = [] }: Launch, entry: string): Deployment {
  const { platform, name, at, runs } = workload;
  const supervisors = chain.filter((link) => link.kind === 'supervisor');
  const graces = [workload.grace, ...supervisors.map(({ grace }) => grace)].filter((grace) => grace !== undefined);
  return {
    ...workload.traffic,
    platform,
    name,
    at,
    entry,
    preloads: preloads.filter((file) => file !== entry),
    signal: supervisors.length > 0 ? supervisors.at(-1)!.signal : signal,
    sender: supervisors.at(-1)?.name ?? platform,
    isProcessOne: runs.kind === 'container' && !runs.sharesProcesses && !runs.signalsAll && leavesNodeFirst(chain),
    grace: graces.toSorted((a, b) => a.ms - b.ms)[0],
    env: new Map([...env].filter(([key, value]) => isKnown(key) && isKnown(value))),
    signalLoss: runs.signalsAll ? undefined : signalLossOf(chain, signal),
  };
}

/** Whether a platform runs a Dockerfile's own command, or the same program by another, so the bare file adds nothing. */
function covers({ workload: { platform, runs }, build, launches }: Tied, bare: Tied): boolean {
  if (platform === 'Docker' || runs.kind !== 'container' || build?.dockerfile !== bare.workload.at.file) return false;
  return !(runs.entrypoint ?? runs.args) || launches.some(({ entry }) => entry && entry === bare.launches[0]?.entry);
}

/** Drops the workloads that another one runs: a Dockerfile that a platform builds, a supervisor in a container. */
function outermost(all: readonly Tied[]): Tied[] {
  const links = all.flatMap(({ launches }) => launches.flatMap(({ chain }) => chain));
  const supervised = new Set(links.flatMap((link) => (link.kind === 'supervisor' ? link.config : [])));
  return all.filter(
    (tied) =>
      !supervised.has(tied.workload.at.file) &&
      !(tied.workload.platform === 'Docker' && all.some((other) => covers(other, tied))),
  );
}

/** Compose files are full of other people's images. Once the project's own are found, the rest are not worth a gap. */
function isSomeoneElsesImage(
  survey: Survey,
  { workload: { platform, runs }, build }: Tied,
  all: readonly Tied[],
): boolean {
  if (platform !== 'Compose' || build || runs.kind !== 'container' || mayBeOwn(survey, runs.image ?? '')) return false;
  return all.some(({ workload, launches }) => workload.platform === 'Compose' && hasEntry(launches));
}

export interface Ties {
  readonly deployments: readonly Deployment[];
  /** The workloads that may run a program of the repository, but could not be tied to one. */
  readonly untied: readonly Workload[];
}

/** Ties each workload to the source files that it runs. One that cannot be tied becomes a gap. */
export function tie(survey: Survey, workloads: readonly Workload[], settings: Settings): Ties {
  const found = workloads.map((workload): Tied => {
    const build = buildOf(survey, workload, workloads);
    return { workload, build, ...startOf(survey, workload, build) };
  });
  const settled = applySettings(survey, found, settings.deployments);
  const deployments: Deployment[] = [];
  const untied: Workload[] = [];
  for (const tied of outermost(settled.filter((each) => !isDevelopment(survey, each)))) {
    const { platform, name, at } = tied.workload;
    for (const launch of tied.launches) {
      if (launch.entry) deployments.push(deploymentOf(tied, launch, launch.entry));
      if (!launch.problem || isSomeoneElsesImage(survey, tied, settled)) continue;
      untied.push(tied.workload);
      survey.gap(
        at,
        `The ${platform} deployment "${name}" is not tied to an entry file: ${launch.problem}.`,
        'deployments',
      );
    }
  }
  return { deployments, untied };
}
