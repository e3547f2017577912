import type { Rule as ESLintRule } from 'eslint';
import { RULES } from '../../rules/index.js';
import { Projects } from '../settings/projects.js';
import { parseAnalysisKeys } from '../settings/schema.js';
import { normalise } from '../source/paths.js';

/** How long one run over many files may trust the `package.json` files that it has read. */
const TRUST_MS = 1000;

interface Reading {
  readonly projects: Projects;
  readonly since: number;
  readonly files: Set<string>;
}

const readings = new Map<string, Reading>();

/** The projects as this ESLint config sees them. Mistakes in the settings throw, as mistakes in rule options do. */
export function projectsFor(context: ESLintRule.RuleContext, file: string): Projects {
  const written: unknown = context.settings['drain'] ?? {};
  const key = JSON.stringify([context.cwd, written]);
  let reading = readings.get(key);
  // A file that comes round again is being edited, and its settings may have been too.
  if (!reading || reading.files.has(file) || performance.now() - reading.since > TRUST_MS) {
    const folder = normalise(context.cwd);
    const keys = parseAnalysisKeys(written, (name) => `ESLint's "settings.drain${name}"`);
    reading = { projects: new Projects(RULES, folder, { folder, keys }), since: performance.now(), files: new Set() };
    readings.set(key, reading);
  }
  reading.files.add(file);
  return reading.projects;
}
