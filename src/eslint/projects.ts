import { RULES } from '../../rules/index.js';
import { Projects } from '../settings/projects.js';
import { parseAnalysisKeys } from '../settings/schema.js';
import { normalise } from '../source/paths.js';

/** How long one run over many files may trust the `package.json` files that it has read. */
const TRUST_MS = 1000;

/** What ESLint knows of the settings. */
export interface Setup {
  readonly cwd: string;
  /** The value of `settings.drain`. */
  readonly written: unknown;
}

const readings = new Map<string, { readonly projects: Projects; readonly since: number }>();

/** The projects as this ESLint config sees them. Mistakes in the settings throw, as mistakes in rule options do. */
export function projectsFor({ cwd, written }: Setup, mayHaveChanged: boolean): Projects {
  const key = JSON.stringify([cwd, written]);
  let reading = readings.get(key);
  if (!reading || mayHaveChanged || performance.now() - reading.since > TRUST_MS) {
    const folder = normalise(cwd);
    const keys = parseAnalysisKeys(written, (name) => `ESLint's "settings.drain${name}"`);
    reading = { projects: new Projects(RULES, folder, { folder, keys }), since: performance.now() };
    readings.set(key, reading);
  }
  return reading.projects;
}
