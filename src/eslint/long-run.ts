/** Tells a run over many files from an editor's single files. In such a run the disk is not checked again for each file. */
import { answer, type Answer, type Question } from './engine.js';

/** So many new files in a row, with no pause, make a run. */
const RUN_FILES = 20;
const PAUSE_MS = 1000;

const seen = new Set<string>();
let last = { root: '', at: 0, inRow: 0 };
/** Whether the disk may have changed since the engine last looked. */
let isDirty = true;

/** Whether ESLint has gone straight on to a new file. Otherwise files may have been saved in between. */
export function goesStraightOn(file: string): boolean {
  return !seen.has(file) && performance.now() - last.at < PAUSE_MS;
}

/** ESLint has come to a file of the repository at `root`. */
export function noteFile(file: string, root: string): void {
  const goesOn = goesStraightOn(file) && root === last.root;
  seen.add(file);
  last = { root, at: performance.now(), inRow: goesOn ? last.inRow + 1 : 1 };
  isDirty ||= last.inRow < RUN_FILES;
}

export function ask(question: Omit<Question, 'mayHaveChanged'>): Answer {
  const given = answer({ ...question, mayHaveChanged: isDirty });
  isDirty = false;
  // The time that the answer took is no pause.
  last.at = performance.now();
  return given;
}
