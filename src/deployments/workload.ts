import type { Gap, Line } from '../source/place.js';
import type { Grace, Traffic } from './deployment.js';
import type { Variables } from './formats/words.js';
import type { Survey } from './survey.js';
import type { Shell } from './ties/site.js';

/** A grace period, why it cannot be read, or undefined where the platform gives none. */
export type GraceReading = Grace | Gap | undefined;

/** Whom a signal is sent to: the first process; its whole `group`, though only the first is waited for; or `all`. */
export type Reach = 'first' | 'group' | 'all';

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
  readonly reach?: Reach;
  /** Whether `/bin/sh -c` is the entry point of an image that has none. */
  readonly impliesShell?: boolean;
}

/** A command run in a checkout of the repository, or under a supervisor. */
export interface Process {
  readonly kind: 'process';
  readonly command: Command;
  /** The working directory: relative to the file that declares it, or a path on the machine. */
  readonly workdir: string;
  readonly reach: Reach;
  /** What `/bin/sh` is where it runs, if the platform settles that. */
  readonly shell?: Shell;
  /** Its place among the programs of a supervisor that stops them one after another. */
  readonly turn?: number;
}

/** What a platform's file says about one thing that it runs, before that is tied to a source file. */
export interface Workload {
  readonly platform: string;
  readonly name: string;
  readonly at: Line;
  readonly environment?: string;
  readonly grace: GraceReading;
  /** `image` leaves the choice to the image's STOPSIGNAL. */
  readonly signal: string | undefined;
  readonly env: Variables;
  /** It runs to its end, as a migration does, and no deploy stops it. */
  readonly isOneOff?: boolean;
  readonly traffic?: Traffic;
  readonly runs: Container | Process;
}

export type Reader = (survey: Survey) => Workload[];
