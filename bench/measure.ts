import { spawnSync } from 'node:child_process';
import path from 'node:path';

export interface Cost {
  readonly wallMs: number;
  /** User and system time of all its threads and child processes. */
  readonly cpuMs: number;
  /** Peak resident memory of its largest process. */
  readonly megabytes: number;
  readonly stdout: string;
}

export interface Command {
  /** Node's arguments. */
  readonly args: readonly string[];
  readonly cwd?: string;
}

export const CHECKOUT = path.resolve(import.meta.dirname, '..');

/** GNU time also sees child processes, and oxlint checks types in one. */
function runOnce({ args, cwd = CHECKOUT }: Command): Cost {
  const start = performance.now();
  const { error, status, stdout, stderr } = spawnSync('time', ['-f', '\n%U %S %M', process.execPath, ...args], {
    cwd,
    env: {
      ...process.env,
      PATH: [path.join(CHECKOUT, 'node_modules/.bin'), process.env.PATH].join(path.delimiter),
    },
    encoding: 'utf8',
    maxBuffer: 2 ** 30,
  });
  const wallMs = performance.now() - start;
  if (error) throw new Error('The benchmark needs GNU time (the Debian package "time").', { cause: error });
  // Status 1 means findings, but Node also gives it for a crash, which prints no report.
  if (status !== 0 && (status !== 1 || stdout === '')) throw new Error(`node ${args.join(' ')} failed:\n${stderr}`);
  const [user, system, kilobytes] = stderr.trim().split(/\s/).slice(-3).map(Number);
  return { wallMs, cpuMs: (user + system) * 1000, megabytes: kilobytes / 1024, stdout };
}

export function median(values: readonly number[]): number {
  return values.toSorted((first, second) => first - second)[values.length >> 1];
}

/** The median cost of each command. They take turns, so that a busy spell slows them all alike. */
export function measure(commands: readonly Command[], runs: number): Cost[] {
  const rounds = Array.from({ length: runs }, () => commands.map(runOnce));
  return commands.map((_, index) => {
    const of = (key: Exclude<keyof Cost, 'stdout'>): number => median(rounds.map((round) => round[index][key]));
    return { wallMs: of('wallMs'), cpuMs: of('cpuMs'), megabytes: of('megabytes'), stdout: rounds[0][index].stdout };
  });
}
