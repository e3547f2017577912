/** The files that could not be read as scripts, and whether a service is the worse for it. */
import { isOwnCode } from '../source/file-kinds.js';
import type { Settings } from '../settings/settings.js';
import { parse } from '../source/parse.js';
import type { Gap } from '../source/place.js';
import type { Focus, Repository } from '../source/repository.js';
import { mayHoldHandler } from '../startup/candidates.js';
import type { Project } from '../startup/project.js';
import type { Process } from './process.js';
import type { Roles } from './roles.js';

const COMPONENT = /\.(vue|svelte)$/;
/** Whether a service starts at a file or imports it. A file with a handler that nothing imports is a program itself. */
function belongsToService(
  project: Project,
  roles: Roles,
  file: string,
  entries: ReadonlySet<string>,
  settings: Settings,
): boolean {
  const { repository, importers, sources } = project;
  const isProgram = (loader: string): boolean =>
    sources.isEntry(loader) || entries.has(loader) || project.isCandidate(loader, settings);
  const loaders = [...importers.ancestorsOf(file, repository.root).keys()];
  return loaders.some((loader) => isProgram(loader) && !roles.isSetAside(loader));
}

/** Marks the gaps that are left by a service's file that cannot be read or parsed. */
export function markFailures<Found extends Gap>(
  project: Project,
  roles: Roles,
  gaps: readonly Found[],
  processes: readonly Process[],
  settingsFor: (file: string) => Settings,
): Found[] {
  const entries = new Set(processes.map(({ entry }) => entry));
  return gaps.map((gap) => {
    const { file, unchecked, reason } = gap;
    if (!unchecked || parse(project.repository, file).gap?.reason !== reason) return gap;
    const isLoaded = processes.some(({ entry, contents }) => contents.has(file) && !roles.isSetAside(entry));
    return isLoaded || belongsToService(project, roles, file, entries, settingsFor(file))
      ? { ...gap, failsRun: true }
      : gap;
  });
}

/** The scripts of Vue and Svelte components that may register a handler. Components are not parsed. */
export function componentGaps(repository: Repository, focus: Focus, settingsFor: (file: string) => Settings): Gap[] {
  const components = repository.files.filter(
    (file) => COMPONENT.test(file) && isOwnCode(file.slice(repository.root.length + 1)) && focus.covers(file),
  );
  return components.flatMap((file) => {
    const { text = '' } = repository.peek(file);
    const scripts = [...text.matchAll(/<script\b.*?(?:<\/script|$)/gs)];
    const script = scripts.find(([code]) => mayHoldHandler(code, settingsFor(file)));
    if (!script) return [];
    const reason = 'This script may register a handler, but components are not checked. Move the handler to a module.';
    return { file, line: text.slice(0, script.index).split('\n').length, unchecked: true, reason };
  });
}
