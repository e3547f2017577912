import path from 'node:path';
import { Analyser } from '../analysis/analyser.js';
import type { Edit } from '../analysis/report.js';
import { parse } from '../source/parse.js';
import { check } from './check.js';
import { encodingOf, writeAtomically } from './files.js';
import { identityOf, type Checked, type FileChange, type Problem } from './result.js';
import type { Scope, Unit } from './scope.js';
import { sortBy } from './sort.js';
import { UsageError } from './usage-error.js';

/** A pass makes one fix in each file, so this is also the most fixes that one run makes in a file. */
const MAX_PASSES = 100;

interface Draft {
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

function applyEdits(text: string, edits: readonly Edit[]): string {
  return sortBy(edits, ({ start, end }) => [start, end]).reduceRight(
    (result, edit) => result.slice(0, edit.start) + edit.text + result.slice(edit.end),
    text,
  );
}

/** Works out the fixed text of each file in the repositories' buffers. Nothing is written. */
class Drafts {
  readonly byFile = new Map<string, Draft>();
  readonly notes = new Set<string>();
  readonly #tried = new Map<string, number>();
  readonly #scope: Scope;
  readonly #cwd: string;

  constructor(scope: Scope, cwd: string) {
    this.#scope = scope;
    this.#cwd = cwd;
  }

  /** Fixes were each made for the text as it is, so two in one file could clash even without overlapping. */
  pass(problems: readonly Problem[]): boolean {
    const edited = new Set<string>();
    const keyOf = ({ rule, place, code, handler }: Problem): string => identityOf(rule, place.file, code) + handler;
    for (const problem of problems) {
      const { fix } = problem;
      if (!fix || problem.suppression || edited.has(fix.file)) continue;
      // A fix that leaves as many such findings as it found did not work, and must not be piled up.
      const key = keyOf(problem);
      const alike = problems.filter((other) => keyOf(other) === key).length;
      if (alike >= (this.#tried.get(key) ?? Infinity)) continue;
      this.#tried.set(key, alike);
      const refusal = this.#apply(fix.file, fix.edits);
      if (refusal) this.notes.add(`Did not fix ${path.posix.relative(this.#cwd, fix.file)}: ${refusal}.`);
      else edited.add(fix.file);
    }
    return edited.size > 0;
  }

  /** Returns why not, if the edits cannot be made. */
  #apply(file: string, edits: readonly Edit[]): string | undefined {
    let draft = this.byFile.get(file);
    if (!draft) {
      const unit = this.#scope.units.find(({ files }) => files.has(file));
      if (!unit) return 'it is not among the files being checked';
      const before = unit.repository.read(file).text ?? '';
      const { refusal } = encodingOf(file, before);
      if (refusal) return refusal;
      draft = { unit, before, text: before, fixes: 0 };
    }
    const { repository } = draft.unit;
    const text = applyEdits(draft.text, edits);
    repository.setBuffer(file, text);
    // An edit made from a stale result would land in the wrong place, so nothing but parsed files is carried over.
    draft.unit.analyser = new Analyser(repository);
    if (parse(repository, file).gap) {
      repository.setBuffer(file, draft.text);
      return 'the result would not parse';
    }
    draft.text = text;
    draft.fixes++;
    this.byFile.set(file, draft);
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
  for (let pass = 0; pass < MAX_PASSES && drafts.pass(checked.problems); pass++) checked = check(scope);

  const changes: FileChange[] = [];
  for (const [file, { before, text, fixes }] of sortBy(drafts.byFile, ([name]) => [name])) {
    const name = path.posix.relative(cwd, file);
    // Asked again, in case someone saved the file while the passes ran.
    const encoding = encodingOf(file, before);
    if (!encoding.encode) throw new UsageError(`did not fix ${name}: ${encoding.refusal}`);
    const mark = encoding.hasMark ? '\uFEFF' : '';
    if (!isDryRun) await writeAtomically(file, encoding.encode(text));
    changes.push({ file, fixes, diff: isDryRun ? await diffOf(name, mark + before, mark + text) : undefined });
  }
  return { checked: isDryRun ? first : checked, changes, notes: [...drafts.notes] };
}
