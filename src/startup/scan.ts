import type { Settings } from '../settings/settings.js';
import type { Content } from '../source/disk.js';
import { looksMinified } from '../source/file-kinds.js';
import { specifierLinesOf } from '../source/importers.js';
import { mayHoldHandler } from './candidates.js';
import { mayInheritHooks } from './frameworks.js';
import { mayAcceptStreams } from './streams.js';

/** All that is kept of a file whose text has been searched and not parsed. It is plain data, fit for a thread. */
export interface Scan {
  readonly isCandidate: boolean;
  readonly mayAcceptStreams: boolean;
  readonly mayInheritHooks: boolean;
  /** What it imports, a line for each. */
  readonly specifiers: string;
  /** Why it could not be read. */
  readonly problem: string | undefined;
}

export function scanOf({ text = '', problem }: Content, settings: Settings): Scan {
  return {
    isCandidate: mayHoldHandler(text, settings) && !looksMinified(text),
    mayAcceptStreams: mayAcceptStreams(text),
    mayInheritHooks: mayInheritHooks(text),
    specifiers: specifierLinesOf(text),
    problem,
  };
}
