import path from 'node:path';
import { suggests } from '../guesses/suggests.js';
import { isOneOff, isTooling } from '../source/file-kinds.js';
import { startsIntake } from './effects.js';
import type { Project } from './project.js';

export const EXPORTS = /^export\b|\bexports\b/m;

/** What counts against an entry, besides each folder on its path. */
const PENALTY = { oneOff: 100, notStarted: 10, unusualName: 10, perImport: 0.1 };
/** Where nothing says how a file is started, this many of the likeliest roots stand in for its program. */
const STAND_INS = 3;
/** A root that ranks this far below the best is no stand-in. */
const MAX_SPREAD = 15;

/** The files from which Node may be started so that it loads a given file. */
export interface Entries {
  /** Those that a deployment or a `start` script runs. */
  readonly known: readonly string[];
  /** The likeliest of the rest, if none is deployed. */
  readonly standIns: readonly string[];
  /** All of the rest that look like programs. Each is a service if it turns out to have intake. */
  readonly possible: readonly string[];
}

/** The lower, the likelier it is that a service starts there. */
function rank(project: Project, entry: string, distance: number): number {
  const relative = path.posix.relative(project.packageOf(entry), entry);
  const { main, scripts } = project.manifestIn(project.packageOf(entry));
  const stem = path.posix.basename(entry).replace(/\.\w+$/, '');
  const isStarted = [scripts?.start, main].some((command) => typeof command === 'string' && command.includes(stem));
  return (
    (isOneOff(relative) ? PENALTY.oneOff : 0) +
    (isStarted ? 0 : PENALTY.notStarted) +
    (suggests('entryFile', stem) ? 0 : PENALTY.unusualName) +
    relative.split('/').length +
    distance * PENALTY.perImport
  );
}

/** A root that only exports, such as a framework's route, is loaded by code that cannot be seen, and starts nothing. */
function looksLikeProgram(project: Project, root: string): boolean {
  if (isTooling(path.posix.relative(project.packageOf(root), root))) return false;
  const { text = '' } = project.repository.read(root);
  return !EXPORTS.test(text) || startsIntake(text) || /\brequire\.main\b|\bimport\.meta\.main\b/.test(text);
}

/** The entries in `folder` that load `file`, likeliest first. */
export function entriesOf(
  project: Project,
  file: string,
  folder: string,
  deployed: ReadonlySet<string>,
  isSetAside: (entry: string) => boolean,
): Entries {
  const { importers, sources } = project;
  const isRoot = (ancestor: string): boolean =>
    importers.of(ancestor, folder).length === 0 ||
    (suggests('entryFile', path.posix.basename(ancestor)) && isStartedByScript(project, ancestor));
  const ranked = [...importers.ancestorsOf(file, folder)]
    .filter(([ancestor]) => (sources.isEntry(ancestor) || isRoot(ancestor)) && !isSetAside(ancestor))
    .map(([entry, distance]) => ({ entry, rank: rank(project, entry, distance) }))
    .sort((first, second) => first.rank - second.rank);
  const all = ranked.map(({ entry }) => entry);
  const likeliest = ranked.filter((one) => one.rank < (ranked[0]?.rank ?? 0) + MAX_SPREAD).slice(0, STAND_INS);
  const onPlatforms = all.filter((entry) => deployed.has(entry));
  return {
    known: [...new Set([...onPlatforms, ...all.filter((entry) => sources.isEntry(entry))])],
    standIns: onPlatforms.length > 0 ? [] : likeliest.map(({ entry }) => entry),
    possible: all.filter((entry) => looksLikeProgram(project, entry)),
  };
}

/** An entry file that exports its server is often imported back by the files that it loads. */
function isStartedByScript(project: Project, file: string): boolean {
  const { scripts } = project.manifestIn(project.packageOf(file));
  const stem = path.posix.relative(project.packageOf(file), file).replace(/^src\/|\.\w+$/g, '');
  const naming = [scripts?.start, scripts?.dev].map(String).filter((command) => command.includes(stem));
  return naming.some((command) =>
    new RegExp(`(\\s|\\./|(src|dist|build)/)${stem.replace(/\W/g, '\\$&')}(\\.\\w+)?(\\s|$)`).test(command),
  );
}
