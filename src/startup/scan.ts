import type { Settings } from '../settings/settings.js';
import type { Content } from '../source/disk.js';
import { looksMinified } from '../source/file-kinds.js';
import { specifierLinesOf } from '../source/specifiers.js';
import { mayHoldHandler } from './candidates.js';
import { mayAcceptStreams } from './streams.js';

/** All that is kept of a file whose text has been searched and not parsed. It is plain data, fit for a thread. */
export interface Scan {
  readonly mayHoldHandler: boolean;
  /** Only worked out for a file that may hold a handler. */
  readonly isMinified: boolean;
  readonly mayAcceptStreams: boolean;
  /** What it imports, a line for each. */
  readonly specifiers: string;
  /** Why it could not be read. */
  readonly problem: string | undefined;
}

export function scanOf({ text = '', problem }: Content, settings: Settings): Scan {
  const mayHold = mayHoldHandler(text, settings);
  return {
    mayHoldHandler: mayHold,
    isMinified: mayHold && looksMinified(text),
    mayAcceptStreams: mayAcceptStreams(text),
    specifiers: specifierLinesOf(text),
    problem,
  };
}
