import path from 'node:path';
import { isDevelopmentName } from '../development.js';
import { commandOf, readGrace, signalNamed, variablesOf } from '../fields.js';
import { goDuration } from '../formats/durations.js';
import { merge, Tree, UNKNOWN, type ListMerger } from '../formats/tree.js';
import { assignments, expand } from '../formats/words.js';
import { beside, resolve } from '../paths.js';
import type { Survey } from '../survey.js';
import type { NamedBuild } from '../ties/pipelines.js';
import type { Build, Reader, Workload } from '../workload.js';

const FILE = /(compose|stack|swarm)[^/]*\.ya?ml$|\/[^/]*compose[^/]*\/[^/]+\.ya?ml$/i;
const SERVICES = /^["']?(services|include)["']?\s*:/m;
/** What marks a Compose file that has some other name. */
const BUILT_SERVICE = /^services:\s*\n +[\w.-]+:\s*\n(?: .*\n)*? +build:/m;
const BASE_NAMES = ['compose.yaml', 'compose.yml', 'docker-compose.yaml', 'docker-compose.yml'];
/** A variable that is mounted whole, or with `/src` after it, is taken for the project's folder. */
const UNKNOWN_ROOT = new RegExp(`^${UNKNOWN}(?=/src|$)`);
const MAX_EXTENDS_DEPTH = 10;

type Services = ReadonlyMap<string, Tree>;

const appendLists: ListMerger = (key, base, over) =>
  key === 'volumes' || key === 'env_file' ? [...base.items, ...over.items] : undefined;

/** Gives the fields that have a short and a long form one shape, so that files in different styles merge. */
function normalised(service: Tree): Tree {
  const asMap = (field: Tree): Tree =>
    field.items.length === 0
      ? field
      : new Tree(
          field.at,
          new Map(assignments(field.texts).map(([name, value]) => [name, new Tree(field.at, value)])),
          field.tag,
        );
  const written = service.get('build');
  const build = written.text === undefined ? written : new Tree(written.at).with('context', written);
  return service
    .with('environment', asMap(service.get('environment')))
    .with('build', build.exists ? build.with('args', asMap(build.get('args'))) : build);
}

function interpolated(survey: Survey, file: string): Tree {
  const variables = new Map(survey.envFile(beside(file, '.env')));
  return survey.document(file).mapText((text) => (text.includes('$') ? expand(text, variables) : text));
}

function extended(survey: Survey, service: Tree, file: string, depth = 0): Tree {
  const link = service.get('extends');
  if (!link.exists) return normalised(service);
  const parentFile = beside(file, link.get('file').text ?? path.basename(file));
  const parent = survey.once(interpolated, parentFile).get('services', link.get('service').or(link).text ?? '');
  if (parent.exists && depth < MAX_EXTENDS_DEPTH) {
    const merged = merge(extended(survey, parent, parentFile, depth + 1), normalised(service), appendLists);
    return new Tree(service.at, merged.value);
  }
  survey.gap(link.at, 'This service was skipped: what it extends is missing or extends it in turn.');
  return new Tree(service.at);
}

function includedFiles(survey: Survey, file: string): string[] {
  const { items } = survey.once(interpolated, file).get('include');
  return items
    .flatMap((item) => item.get('path').or(item).texts)
    .map((included) => beside(file, included))
    .filter((each) => survey.repository.has(each));
}

function servicesOf(survey: Survey, file: string): Services {
  const { entries } = survey.once(interpolated, file).get('services');
  return new Map(entries.map(([name, service]) => [name, extended(survey, service, file)]));
}

function layered(base: Services, over: Services): Services {
  const merged = [...over].map(
    ([name, service]) => [name, base.has(name) ? merge(base.get(name)!, service, appendLists) : service] as const,
  );
  return new Map(merged);
}

function buildOf({ repository }: Survey, service: Tree): Build | undefined {
  const build = service.get('build');
  if (!build.exists) return undefined;
  const written = build.get('context');
  const name = build.get('dockerfile').text ?? 'Dockerfile';
  const near = beside(written.at.file, written.text ?? '.');
  // The paths of a file that is given with a later `-f` start at the folder of the first.
  const fromRoot = resolve(repository.root, written.text ?? '.');
  const isOverlay =
    name.includes('/') && !repository.has(resolve(near, name)) && repository.has(resolve(fromRoot, name));
  const context = isOverlay ? fromRoot : near;
  const dockerfile = resolve(context, name);
  return { context, dockerfile, target: build.get('target').text, args: new Map(variablesOf(build.get('args'))) };
}

function mountsOf(service: Tree): string[] {
  return service.get('volumes').items.flatMap((volume) => {
    const source = (volume.get('source').text ?? volume.text?.split(':')[0] ?? '').replace(UNKNOWN_ROOT, '.');
    return source.startsWith('.') ? beside(volume.at.file, source) : [];
  });
}

/** Whether another service starts only once this one has ended. */
function runsToCompletion(name: string, services: Services): boolean {
  return [...services.values()].some(
    (other) => other.get('depends_on', name, 'condition').text === 'service_completed_successfully',
  );
}

function workloadOf(survey: Survey, name: string, service: Tree): Workload {
  const { at } = service;
  const envFiles = service
    .get('env_file')
    .oneOrMany.map((item) => beside(item.at.file, item.get('path').or(item).text ?? ''));
  return {
    platform: 'Compose',
    name,
    at,
    grace: readGrace({
      platform: 'Compose',
      field: service.get('stop_grace_period'),
      parse: goDuration,
      fallback: { ms: 10_000, at },
    }),
    signal: service.get('stop_signal').exists ? signalNamed(service.get('stop_signal').text) : 'image',
    env: new Map([...envFiles.flatMap((file) => survey.envFile(file)), ...variablesOf(service.get('environment'))]),
    runs: {
      kind: 'container',
      image: service.get('image').text,
      build: buildOf(survey, service),
      entrypoint: commandOf(service.get('entrypoint')),
      args: commandOf(service.get('command')),
      workdir: service.get('working_dir').text,
      init: service.get('init').text === 'true',
      sharesProcesses: service.get('pid').exists,
      mounts: mountsOf(service),
    },
  };
}

function isRunnable(service: Tree): boolean {
  return service.get('image').exists || service.get('build').exists;
}

function baseOf(survey: Survey, file: string): string | undefined {
  return BASE_NAMES.map((name) => beside(file, name)).find((each) => survey.repository.has(each));
}

/** The services that a file defines or changes. One that cannot run alone, or is named so, is laid over its folder's base. */
function resolvedServices(survey: Survey, file: string): { services: Services; base?: string } {
  const own = survey.once(servicesOf, file);
  const base = baseOf(survey, file);
  const isOverlay = file.includes('.override.') || ![...own.values()].every(isRunnable);
  return base && base !== file && isOverlay
    ? { services: layered(survey.once(servicesOf, base), own), base }
    : { services: own };
}

/** The images that Compose files build, including a service that has its image in one file and its build in the next. */
export function composeBuilds(survey: Survey): NamedBuild[] {
  return survey
    .named(FILE)
    .filter((file) => /\b(build|extends)["']?:/.test(survey.text(file)))
    .flatMap((file) => {
      const base = baseOf(survey, file);
      return [...survey.once(servicesOf, file)].flatMap(([name, service]) => {
        const build = buildOf(survey, service);
        const image =
          service.get('image').text ?? (build && base && survey.once(servicesOf, base).get(name)?.get('image').text);
        return build && image ? { images: [image], build } : [];
      });
    });
}

function keyOf(file: string, service: string | undefined): string {
  return `${file} ${service}`;
}

/** The services that a file extends from a file of shared parts. Those are only run through what extends them. */
function sharedParts(survey: Survey, file: string): string[] {
  const { entries } = survey.once(interpolated, file).get('services');
  return entries.flatMap(([, service]) => {
    const link = service.get('extends');
    const written = link.get('file').text;
    const parentFile = written && beside(file, written);
    return parentFile && parentFile !== baseOf(survey, parentFile) ? keyOf(parentFile, link.get('service').text) : [];
  });
}

/** An override that mounts the source or changes the command is for development, and the base is what is deployed. */
function replacesBase(survey: Survey, file: string, name: string): boolean {
  const own = survey.once(servicesOf, file).get(name)!;
  const isLocal = file.includes('.override.') && ['volumes', 'command', 'build'].some((key) => own.get(key).exists);
  return !isLocal || own.get('stop_grace_period').exists;
}

export const readCompose: Reader = (survey) => {
  const found = [...survey.find(FILE, SERVICES), ...survey.find(/\.ya?ml$/, BUILT_SERVICE)];
  const files = new Set(found.filter((file) => !isDevelopmentName(path.basename(file))));
  for (const file of files) for (const included of includedFiles(survey, file)) files.add(included);
  const workloads = new Map<string, Workload>();
  const replaced = new Set<string>();
  for (const file of files) {
    const { services, base } = resolvedServices(survey, file);
    for (const key of sharedParts(survey, file)) replaced.add(key);
    for (const [name, service] of services) {
      if (!isRunnable(service)) continue;
      workloads.set(keyOf(file, name), {
        ...workloadOf(survey, name, service),
        isOneOff: runsToCompletion(name, services),
      });
      if (base && replacesBase(survey, file, name)) replaced.add(keyOf(base, name));
    }
  }
  return [...workloads].flatMap(([key, workload]) => (replaced.has(key) ? [] : workload));
};
