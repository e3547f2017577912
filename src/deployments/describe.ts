// Puts together what a platform and the processes in front of Node do at a stop.
import type { Launch, Link } from './commands/launch.js';
import { leavesNodeFirst, passageOf } from './commands/signal-loss.js';
import type { Deployment, Turn } from './deployment.js';
import { isKnown } from './formats/tree.js';
import { isRead } from './grace.js';
import type { Tied } from './ties/launches.js';
import type { GraceReading } from './workload.js';

function supervisorOf(chain: readonly Link[]): Extract<Link, { kind: 'supervisor' }> | undefined {
  return chain.findLast((link) => link.kind === 'supervisor');
}

function turnOf(shared: GraceReading, { chain }: Launch, siblings: readonly Launch[]): Turn | undefined {
  const own = supervisorOf(chain)?.turn;
  if (!own || !isRead(shared)) return undefined;
  const after = Array.from({ length: own }, (): Turn['after'][number][number][] => []);
  for (const { entry, chain: other } of siblings) {
    const { turn = own, grace } = supervisorOf(other) ?? {};
    if (entry) after[turn]?.push({ entry, limitMs: isRead(grace) ? grace.ms : Infinity });
  }
  return { shared, after };
}

export function deploymentOf({ workload, signal, launches }: Tied, launch: Launch, entry: string): Deployment {
  const { platform, name, environment, at, runs, traffic } = workload;
  const { env, chain, preloads = [], runnerLoss } = launch;
  const supervisor = supervisorOf(chain);
  const graces = [workload.grace, ...chain.map((link) => ('grace' in link ? link.grace : undefined))];
  const { reach = 'first' } = runs;
  const toProcessOne = runs.kind === 'container' && !runs.sharesProcesses && reach === 'first';
  const { loss, repeat, doubt } = passageOf(chain, { signal, reach, toProcessOne });
  return {
    ...traffic,
    platform,
    name,
    environment,
    at,
    entry,
    preloads: preloads.filter((file) => file !== entry),
    signal: supervisor ? supervisor.signal : signal,
    sender: supervisor?.name ?? platform,
    isProcessOne: toProcessOne && leavesNodeFirst(chain),
    grace: graces.filter(isRead).toSorted((a, b) => a.ms - b.ms)[0],
    turn: turnOf(workload.grace, launch, launches),
    env: new Map([...env].flatMap(([key, value]) => (isKnown(key) ? [[key, isKnown(value) ? value : undefined]] : []))),
    runner: launch.runner,
    signalLoss: loss ?? runnerLoss,
    signalRepeat: repeat,
    mayRunElsewhere: false,
    doubts: [...graces, doubt].filter((each) => each !== undefined && 'reason' in each),
  };
}
