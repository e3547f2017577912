import { RULES } from '../../rules/index.js';
import { Projects } from '../settings/projects.js';
import { parseAnalysisKeys } from '../settings/schema.js';
import { normalise } from '../source/paths.js';

/** What ESLint knows of the settings. */
export interface Setup {
  readonly cwd: string;
  /** The value of `settings.drain`. */
  readonly written: unknown;
}

const known = new Map<string, Projects>();

/** The projects as this ESLint config sees them. Mistakes in the settings throw, as mistakes in rule options do. */
export function projectsFor({ cwd, written }: Setup, mayHaveChanged: boolean): Projects {
  if (mayHaveChanged) known.clear();
  const key = JSON.stringify([cwd, written]);
  let projects = known.get(key);
  if (!projects) {
    const folder = normalise(cwd);
    const keys = parseAnalysisKeys(written, (name) => `ESLint's "settings.drain${name}"`);
    known.set(key, (projects = new Projects(RULES, folder, { folder, keys })));
  }
  return projects;
}
