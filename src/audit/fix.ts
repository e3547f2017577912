import { existsSync } from 'node:fs';
import path from 'node:path';
import { applyEdits, namesOf, realPathOf } from '../analysis/gate/overlay.js';
import { check } from './check.js';
import { encodingOf, writeAtomically } from './files.js';
import { type Checked, type FileChange, type Problem } from './result.js';
import type { Scope, Unit } from './scope.js';
import { sortBy } from './sort.js';
import { UsageError } from './usage-error.js';
import { identityOf } from '../settings/baseline.js';
import { isSource } from '../source/file-kinds.js';
import { isInside } from '../source/paths.js';
import type { Arguments } from './arguments.js';

/** A pass makes at most one fix in each file, so this is also the most fixes that one run makes in a file. */
const MAX_PASSES = 100;

/** A bound, and what is said at its end, must fit the drain as it will be. So these wait for the other suggestions. */
const LAST_RULES = ['require-drain-timeout', 'budget-within-grace', 'report-abandoned-work', 'no-false-success'];

interface Cure {
  /** By file. */
  readonly texts: ReadonlyMap<string, string>;
  readonly effects: readonly string[];
}

function keyOf({ rule, place, code }: Problem): string {
  return identityOf(rule, place.file, code);
}

interface Draft {
  readonly file: string;
  readonly unit: Unit;
  readonly before: string;
  text: string;
  fixes: number;
  readonly effects: string[];
}

export interface Fixed {
  /** The findings of the files as they now are on the disk. */
  readonly checked: Checked;
  readonly changes: readonly FileChange[];
  readonly notes: readonly string[];
}

/** Works out the fixed text of each file in the repositories' buffers. Nothing is written. */
class Drafts {
  /** By the real path, since a file and a link to it are one file. */
  readonly byFile = new Map<string, Draft>();
  readonly notes = new Set<string>();
  /** By finding, why no suggestion passed, and the services whose editing may change that. */
  readonly refusals = new Map<string, { readonly objection: string; readonly retriedAfter: readonly string[] }>();
  /** The refused findings whose services have been edited since. */
  readonly #outdated = new Set<string>();
  readonly #scope: Scope;
  readonly #cwd: string;

  constructor(scope: Scope, cwd: string) {
    this.#scope = scope;
    this.#cwd = cwd;
  }

  /** A refusal takes many rehearsals, so it is looked at again only when nothing else is left to do. */
  pass(checked: Checked, fixesSuggestions: boolean): boolean {
    if (this.#applySome(checked, fixesSuggestions)) return true;
    const retries = [...this.#outdated].filter((key) => this.refusals.delete(key));
    this.#outdated.clear();
    return retries.length > 0 && this.#applySome(checked, fixesSuggestions);
  }

  /** Each edit was made, and passed the gate, for the code as it is. So a file and a service get one in a pass. */
  #applySome({ problems }: Checked, fixesSuggestions: boolean): boolean {
    const open = problems.filter(({ suppression }) => !suppression);
    const busy = new Set<string>();
    const chosen: [Problem, Cure][] = [];
    for (const problem of fixesSuggestions ? sortBy(open, ({ rule }) => [LAST_RULES.indexOf(rule)]) : open) {
      if (problem.services.some((service) => busy.has(service))) continue;
      const cure = this.#cureOf(problem, fixesSuggestions);
      const touched = [...(cure?.texts.keys() ?? [])].map(realPathOf);
      if (!cure || touched.some((file) => busy.has(file)) || !this.#mayWrite(cure)) continue;
      for (const name of [...touched, ...problem.services]) busy.add(name);
      chosen.push([problem, cure]);
    }
    for (const [problem, cure] of chosen) this.#apply(problem, cure);
    return chosen.length > 0;
  }

  #cureOf(problem: Problem, fixesSuggestions: boolean): Cure | undefined {
    const { fix, trial } = problem;
    if (fix) return { texts: new Map([[fix.file, applyEdits(this.#textOf(fix.file), fix.edits)]]), effects: [] };
    if (!trial || !fixesSuggestions || this.refusals.has(keyOf(problem))) return undefined;
    const tried = trial();
    if (!tried.texts)
      this.refusals.set(keyOf(problem), {
        objection: tried.objection,
        retriedAfter: tried.isFinal ? [] : problem.services,
      });
    return tried.texts && tried;
  }

  /** A deployment file, or a new one, is not among a unit's files, but lies under a path that was named. */
  #unitOf(file: string): Unit | undefined {
    const { units, targets } = this.#scope;
    const isBeside = ({ repository }: Unit): boolean =>
      isInside(repository.root, file) &&
      (!isSource(file) || !existsSync(file)) &&
      targets.some((target) => isInside(target, file));
    return units.find(({ files }) => files.has(file)) ?? units.find(isBeside);
  }

  #textOf(file: string): string {
    const { repository } = this.#unitOf(file) ?? {};
    return (repository?.has(file) && repository.read(file).text) || '';
  }

  #mayWrite({ texts }: Cure): boolean {
    const byRealPath = new Map([...texts.keys()].toReversed().map((file) => [realPathOf(file), file]));
    return [...byRealPath].every(([real, file]) => {
      if (this.byFile.has(real)) return true;
      const refusal = this.#unitOf(file)
        ? encodingOf(file, this.#textOf(file)).refusal
        : 'it is not among the files being checked';
      if (refusal) this.notes.add(`Did not fix ${path.posix.relative(this.#cwd, file)}: ${refusal}.`);
      return !refusal;
    });
  }

  #apply({ place, services }: Problem, { texts, effects }: Cure): void {
    const drafts = new Set([...texts].map(([file, text]) => this.#write(file, text)));
    const home = [...drafts].find(({ file }) => file === place.file) ?? [...drafts][0];
    if (home) home.fixes++;
    home?.effects.push(...effects);
    for (const [key, refusal] of this.refusals)
      if (refusal.retriedAfter.some((service) => services.includes(service))) this.#outdated.add(key);
  }

  #write(file: string, text: string): Draft {
    const draft = this.byFile.get(realPathOf(file)) ?? {
      file,
      unit: this.#unitOf(file) as Unit,
      before: this.#textOf(file),
      text,
      fixes: 0,
      effects: [],
    };
    draft.text = text;
    this.byFile.set(realPathOf(file), draft);
    for (const unit of this.#scope.units) {
      const { repository } = unit;
      const names = namesOf(repository, file).filter((name) => unit === draft.unit || repository.has(name));
      for (const name of names) repository.setBuffer(name, text);
      for (const name of names) unit.analyser.noteEdit(name);
    }
    return draft;
  }
}

async function diffOf(name: string, before: string | undefined, after: string): Promise<string> {
  const { createTwoFilesPatch, FILE_HEADERS_ONLY } = await import('diff');
  const options = { context: 3, headerOptions: FILE_HEADERS_ONLY };
  return createTwoFilesPatch(
    before === undefined ? '/dev/null' : `a/${name}`,
    `b/${name}`,
    before ?? '',
    after,
    undefined,
    undefined,
    options,
  );
}

/** Applies the edits until none is left, then writes each changed file once or, for a dry run, makes its diff. */
export async function fixAll(
  scope: Scope,
  first: Checked,
  cwd: string,
  { fix, fixesSuggestions }: Arguments,
): Promise<Fixed> {
  const isDryRun = fix === 'dry-run';
  const drafts = new Drafts(scope, cwd);
  let checked = first;
  for (let pass = 0; pass < MAX_PASSES && drafts.pass(checked, fixesSuggestions); pass++) checked = check(scope, true);

  const changes: FileChange[] = [];
  for (const { file, before, text, fixes, effects } of sortBy(drafts.byFile.values(), (draft) => [draft.file])) {
    const name = path.posix.relative(cwd, file);
    // Asked again, in case someone saved the file while the passes ran.
    const encoding = encodingOf(file, before);
    if (!encoding.encode) throw new UsageError(`did not fix ${name}: ${encoding.refusal}`);
    const mark = encoding.hasMark ? '\uFEFF' : '';
    if (!isDryRun) await writeAtomically(file, encoding.encode(text));
    changes.push({
      file,
      fixes,
      effects,
      diff: isDryRun ? await diffOf(name, existsSync(file) ? mark + before : undefined, mark + text) : undefined,
    });
  }
  const objections = checked.problems.flatMap((problem) => {
    const objection =
      drafts.refusals.get(keyOf(problem))?.objection ?? (fixesSuggestions ? undefined : problem.objection);
    const file = path.posix.relative(cwd, problem.place.file);
    return objection && !problem.suppression
      ? `Did not fix ${problem.rule} in ${file}: after the edit, ${objection}.`
      : [];
  });
  return { checked: isDryRun ? first : checked, changes, notes: [...new Set([...drafts.notes, ...objections])] };
}
