import type { Gap, Line } from '../source/place.js';

export interface Grace {
  /** What the process really gets: the grace period less any `preStop` sleep. */
  readonly ms: number;
  /** The platform's name as people write it, such as `Kubernetes`. */
  readonly platform: string;
  /** The field that sets it or, for a default, the workload that lacks the field. */
  readonly at: Line;
  readonly isDefault: boolean;
  readonly preStopMs?: number;
}

/** Why a start command keeps the signal from Node (`deaf`, `lost`) or does not wait for Node (`cut`). */
export interface SignalLoss {
  readonly outcome: 'deaf' | 'lost' | 'cut';
  /** The command to change. */
  readonly at: Line;
  readonly command: string;
  /** A clause that names the culprit, such as "npm runs the script in dash, which does not pass the signal on". */
  readonly cause: string;
  /** A sentence that says what to write instead. */
  readonly remedy: string;
}

/** One way in which a platform runs one Node program of the repository. */
export interface Deployment {
  readonly platform: string;
  readonly name: string;
  readonly at: Line;
  /** The source file that Node starts, as a normalised path. */
  readonly entry: string;
  /** The source files that Node is told to load first, by `--require` or `--import`. */
  readonly preloads: readonly string[];
  /** The signal that Node is sent. Undefined where the platform's choice is not known. */
  readonly signal: string | undefined;
  /** Undefined where the repository cannot show it. */
  readonly grace: Grace | undefined;
  /** The variables that the deployment sets to a literal value. */
  readonly env: ReadonlyMap<string, string>;
  readonly signalLoss: SignalLoss | undefined;
}

export interface Deployments {
  /** The deployments that count: development and test files, and guessed ties, are left out. */
  readonly all: readonly Deployment[];
  /** The source files that `start` scripts run. */
  readonly started: readonly string[];
  readonly gaps: readonly Gap[];
}
