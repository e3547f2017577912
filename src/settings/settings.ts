/** The presets, weakest first. */
export type Preset = 'recommended' | 'strict';

/** A function that bounds a wait: which argument is the work, and where its time limit comes from. */
export interface BoundingWrapper {
  readonly name: string;
  /** Index of the argument that holds the promise, or the function that returns it. */
  readonly work: number;
  /** Index of the argument that holds the limit in milliseconds. */
  readonly timeout: number;
  /** What the returned promise does at the deadline. */
  readonly onTimeout: 'reject' | 'resolve';
}

/**
 * What the analysis is told about a project, after validation. Functions are named as they are written at the call,
 * and match its last parts: `onStop` matches `onStop()` and `this.lifecycle.onStop()`.
 */
export interface Settings {
  /** The grace period. It wins over any deployment file. */
  readonly graceMs?: number;
  /** The budget that a fix writes. */
  readonly budgetMs?: number;
  /** The time to keep free between the worst case and the grace period. */
  readonly slackMs?: number;
  /** The signals that mean "stop". */
  readonly signals: readonly string[];
  readonly registrars: readonly string[];
  readonly boundingWrappers: readonly BoundingWrapper[];
  readonly intakeStops: readonly string[];
  readonly loggers: readonly string[];
  readonly exitFunctions: readonly string[];
  readonly successWords: readonly string[];
  /** The entry files, or folders of them, that are services whatever they look like, as normalised paths. */
  readonly services: readonly string[];
  /** Ties that the files do not show: a deployment file to the entry file that it runs, both as normalised paths. */
  readonly deployments: readonly { readonly file: string; readonly entry: string }[];
}

export const DEFAULT_SETTINGS: Settings = {
  signals: ['SIGTERM', 'SIGINT'],
  registrars: [],
  boundingWrappers: [],
  intakeStops: [],
  loggers: [],
  exitFunctions: [],
  successWords: [],
  services: [],
  deployments: [],
};
