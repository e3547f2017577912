/**
 * Tells a run over many files from an editor's single files. In such a run the engine moves to a second thread,
 * and works ahead while ESLint parses.
 */
import { createRequire } from 'node:module';
import { availableParallelism } from 'node:os';
import { isMainThread } from 'node:worker_threads';
import type * as Synckit from 'synckit';
import { bundlePath } from '../source/bundles.js';
import { answer, type Answer, type Question } from './engine.js';
import type { Setup } from './projects.js';
import type { Request } from './worker.js';

/** So many new files in a row, with no pause, make a run. */
const RUN_FILES = 20;
const PAUSE_MS = 1000;
/** Far above what the limits on steps allow: a thread that takes this long has died. */
const THREAD_TIMEOUT_MS = 120_000;

const seen = new Set<string>();
const lookedAhead = new Set<string>();
let last = { root: '', at: 0, inRow: 0 };
/** Whether the disk may have changed since the engine last looked. */
let isDirty = true;
let thread: ((request: Request) => Answer) | undefined;

function startThread(): NonNullable<typeof thread> {
  const { createSyncFn } = createRequire(import.meta.url)('synckit') as typeof Synckit;
return createSyncFn(bundlePath('worker.js'), { timeout: THREAD_TIMEOUT_MS }) as NonNullable<typeof thread>;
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
  // Under `--concurrency` the other cores are busy already.
  if (last.inRow < RUN_FILES || lookedAhead.has(root) || !isMainThread || availableParallelism() < 2) return;
  lookedAhead.add(root);
  askThread(() => (thread ??= startThread())({ setup, lookAheadFrom: file }));
}

/** A thread that cannot be started, or has died, leaves the work to this one. */
function askThread(ask: () => Answer): Answer | undefined {
  try {
    return ask();
  } catch {
    thread = undefined;
    return undefined;
  }
}

export function ask(question: Omit<Question, 'mayHaveChanged'>): Answer {
  const full = { ...question, mayHaveChanged: isDirty };
  const remote = thread;
  const given =
    (remote && askThread(() => remote(full))) ?? answer({ ...full, mayHaveChanged: isDirty || remote !== undefined });
  isDirty = false;
  // The time that the answer took is no pause.
  last.at = performance.now();
  return given;
}
