import type { Service } from '../../rules/rule.js';
import type { Deployment } from '../deployments/index.js';
import { libraryOf } from '../models/steps/objects.js';
import type { Settings } from '../settings/settings.js';
import { ts, type TS } from '../source/compiler.js';
import { enablesHooks } from '../startup/frameworks.js';
import type { Project } from '../startup/project.js';
import { diesOfSecondSignal } from '../timeline/second-signal.js';
import { primaryOf } from './cluster.js';
import type { Process } from './process.js';

/** Packages whose names say that they may listen for a signal. */
const MAY_LISTEN =
  /shutdown|graceful|terminus|exit|signal|cleanup|throng|^@(adonisjs|loopback|nestjs\/terminus|platformatic|tsed)|^(sails|egg|moleculer|probot)$/;

/** Files that a start command loads with `--import` or `--require`, so that nothing imports them. */
const PRELOADED = /(instrument|tracing|telemetry|otel|preload|register)[^/]*$/;

export function serviceOf(project: Project, deployment: Deployment, process: Process, settings: Settings): Service {
  const { entry, signal = '' } = deployment;
  const { repository, importers } = project;
  const isLoaded = (file: string): boolean =>
    ((deployment.runner !== undefined || PRELOADED.test(file)) &&
      project.packageOf(file) === project.packageOf(entry)) ||
    importers.ancestorsOf(file, project.packageOf(file)).has(entry) ||
    importers.ancestorsOf(file, repository.root).has(entry);
  // PM2 runs the primary itself.
  const primary = deployment.sender === 'PM2' ? undefined : primaryOf(process);
  const { signals, handlers } = primary ?? process;
  const members = primary ? [process, ...process.variants] : [process];
  const intakes = members.flatMap((member) => member.intakes);
  const isListening = signals.has(signal);
  const files = isListening || intakes.length === 0 ? [] : project.candidatesIn(undefined, settings).filter(isLoaded);
  const registrations = files.flatMap((file) => project.registrationsIn(file, settings));
  const mayBeFor = (text: string): boolean => text.includes(signal) || !/SIG[A-Z]+/.test(text);
  const isUnreached = registrations.some(
    (node) =>
      !ts.isMethodDeclaration(node) &&
      !members.some(({ reached }) => reached.has(node)) &&
      mayBeFor((node as TS.CallExpression).arguments?.[0]?.getText() ?? ''),
  );
  return {
    deployment,
    intakes: intakes.filter(({ kind }) => kind !== 'server' || !deployment.drainsRequests),
    signals,
    onlyWorkersListen: !isListening && members.some((member) => member.signals.has(signal)),
    mayListenUnseen:
      !process.sawStartup ||
      isUnreached ||
      (process.signals.size === 0 && files.some((file) => enablesHooks(project, file))) ||
      process.packages.some((name) => MAY_LISTEN.test(name) && !libraryOf(name)),
    diesOfSecondSignal: [...handlers.values()].some((runs) => runs.signal === signal && diesOfSecondSignal(runs)),
    hasIdleHooks: registrations.some(ts.isMethodDeclaration),
  };
}
