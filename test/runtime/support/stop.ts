// Plays the platform: starts a program, sends it SIGTERM with work in flight, and kills it at the grace period.
//
// A program takes part by printing `ready` (and its port, if it serves), by doing its work as a call to UPSTREAM_URL,
// and by printing `stopping` when it hears the signal. Each step waits for a sign of the one before.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync } from 'node:fs';
import { constants } from 'node:os';
import { setTimeout as sleep } from 'node:timers/promises';
import { CLIENTS, type Client } from './clients.js';
import { startUpstream } from './upstream.js';

export const GRACE_MS = 4000;
const START_LIMIT_MS = 45_000;
/** A program that ignores a signal gives no sign of having heard it, so the work is held a while longer. */
const SIGNAL_LEAD_MS = 400;
const LATE_REQUEST_MS = 100;

/** Options for a test that runs a program. Load can make one run late; a wrong outcome is wrong every time. */
export const UNDER_LOAD = { retry: 2 };

export interface Scenario {
  /** Whether the work in flight finishes just after the signal, or never. */
  readonly work: 'clean' | 'stuck';
  /** Who is connected to a program that serves. The default is one request. */
  readonly client?: keyof typeof CLIENTS;
  readonly secondSignal?: boolean;
  /** It prints nothing when it hears the signal, as with a handler that we wrote. */
  readonly isSilent?: boolean;
  /** One more request comes just after the signal, as from a load balancer that has yet to learn of it. */
  readonly lateRequest?: boolean;
  /** The signal waits until the upstream holds a call to each of these. */
  readonly paths?: readonly string[];
  /** Calls to it end well after the others. */
  readonly slowPath?: string;
  /** So many calls fail before the upstream takes any. */
  readonly failingCalls?: number;
  readonly env?: Readonly<Record<string, string>>;
}

export interface Stop {
  /** `hangs` means still alive at the grace period. */
  readonly ending: 'exits' | 'hangs';
  /** As a shell shows it: 143 for a process that SIGTERM itself ended. */
  readonly status: number;
  /** From the signal to the end. */
  readonly atMs: number;
  /** Both streams, from the signal on. */
  readonly output: string;
  readonly wholeOutput: string;
  readonly responseStatus: number | undefined;
  readonly lateStatus: number | undefined;
  readonly callsAfterSignal: number;
}

function launch(dir: string, env: Record<string, string>) {
  const entry = readdirSync(dir).find((name) => name.startsWith('main.'));
  if (!entry) throw new Error(`${dir} has no main file`);
  const loader = entry.endsWith('.ts') ? ['--import', 'tsx'] : [];
  // Otherwise an exit first waits for V8 to optimise fetch's WebAssembly parser, which is slow on a busy machine.
  const flags = ['--liftoff-only', ...loader];
  const child = spawn(process.execPath, [...flags, entry], {
    cwd: dir,
    env: { ...process.env, ...env },
  });

  let output = '';
  const streams = [child.stdout, child.stderr];
  for (const stream of streams) stream.setEncoding('utf8').on('data', (text) => (output += text));
  const printed = (pattern: RegExp) =>
    new Promise<RegExpExecArray>((resolve) => {
      for (const stream of streams) {
        stream.on('data', () => {
          const match = pattern.exec(output);
          if (match) resolve(match);
        });
      }
    });
  return { child, printed, output: () => output, closed: once(child, 'close') };
}

export async function stopProgram(dir: string, scenario: Scenario): Promise<Stop> {
  const upstream = await startUpstream(scenario.slowPath, scenario.failingCalls);
  const { child, printed, output, closed } = launch(dir, {
    ...scenario.env,
    UPSTREAM_URL: upstream.url,
  });
  const kill = () => child.kill('SIGKILL');
  let killer = setTimeout(kill, START_LIMIT_MS);

  async function becomeBusy() {
    const [, port] = await printed(/^ready(?: (\d+))?\n/m);
    const client = port ? CLIENTS[scenario.client ?? 'request'](Number(port)) : undefined;
    await (client?.accepted ?? upstream.firstCall);
    await upstream.holding(scenario.paths ?? []);
    return { client, port: Number(port) };
  }

  try {
    const busy = await Promise.race([becomeBusy(), closed.then(() => undefined)]);
    if (!busy) throw new Error(`${dir} ended before it had work in flight:\n${output()}`);

    const before = {
      output: output().length,
      calls: upstream.calls(),
      time: performance.now(),
    };
    let late: Client | undefined;
    void (scenario.isSilent ? sleep(SIGNAL_LEAD_MS) : printed(/stopping/)).then(async () => {
      if (scenario.lateRequest) {
        await sleep(LATE_REQUEST_MS);
        late = CLIENTS.request(busy.port);
      }
      if (scenario.secondSignal) {
        child.kill('SIGTERM');
        await sleep(SIGNAL_LEAD_MS);
      }
      if (scenario.work === 'stuck') return;
      upstream.answer();
      busy.client?.leave?.();
    });
    child.kill('SIGTERM');
    clearTimeout(killer);
    killer = setTimeout(kill, GRACE_MS);

    const [code, signal] = (await closed) as [number | null, NodeJS.Signals];
    return {
      ending: signal === 'SIGKILL' ? 'hangs' : 'exits',
      status: code ?? 128 + constants.signals[signal],
      atMs: Math.round(performance.now() - before.time),
      output: output().slice(before.output),
      wholeOutput: output(),
      responseStatus: await busy.client?.status,
      lateStatus: await late?.status,
      callsAfterSignal: upstream.calls() - before.calls,
    };
  } finally {
    clearTimeout(killer);
    kill();
    upstream.close();
  }
}
