import path from 'node:path';
import { quote, type Service } from '../../rules/rule.js';
import type { Deployment } from '../deployments/index.js';
import { libraryOf } from '../models/steps/objects.js';
import type { Settings } from '../settings/settings.js';
import { ts, type TS } from '../source/compiler.js';
import { once } from '../source/memoise.js';
import { placeOf } from '../source/site.js';
import { enablesHooks, importsFramework } from '../startup/frameworks.js';
import type { Project } from '../startup/project.js';
import { diesOfSecondSignal } from '../timeline/second-signal.js';
import { primaryOf } from './cluster.js';
import type { Process } from './process.js';

/** Packages whose names say that they may listen for a signal. */
const MAY_LISTEN =
  /shutdown|graceful(?!-fs)|terminus|exit|signals?\b|cleanup|throng|^@(adonisjs|loopback|nestjs\/terminus|platformatic|tsed)|^(sails|egg|moleculer|probot)$/;

/** Files that a start command loads with `--import` or `--require`, so that nothing imports them. */
const PRELOADED = /(instrument|tracing|telemetry|otel|preload|register)[^/]*$/;

/** The registrations in the files that a program loads. */
function registrationsOf(project: Project, entry: string, isRunByFramework: boolean, settings: Settings): TS.Node[] {
  const { repository, importers } = project;
  const isLoaded = (file: string): boolean =>
    ((isRunByFramework || PRELOADED.test(file)) && project.packageOf(file) === project.packageOf(entry)) ||
    importers.ancestorsOf(file, project.packageOf(file)).has(entry) ||
    importers.ancestorsOf(file, repository.root).has(entry);
  return project
    .candidatesIn(undefined, settings)
    .filter(isLoaded)
    .flatMap((file) => project.registrationsIn(file, settings));
}

function unseenListenerOf(
  project: Project,
  family: readonly Process[],
  registrations: readonly TS.Node[],
  signal: string,
): string | undefined {
  const mayBeFor = (text: string): boolean => text.includes(signal) || !/SIG[A-Z]+/.test(text);
  const unreached = registrations.find(
    (node) =>
      !ts.isMethodDeclaration(node) &&
      !family.some(({ reached }) => reached.has(node)) &&
      mayBeFor((node as TS.CallExpression).arguments?.[0]?.getText() ?? ''),
  );
  const hearsNothing = family.every(({ signals }) => signals.size === 0);
  const code = unreached ?? registrations.find((node) => hearsNothing && enablesHooks(project, placeOf(node).file));
  if (code) {
    const { file, line } = placeOf(code);
    return `start-up could not be followed to ${path.posix.relative(project.repository.root, file)}:${line}`;
  }
  const name = family.flatMap(({ packages }) => packages).find((one) => MAY_LISTEN.test(one) && !libraryOf(one));
  if (name) return `the package \`${name}\` may add a listener`;
  const given = family.flatMap(({ handedOver, intakes }) => handedOver.filter((one) => intakes.includes(one)))[0];
  return (
    given && `${quote(given.site)} is handed to code that cannot be seen${given.handedTo ? `: ${given.handedTo}` : ''}`
  );
}

/** A program as a deployment runs it, in each configuration that takes work. `family` are its starts, the usual one first. */
export function servicesOf(
  project: Project,
  deployment: Deployment | undefined,
  family: readonly Process[],
  settings: Settings,
): Service[] {
  const [usual] = family;
  if (!usual) return [];
  const { entry } = usual;
  const signal = deployment ? deployment.signal : settings.signals[0];
  const registrations = once(() => registrationsOf(project, entry, deployment?.runner !== undefined, settings));

  function serviceOf({ signals, handlers, condition }: Process, members: readonly Process[]): Service {
    const isListening = signal === undefined || signals.has(signal);
    return {
      entry,
      settings,
      registrations: [...handlers.keys()].flatMap((handler) => handler.registrations),
      deployment,
      signal,
      condition,
      intakes: members
        .flatMap(({ intakes }) => intakes)
        .filter(({ kind }) => kind !== 'server' || !deployment?.drainsRequests),
      signals,
      idleHandler: [...handlers.values()].flatMap(({ clean }) => clean.waits)[0]?.begin.listener?.registration,
      onlyWorkersListen: !isListening && members.some((member) => member.signals.has(signal)),
      unseenListener: isListening ? undefined : unseenListenerOf(project, family, registrations(), signal),
      diesOfSecondSignal: [...handlers.values()].some((runs) => runs.signal === signal && diesOfSecondSignal(runs)),
      hasIdleHooks:
        !isListening && usual?.packages.some(importsFramework) === true && registrations().some(ts.isMethodDeclaration),
    };
  }

  // PM2 runs the primary itself.
  const primary = deployment?.sender === 'PM2' ? undefined : primaryOf(usual);
  if (primary) return [{ ...serviceOf(primary, family), condition: undefined }];
  const working = family.filter(({ intakes }) => intakes.length > 0);
  return (working.length > 0 ? working : [usual]).map((one) => serviceOf(one, [one]));
}
