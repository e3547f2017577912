import path from 'node:path';
import type { OpenGap } from '../../analysis/report.js';
import type { Line } from '../../source/place.js';

/** How a result is to be shown. */
export interface View {
  /** Paths in text are relative to this, so that a terminal can open them. */
  readonly cwd: string;
  /** Paths in JSON are relative to this: the folder that was audited. */
  readonly base: string;
  /** Paths for a code host are relative to this: the top of the git work tree. */
  readonly top: string;
  readonly explain: boolean;
  readonly showGaps: boolean;
  readonly colour: boolean;
  /** The terminal's width. Undefined for a pipe or a file. */
  readonly columns: number | undefined;
}

export function relative(folder: string, file: string): string {
  return path.posix.relative(folder, file);
}

export function lineFrom(folder: string, { file, line }: Line): string {
  return `${relative(folder, file)}:${line}`;
}

/** The gaps that a code host is told of. A file or handler that was not checked at all is one even when gaps were not asked for. */
export function gapsToShow(gaps: readonly OpenGap[], { showGaps }: View): OpenGap[] {
  return gaps.filter((gap) => showGaps || gap.unchecked);
}
