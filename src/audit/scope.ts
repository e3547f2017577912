import { realpathSync } from 'node:fs';
import path from 'node:path';
import { RULES } from '../../rules/index.js';
import { Analyser } from '../analysis/analyser.js';
import { isIgnored, type Config } from '../settings/config.js';
import { Projects } from '../settings/projects.js';
import type { AllKeys } from '../settings/schema.js';
import { isFile, isFolder } from '../source/disk.js';
import { isOwnCode, isSource } from '../source/file-kinds.js';
import { isInside, normalise } from '../source/paths.js';
import { Repository } from '../source/repository.js';
import { UsageError } from './usage-error.js';

/** The files to check in one repository. */
export interface Unit {
  readonly repository: Repository;
  analyser: Analyser;
  readonly projects: Projects;
  readonly files: Set<string>;
}

export interface Scope {
  /** The paths that were given, normalised. */
  readonly targets: readonly string[];
  /** The folder that was given, if there was just one; otherwise the working directory. */
  readonly base: string;
  readonly units: readonly Unit[];
}

function resolveTarget(given: string, cwd: string): string {
  const target = path.resolve(cwd, given);
  if (!isFile(target) && !isFolder(target)) throw new UsageError(`no such file or folder: ${given}`);
  return normalise(realpathSync(target));
}

/** Adds the files in the paths that were passed over for their names, but that a program starts at or imports. */
function addLoaded(
  { repository, analyser, projects, files }: Unit,
  targets: readonly string[],
  seen: Set<string>,
): void {
  const configOf = (file: string): Config => projects.ofFile(file).config;
  const ignores = (file: string): boolean => isIgnored(configOf(file), file);
  const covers = (file: string): boolean => targets.some((target) => isInside(target, file)) && !ignores(file);
  repository.focus = { files, covers, ignores };
  const [first] = files;
  const { settings } = first === undefined ? projects.ofFolder(repository.root).config : configOf(first);
  for (const file of analyser.loadedBesides([...files], (each) => configOf(each).settings, settings))
    if (!seen.has(file) && covers(file) && isInside(projects.ofFile(file).root, repository.root)) files.add(file);
}

/** Works out which files the paths mean, and which repository each belongs to. */
export function findScope(paths: readonly string[], cwd: string, overrides: AllKeys): Scope {
  const targets = paths.map((given) => resolveTarget(given, cwd));
  const units = new Map<string, Unit>();
  const seen = new Set<string>();

  function unitAt(root: string, projects: Projects): Unit {
    let unit = units.get(root);
    if (!unit) {
      const repository = new Repository(root);
      units.set(root, (unit = { repository, analyser: new Analyser(repository, targets), projects, files: new Set() }));
    }
    return unit;
  }

  function add(file: string, root: string, projects: Projects): void {
    if (seen.has(file) || isIgnored(projects.ofFile(file).config, file)) return;
    seen.add(file);
    unitAt(root, projects).files.add(file);
  }

  function addFolder(folder: string, projects: Projects): void {
    const listed = unitAt(projects.ofFolder(folder).root, projects).repository.files;
    const inside = listed.filter((file) => isInside(folder, file));
    // A folder that its repository ignores, yet was asked for by name, stands alone.
    const standsAlone = inside.length === 0;
    for (const file of standsAlone ? unitAt(folder, projects).repository.files : inside) {
      if (!isSource(file) || !isOwnCode(file.slice(folder.length + 1))) continue;
      add(file, standsAlone ? folder : projects.ofFile(file).root, projects);
    }
  }

  // A folder sorts before what it holds, so the widest of overlapping paths decides a file's project.
  for (const target of targets.toSorted()) {
    const folder = isFolder(target) ? target : path.dirname(target);
    const home = isInside(cwd, target) ? cwd : folder;
    const projects = new Projects(RULES, folder === target ? target : home, { folder: home, keys: overrides });
    if (folder === target) addFolder(target, projects);
    else if (isSource(target)) add(target, projects.ofFile(target).root, projects);
  }

  for (const unit of units.values()) addLoaded(unit, targets, seen);
  const used = [...units.values()].filter((unit) => unit.files.size > 0);
  if (used.length === 0) {
    throw new UsageError(`no source files in ${paths.join(', ')} (ignored, built and test files are skipped)`);
  }
  const [only] = targets;
  return { targets, base: only && targets.length === 1 && isFolder(only) ? only : cwd, units: used };
}
