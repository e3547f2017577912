import path from 'node:path';
import { foldersUpFrom, isInside } from '../../source/paths.js';
import type { Survey } from '../survey.js';

export interface Package {
  readonly folder: string;
  readonly name: string;
  /** The manifest's fields. Anything may be in them, so each use checks the type. */
  readonly json: Readonly<Record<string, unknown>>;
}

export function packageAt(survey: Survey, folder: string): Package | undefined {
  const file = `${folder}/package.json`;
  const json = survey.repository.has(file) && (survey.repository.readJson(file) as Package['json'] | undefined);
  return json ? { folder, name: typeof json.name === 'string' ? json.name : '', json } : undefined;
}

export function allPackages(survey: Survey): Package[] {
  return survey.named(/\/package\.json$/).flatMap((file) => packageAt(survey, path.dirname(file)) ?? []);
}

/** The folder and its parents, as far as the repository's root. */
export function foldersToRoot(survey: Survey, folder: string): string[] {
  return [...foldersUpFrom(folder)].filter((each) => isInside(survey.repository.root, each));
}

/** The packages that hold a folder, nearest first. */
export function packagesAround(survey: Survey, folder: string): Package[] {
  return foldersToRoot(survey, folder).flatMap((each) => packageAt(survey, each) ?? []);
}

export function unscoped(name: string): string {
  return name.slice(name.lastIndexOf('/') + 1);
}

/** The workspace that a package manager's filter picks, by name or by folder. */
export function workspaceNamed(survey: Survey, filter: string, from: string): Package | undefined {
  const wanted = filter.replace(/^\.{3}\^?|\^?\.{3}$|[{}]/g, '');
  const packages = survey.once(allPackages);
  const exact = packages.filter(({ name }) => name === wanted);
  const [only, another] = exact.length > 0 ? exact : packages.filter(({ name }) => unscoped(name) === wanted);
  return only && !another ? only : packageAt(survey, path.posix.join(from, wanted).replace(/\/$/, ''));
}

/** A string found by following keys through parsed JSON. */
export function stringAt(json: unknown, ...keys: readonly string[]): string | undefined {
  const value = keys.reduce((parent, key) => (parent as Record<string, unknown> | undefined)?.[key], json);
  return typeof value === 'string' ? value : undefined;
}

/** The names that a package goes by: its own, and that of the repository it says it lives in. */
export function namesOf(owner: Package | undefined): string[] {
  const url = stringAt(owner?.json, 'repository', 'url') ?? stringAt(owner?.json, 'repository') ?? '';
  return [url.replace(/(\.git)?\/?$/, ''), owner?.name ?? '']
    .map((name) => unscoped(name).toLowerCase())
    .filter(Boolean);
}
