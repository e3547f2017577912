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

/** A command that a shell runs, and where its text is to be found: on a line or, in a longer script, soon after it. */
export interface WrittenCommand extends Line {
  readonly text: string;
}

/** A script of a `package.json`. */
export interface PackageScript {
  readonly file: string;
  readonly name: string;
  readonly text: string;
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
  /** Where each shell on the way would give way to its last command, if that had `exec` in front: those commands. */
  readonly withoutExec?: readonly WrittenCommand[];
  /** What `command` runs, if it is a package manager's, and no other script runs ahead of that one. */
  readonly script?: PackageScript;
}

/** Why Node gets the signal twice, which kills a process whose listener ran `once`. */
export interface SignalRepeat extends Omit<SignalLoss, 'outcome'> {
  /** False where it depends on a shell that is not known. */
  readonly isCertain: boolean;
}

/** A container's time, where a supervisor stops other programs of the repository before it signals this one. */
export interface Turn {
  readonly shared: Grace;
  /** The entry files of each group that goes first, and how long the supervisor waits for each. */
  readonly after: readonly (readonly { readonly entry: string; readonly limitMs: number }[])[];
}

/** A hook or stop command, which runs to its end before the signal is sent. */
export interface PreStop {
  readonly at: Line;
  /** False where the hook begins by signalling the process itself. */
  readonly delaysSignal: boolean;
  /** It calls the service or runs a program, either of which may drain it. */
  readonly mayDrain: boolean;
}

/** What a platform does about traffic around the signal. */
export interface Traffic {
  /** What sends the process requests and learns of the stop only after the signal, such as a Kubernetes Service. */
  readonly lateRouter?: { readonly kind: string; readonly name: string; readonly at: Line };
  readonly preStop?: PreStop;
  /** The platform holds the signal until no request is in flight. */
  readonly drainsRequests?: boolean;
}

/** One way in which a platform runs one Node program of the repository. */
export interface Deployment extends Traffic {
  readonly platform: string;
  readonly name: string;
  readonly at: Line;
  /** The source file that Node starts, as a normalised path. */
  readonly entry: string;
  /** The source files that Node is told to load first, by `--require` or `--import`. */
  readonly preloads: readonly string[];
  /** The signal that Node is sent. Undefined where the platform's choice is not known. */
  readonly signal: string | undefined;
  /** Who sends it: the platform, or a supervisor that the platform runs. */
  readonly sender: string;
  /** Node is a container's process 1, which ignores a signal that it has no listener for. */
  readonly isProcessOne: boolean;
  /** Undefined where the repository cannot show it. */
  readonly grace: Grace | undefined;
  readonly turn: Turn | undefined;
  /** The values file, overlay or other name that sets it apart from other uses of the same manifest. */
  readonly environment: string | undefined;
  /** The variables that the deployment sets. A value that the repository does not show is undefined. */
  readonly env: ReadonlyMap<string, string | undefined>;
  /** The library whose own command runs the entry, by its name in the catalogue. */
  readonly runner: string | undefined;
  readonly signalLoss: SignalLoss | undefined;
  readonly signalRepeat: SignalRepeat | undefined;
  /** A deployment that was not read or not tied may run the same program. */
  readonly mayRunElsewhere: boolean;
  /** What could not be settled about its grace period or its signal. These are gaps if the program has a handler. */
  readonly doubts: readonly Gap[];
}

/** A program that a package's `start` script runs. */
export interface StartScript {
  readonly manifest: string;
  readonly entry: string;
  readonly preloads: readonly string[];
}

export interface Deployments {
  /** The deployments that count: development and test files, and guessed ties, are left out. */
  readonly all: readonly Deployment[];
  readonly started: readonly StartScript[];
  readonly gaps: readonly Gap[];
}
