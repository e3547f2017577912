import type { Settings } from '../settings/settings.js';
import type { Configuration } from '../shutdown/configurations.js';
import type { TS } from '../source/compiler.js';

/** What to start, and what its start-up has to reach. */
export interface Plan {
  readonly entry: string;
  /** The files that Node loads before the entry. */
  readonly preloads: readonly string[];
  /** The registration that start-up must reach, if there is one. */
  readonly target: TS.Node | undefined;
  /** The folder in which importers are sought. */
  readonly folder: string;
  readonly settings: Settings;
  readonly env: ReadonlyMap<string, string | undefined>;
  /** The library whose own command runs the entry. */
  readonly runner?: string;
  readonly isProcessOne: boolean;
  /** Start-up is left at the first step that it waits for once it has a handler. */
  readonly isInterrupted?: boolean;
  /** Without one, each setting has its default. */
  readonly configuration?: Configuration;
}
