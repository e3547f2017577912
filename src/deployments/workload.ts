import type { Line } from '../source/place.js';
import type { Grace, Traffic } from './deployment.js';
import type { Variables } from './formats/words.js';
import type { Survey } from './survey.js';

export interface Command {
  readonly words: readonly string[];
  readonly at: Line;
}

/** How an image is built. Paths are normalised. */
export interface Build {
  readonly dockerfile: string;
  /** Undefined where nothing names it. */
  readonly context?: string;
  readonly target?: string;
  readonly args?: Variables;
}

export interface Container {
  readonly kind: 'container';
  readonly image?: string;
  readonly build?: Build;
  /** Replaces the image's ENTRYPOINT and drops its CMD. */
  readonly entrypoint?: Command;
  /** Replaces the image's CMD. */
  readonly args?: Command;
  readonly workdir?: string;
  /** Whether the platform puts an init process in front. */
  readonly init?: boolean;
  /** Whether it shares its processes with others, so that its first is not process 1. */
  readonly sharesProcesses?: boolean;
  /** The repository's files and folders that are mounted in. */
  readonly mounts?: readonly string[];
  readonly signalsAll?: boolean;
}

/** A command run in a checkout of the repository, or under a supervisor. */
export interface Process {
  readonly kind: 'process';
  readonly command: Command;
  /** The working directory: relative to the file that declares it, or a path on the machine. */
  readonly workdir: string;
  /** Whether the platform signals every process and not just the first. */
  readonly signalsAll: boolean;
}

/** What a platform's file says about one thing that it runs, before that is tied to a source file. */
export interface Workload {
  readonly platform: string;
  readonly name: string;
  readonly at: Line;
  readonly grace: Grace | undefined;
  /** `image` leaves the choice to the image's STOPSIGNAL. */
  readonly signal: string | undefined;
  readonly env: Variables;
  readonly traffic?: Traffic;
  readonly runs: Container | Process;
}

export type Reader = (survey: Survey) => Workload[];
