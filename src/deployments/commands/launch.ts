import type { Line } from '../../source/place.js';
import type { PackageScript, SignalLoss, WrittenCommand } from '../deployment.js';
import type { Variables } from '../formats/words.js';
import { resolve } from '../paths.js';
import type { Survey } from '../survey.js';
import type { Shell, Site } from '../ties/site.js';
import type { Command, GraceReading, Reach } from '../workload.js';

const MAX_QUOTED = 120;

/** Why a shell is still there while Node runs. */
export type ShellStay = 'last-command' | 'redirected' | 'script' | 'not-last' | 'background' | 'waits-once';

export type Role =
  | {
      readonly kind: 'shell';
      readonly shell: Shell | undefined;
      readonly stay: ShellStay;
      /** It traps the signal, and so outlives it, though the trap only runs once Node has ended. */
      readonly survives?: boolean;
      /** What it runs, where nothing is left for it to do afterwards. */
      readonly lastCommand?: WrittenCommand;
    }
  | { readonly kind: 'npm' | 'npx' | 'pnpm' | 'pnpm exec' }
  /** Passes the signal on to those in its reach. */
  | { readonly kind: 'init'; readonly reach: Reach }
  /** Restarts Node when a file changes. With `grace`, it also kills it after that time. */
  | { readonly kind: 'watcher'; readonly grace?: GraceReading }
  | {
      readonly kind: 'supervisor';
      readonly name: string;
      readonly signal: string | undefined;
      readonly grace: GraceReading;
      readonly config: string;
      readonly reach: Reach;
      readonly turn?: number;
    }
  /** Passes the signal on and waits. */
  | { readonly kind: 'relay' }
  /** Passes the signal on and exits. */
  | { readonly kind: 'leaver'; readonly name: string }
  /** Has no listener for the signal. */
  | { readonly kind: 'keeper'; readonly name: string }
  /** What it does with a signal has not been measured. Without a name, it may not be there at all. */
  | { readonly kind: 'unmeasured'; readonly name?: string };

/** A process that stands between the platform and Node, and the command that started it. */
export type Link = Role & { readonly at: Line; readonly command: string; readonly script?: PackageScript };

/** All that is known at one point of following a start command. */
export interface Context {
  readonly survey: Survey;
  readonly site: Site;
  readonly cwd: string;
  readonly env: Variables;
  readonly chain: readonly Link[];
  /** The command being followed, and where it is written. */
  readonly at: Line;
  readonly command: string;
  /** Follows a further command. */
  readonly follow: (words: readonly string[], context: Context) => Launch[];
}

/**
 * Where a start command ends: at a source file, at the reason why none can be named, or, with neither, at a program
 * that is known not to be the project's own.
 */
export interface Launch {
  readonly entry?: string;
  /** The source files that Node is told to load before the entry. */
  readonly preloads?: readonly string[];
  /** Set where the runner's defaults cut its own drain short. */
  readonly runnerLoss?: SignalLoss;
  /** The library whose own command runs the entry, by its name in the catalogue. */
  readonly runner?: string;
  readonly problem?: string;
  /** What may be started outside development, where the problem is that the files do not show which. */
  readonly choices?: readonly Launch[];
  /** The script that Node is given, where no source was found for it. */
  readonly script?: string;
  readonly env: Variables;
  readonly chain: readonly Link[];
}

/** Whether any of the launches ends at a source file. */
export function hasEntry(launches: readonly Launch[]): boolean {
  return launches.some(({ entry }) => entry);
}

/** A command as its author would recognise it. Of a long script, the end is kept, as that starts the service. */
export function asWritten({ words }: Command): string {
  const text = (/^\/bin\/(ba)?sh$/.test(words[0] ?? '') && words[1] === '-c' ? words.slice(2) : words)
    .join(' ')
    .replace(/\s+/g, ' ')
    .trim();
  return text.length > MAX_QUOTED ? `…${text.slice(-MAX_QUOTED).replace(/^\S*(?= )/, '')}` : text;
}

export function quoted(words: readonly string[]): string {
  return words.map((word) => `'${word.replaceAll("'", String.raw`'\''`)}'`).join(' ');
}

export type Program = (args: readonly string[], context: Context) => Launch[];

export function through(context: Context, role: Role & Pick<Link, 'script'>): Context {
  return { ...context, chain: [...context.chain, { ...role, at: context.at, command: context.command }] };
}

export function withEnv(context: Context, variables: Iterable<readonly [string, string]>): Context {
  return { ...context, env: new Map([...context.env, ...variables]) };
}

export function inFolder(context: Context, folder: string | undefined): Context {
  return folder === undefined ? context : { ...context, cwd: resolve(context.cwd, folder) };
}

export function started(entry: string, { env, chain }: Context): Launch[] {
  return [{ entry, env, chain }];
}

export function untied(problem: string, { env, chain }: Pick<Context, 'env' | 'chain'>): Launch[] {
  return [{ problem, env, chain }];
}

export function foreign({ env, chain }: Context): Launch[] {
  return [{ env, chain }];
}

/** The paths in the repository that a path in a command may stand for. */
export function originsOf(file: string, { site, cwd }: Context): string[] {
  return site.origins(resolve(cwd, file));
}

/** The repository's copy of a file that a command names. */
export function locate(file: string, context: Context): string | undefined {
  return originsOf(file, context).find((origin) => context.survey.repository.has(origin));
}
