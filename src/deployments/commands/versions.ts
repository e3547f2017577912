// Which release of a tool a start command runs, where its way with signals has changed.
import intersects from 'semver/ranges/intersects.js';
import validRange from 'semver/ranges/valid.js';
import { releaseOf } from '../../source/versions.js';
import { packagesAround, stringAt, type Package } from '../ties/packages.js';
import type { Context } from './launch.js';

/** The range of a tool's versions that the packages or the image ask for. Undefined if nothing is seen to install it. */
export function versionOfTool(name: string, owner: Package | undefined, context: Context): string | undefined {
  const { survey, site } = context;
  const packages = packagesAround(survey, owner?.folder ?? survey.repository.root);
  const first = (read: (each: Package) => string | undefined): string | undefined => packages.map(read).find(Boolean);
  const pinned = first(({ json }) => new RegExp(`^${name}@([^+]+)`).exec(stringAt(json, 'packageManager') ?? '')?.[1]);
  const declared = first(({ folder, json }) => {
    const range = stringAt(json, 'dependencies', name) ?? stringAt(json, 'devDependencies', name);
    return range && (releaseOf(survey.repository, name, range, folder) ?? range);
  });
  if (pinned ?? declared) return pinned ?? declared;
  const install = new RegExp(`\\b(?:npm|corepack)\\s[^&;|]*\\s${name}(?:@(\\S+)|\\s|$)`);
  const installs = (site.installs ?? []).flatMap((run) => [install.exec(run) ?? []]).filter(({ length }) => length > 0);
  return installs.find(([, version]) => version)?.[1] ?? (installs.length > 0 ? 'latest' : undefined);
}

/** Whether no version in a range is among the `newer` ones. A tag such as `latest` is taken for a new one. */
export function isOlderThan(range: string | undefined, newer: string): boolean {
  const valid = range && validRange(range.replace(/^latest-/, ''));
  return Boolean(valid) && !intersects(valid as string, newer);
}
