/**
 * Tells a run over many files from an editor's single files. In such a run the engine moves to a helper process,
 * and works ahead while ESLint parses.
 */
import { createRequire } from 'node:module';
import { availableParallelism } from 'node:os';
import { isMainThread } from 'node:worker_threads';
import type * as Synckit from 'synckit';
import { packagePath } from '../source/package-path.js';
import { answer, type Answer, type Question } from './engine.js';
import type { Request } from './helper.js';
import type { Setup } from './projects.js';

/** So many new files in a row, with no pause, make a run. */
const RUN_FILES = 20;
const PAUSE_MS = 1000;
/** The helper gives way to all other programs, so on a busy machine ESLint is better off working by itself. */
const PATIENCE_MS = 5000;

const seen = new Set<string>();
const lookedAhead = new Set<string>();
let last = { root: '', at: 0, inRow: 0 };
/** Whether the disk may have changed since the engine last looked. */
let isDirty = true;
let helper: ((request: Request) => Answer) | undefined;
/** Under `--concurrency` the other cores are busy already. */
let mayUseHelper = isMainThread && availableParallelism() > 1;

function startHelper(): NonNullable<typeof helper> {
  const { createSyncFn } = createRequire(import.meta.url)('synckit') as typeof Synckit;
  return createSyncFn(packagePath('dist/worker.js'), { timeout: PATIENCE_MS }) as NonNullable<typeof helper>;
}

/** Whether ESLint has gone straight on to a new file. Otherwise files may have been saved in between. */
export function goesStraightOn(file: string): boolean {
  return !seen.has(file) && performance.now() - last.at < PAUSE_MS;
}

/** ESLint has come to a file of the repository at `root`. */
export function noteFile(setup: Setup, file: string, root: string): void {
  const goesOn = goesStraightOn(file) && root === last.root;
  seen.add(file);
  last = { root, at: performance.now(), inRow: goesOn ? last.inRow + 1 : 1 };
  isDirty ||= last.inRow < RUN_FILES;
  if (last.inRow < RUN_FILES || lookedAhead.has(root) || !mayUseHelper) return;
  lookedAhead.add(root);
  askHelper(() => (helper ??= startHelper())({ setup, lookAheadFrom: file }));
}

/** A helper that cannot be started, has died or is too slow leaves the work to this process. */
function askHelper(ask: () => Answer): Answer | undefined {
  try {
    return ask();
  } catch {
    // For good, since its late answer would be taken for that to the next question.
    mayUseHelper = false;
    helper = undefined;
    return undefined;
  }
}

export function ask(question: Omit<Question, 'mayHaveChanged'>): Answer {
  const full = { ...question, mayHaveChanged: isDirty };
  const remote = helper;
  const given =
    (remote && askHelper(() => remote(full))) ?? answer({ ...full, mayHaveChanged: isDirty || remote !== undefined });
  isDirty = false;
  // The time that the answer took is no pause.
  last.at = performance.now();
  return given;
}
