/** A hash of what the rules would report in all the files that ESLint may lint. */
import { createHash } from 'node:crypto';
import path from 'node:path';
import { RULES } from '../../rules/index.js';
import type { Options } from '../../rules/rule.js';
import type { Finding } from '../analysis/report.js';
import { gitRootOf } from '../settings/projects.js';
import { isFile } from '../source/disk.js';
import { foldersUpFrom, isInside, normalise } from '../source/paths.js';
import { answer, handlerFilesIn, openFactsIn } from './engine.js';
import { projectsFor, type Setup } from './projects.js';

const CODE_RULES = RULES.filter(({ auditOnly }) => !auditOnly);

/** ESLint does not say which rules are on, or with which options: so all of them, and again with each option turned round. */
const RULE_SETS: readonly ReadonlyMap<string, Options>[] = [
  new Map(CODE_RULES.map(({ name }) => [name, {}])),
  ...CODE_RULES.flatMap(({ name, options }) =>
    Object.entries(options).map(([option, given]) => new Map([[name, { [option]: !given.default }]])),
  ),
];

/** Positions in the linted file are left out: they move only when it changes, and ESLint sees that by itself. */
function reported({ rule, message, handler, place, trace, fix, suggestions }: Finding, file: string): unknown {
  const edits = [fix, ...suggestions.map((suggestion) => suggestion.fix)].map(
    (one) => one?.file === file && one.edits.map(({ text }) => text),
  );
  const steps = trace.filter((step) => step.place.file === file).map(({ label }) => label);
  return [rule, message, handler, steps, edits, place.file === file || [place.file, place.line]];
}

export function isInProject(folder: string): boolean {
  return gitRootOf(folder) !== undefined || [...foldersUpFrom(folder)].some((above) => isFile(`${above}/package.json`));
}

/** The working directory, unless the command line leads out of it. */
function folderToLint(setup: Setup): string {
  const cwd = normalise(setup.cwd);
  const leadsOut = process.argv.slice(2).some((argument) => !isInside(cwd, normalise(path.resolve(cwd, argument))));
  return leadsOut ? projectsFor(setup, false).ofFolder(cwd).root : cwd;
}

function orError<Result>(compute: () => Result): Result | string {
  try {
    return compute();
  } catch (error) {
    // A mistake in the settings is for the rules to report, if ESLint comes to a file that it governs.
    return String(error);
  }
}

/** With `mayLackSettings`, it also covers the facts on which settings other than those of `setup` could act. */
export function digestOf(setup: Setup, mayLackSettings: boolean): string {
  const reportsIn = ({ file, text }: { file: string; text: string }): unknown[] => [
    ...RULE_SETS.flatMap((rules) => {
      const { findings, moved, failures } = answer({ setup, file, text, rules, mayHaveChanged: false });
      return [...[...findings.values(), moved].flat().map((finding) => reported(finding, file)), ...failures];
    }),
    ...(mayLackSettings ? openFactsIn(setup, file) : []),
  ];
  const reports = orError(() =>
    handlerFilesIn(setup, folderToLint(setup))
      .map((one) => [one.file, orError(() => reportsIn(one))] as const)
      .filter(([, found]) => found.length > 0),
  );
  return createHash('sha256').update(JSON.stringify(reports)).digest('hex').slice(0, 16);
}
