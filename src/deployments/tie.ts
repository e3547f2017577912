import path from 'node:path';
import type { Settings } from '../settings/settings.js';
import { isInside } from '../source/paths.js';
import type { Deployment } from './deployment.js';
import { deploymentOf } from './describe.js';
import { isDevelopmentName } from './development.js';
import { UNKNOWN } from './formats/tree.js';
import { isHosting, isRead } from './grace.js';
import type { Survey } from './survey.js';
import { mayBeOwn } from './ties/image-names.js';
import { buildOf } from './ties/image-builds.js';
import { startOf, type Tied } from './ties/launches.js';
import { isWorthGap, tieOnlyService } from './untied.js';
import type { Workload } from './workload.js';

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
  return file === at.file || (isRead(grace) && file === grace.at.file) || isChartWide;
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
  const deployed = tieOnlyService(
    survey,
    settled.filter((each) => !isDevelopment(survey, each)),
  );
  const deployments: Deployment[] = [];
  const untied: Workload[] = [];
  const told = new Set<string>();
  for (const tied of outermost(deployed)) {
    const { platform, name, at } = tied.workload;
    for (const launch of tied.launches) {
      if (launch.entry) deployments.push(deploymentOf(tied, launch, launch.entry));
      if (!launch.problem || !isWorthGap(survey, tied, deployed)) continue;
      untied.push(tied.workload);
      // One setting ties a whole file.
      if (told.has(`${at.file} ${launch.problem}`)) continue;
      told.add(`${at.file} ${launch.problem}`);
      const open = 'so its signal, start command and grace period are not checked';
      survey.gap(
        at,
        `The ${platform} deployment "${name}" is not tied to an entry file, ${open}: ${launch.problem}.`,
        'deployments',
      );
    }
  }
  return { deployments, untied };
}
