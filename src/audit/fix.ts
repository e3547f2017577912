import path from 'node:path';
import { Analyser } from '../analysis/analyser.js';
import { applyEdits, namesOf, realPathOf } from '../analysis/gate/overlay.js';
import type { Edit } from '../analysis/report.js';
import { check } from './check.js';
import { encodingOf, writeAtomically } from './files.js';
import { type Checked, type FileChange } from './result.js';
import type { Scope, Unit } from './scope.js';
import { sortBy } from './sort.js';
import { UsageError } from './usage-error.js';

/** A pass makes at most one fix in each file, so this is also the most fixes that one run makes in a file. */
const MAX_PASSES = 100;

interface Draft {
  readonly file: string;
  readonly unit: Unit;
  readonly before: string;
  text: string;
  fixes: number;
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
  readonly #scope: Scope;
  readonly #cwd: string;

  constructor(scope: Scope, cwd: string) {
    this.#scope = scope;
    this.#cwd = cwd;
  }

  /** Each fix was made, and passed the gate, for the code as it is. So a file and a service get one in a pass. */
  pass({ problems, handlers }: Checked): boolean {
    const entries = new Map(handlers.map(({ id, entry }) => [id, entry]));
    const busy = new Set<string>();
    for (const { fix, suppression, handler = '' } of problems) {
      if (!fix || suppression) continue;
      const touched = [fix.file, entries.get(handler) ?? fix.file].map(realPathOf);
      if (touched.some((file) => busy.has(file))) continue;
      const refusal = this.#apply(fix.file, fix.edits);
      if (refusal) this.notes.add(`Did not fix ${path.posix.relative(this.#cwd, fix.file)}: ${refusal}.`);
      else for (const file of touched) busy.add(file);
    }
    return busy.size > 0;
  }

  /** Returns why not, if the edits cannot be made. */
  #apply(file: string, edits: readonly Edit[]): string | undefined {
    let draft = this.byFile.get(realPathOf(file));
    if (!draft) {
      const unit = this.#scope.units.find(({ files }) => files.has(file));
      if (!unit) return 'it is not among the files being checked';
      const before = unit.repository.read(file).text ?? '';
      const { refusal } = encodingOf(file, before);
      if (refusal) return refusal;
      draft = { file, unit, before, text: before, fixes: 0 };
    }
    draft.text = applyEdits(draft.text, edits);
    draft.fixes++;
    this.byFile.set(realPathOf(file), draft);
    for (const unit of this.#scope.units) {
      const { repository } = unit;
      const names = namesOf(repository, file).filter((name) => unit === draft.unit || repository.has(name));
      for (const name of names) repository.setBuffer(name, draft.text);
      // An edit made from a stale result would land in the wrong place, so nothing but parsed files is carried over.
      if (names.length > 0) unit.analyser = new Analyser(repository, this.#scope.targets);
    }
    return undefined;
  }
}

async function diffOf(name: string, before: string, after: string): Promise<string> {
  const { createTwoFilesPatch, FILE_HEADERS_ONLY } = await import('diff');
  const options = { context: 3, headerOptions: FILE_HEADERS_ONLY };
  return createTwoFilesPatch(`a/${name}`, `b/${name}`, before, after, undefined, undefined, options);
}

/** Applies the safe fixes until none is left, then writes each changed file once or, for a dry run, makes its diff. */
export async function fixAll(scope: Scope, first: Checked, cwd: string, isDryRun: boolean): Promise<Fixed> {
  const drafts = new Drafts(scope, cwd);
  let checked = first;
  for (let pass = 0; pass < MAX_PASSES && drafts.pass(checked); pass++) checked = check(scope);

  const changes: FileChange[] = [];
  for (const { file, before, text, fixes } of sortBy(drafts.byFile.values(), (draft) => [draft.file])) {
    const name = path.posix.relative(cwd, file);
    // Asked again, in case someone saved the file while the passes ran.
    const encoding = encodingOf(file, before);
    if (!encoding.encode) throw new UsageError(`did not fix ${name}: ${encoding.refusal}`);
    const mark = encoding.hasMark ? '\uFEFF' : '';
    if (!isDryRun) await writeAtomically(file, encoding.encode(text));
    changes.push({ file, fixes, diff: isDryRun ? await diffOf(name, mark + before, mark + text) : undefined });
  }
  const objections = checked.problems.flatMap(({ rule, place, objection, suppression }) =>
    objection && !suppression
      ? `Did not fix ${rule} in ${path.posix.relative(cwd, place.file)}: after the edit, ${objection}.`
      : [],
  );
  return { checked: isDryRun ? first : checked, changes, notes: [...new Set([...drafts.notes, ...objections])] };
}
