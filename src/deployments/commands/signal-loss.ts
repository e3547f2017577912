import path from 'node:path';
import type { SignalLoss } from '../deployment.js';
import { shown } from '../formats/tree.js';
import type { Link, ShellStay } from './launch.js';

type ShellLink = Extract<Link, { kind: 'shell' }>;

const START_DIRECTLY = 'Start Node directly, as in ["node", "server.js"]';
const USE_EXEC = 'Put `exec` in front of the command that starts Node, so that Node takes the place of the shell.';
const ADVICE: Record<ShellStay, readonly [cause: string, remedy: string]> = {
  'last-command': [
    'stays as the parent of Node and does not pass the signal on',
    `${START_DIRECTLY}, or put \`exec\` in front of the last command.`,
  ],
  redirected: ['stays as the parent of a redirected command and does not pass the signal on', USE_EXEC],
  script: ['runs the script to its end and does not pass the signal on', USE_EXEC],
  'not-last': [
    'has more to run after Node or beside it, and does not pass the signal on',
    'Make Node the last command, outside any pipe, and put `exec` in front of it.',
  ],
  background: [
    'runs Node in the background and has no trap that passes the signal on',
    'Start Node with `exec`, or add a trap that signals it and then waits for it.',
  ],
  'waits-once': [
    'passes the signal on from a trap, but that ends its only `wait`, so it exits before Node does',
    'Wait for Node again in the trap, after the `kill`.',
  ],
};

/** bash and ash replace themselves with the last command of `-c`; Debian's dash does not. */
function isReplaced({ shell, stay }: ShellLink): boolean {
  return (stay === 'last-command' && shell !== 'dash') || (stay === 'redirected' && shell === 'ash');
}

/** Whether Node takes the place of every process in front of it. */
export function leavesNodeFirst(chain: readonly Link[]): boolean {
  return chain.every((link) => link.kind === 'shell' && link.shell !== undefined && isReplaced(link));
}

function isPackageManager({ kind }: Link): boolean {
  return kind === 'npm' || kind === 'npx' || kind === 'pnpm' || kind === 'yarn';
}

function loss(outcome: SignalLoss['outcome'], { at, command }: Link, cause: string, remedy: string): SignalLoss {
  return { outcome, at, command: shown(command), cause, remedy };
}

function signalsGroup(links: readonly Link[]): boolean {
  return links.some((link) => link.kind === 'init' && link.signalsGroup);
}

function outcomeOf({ stay }: ShellLink, above: readonly Link[], signal: string | undefined): SignalLoss['outcome'] {
  if (signalsGroup(above) || stay === 'waits-once') return 'cut';
  return above.length === 0 || signal === 'SIGINT' ? 'deaf' : 'lost';
}

function shellLoss(
  link: ShellLink,
  above: readonly Link[],
  below: readonly Link[],
  signal: string | undefined,
): SignalLoss | undefined {
  const isGroup = signalsGroup(above);
  // A shell sits out SIGINT while its child runs, so a signal to the whole group is delivered and waited for.
  if (isGroup && signal !== 'SIGTERM') return undefined;
  const outcome = outcomeOf(link, above, signal);
  const [fault, advice] = ADVICE[link.stay];
  const effect =
    isGroup && link.stay !== 'waits-once'
      ? 'dies of the signal at once, so the container ends while Node is still draining'
      : fault;
  const further = below.filter((each) => each.kind === 'shell' && !isReplaced(each));
  const script = further.find(({ at }) => at.file !== link.at.file);
  const also = script ? ` The last command of ${path.basename(script.at.file)} needs \`exec\` too.` : '';
  const manager = above.at(-1);
  if (!manager || !isPackageManager(manager) || link.at !== manager.at) {
    const remedy = further.length > 0 && !script ? `${START_DIRECTLY}.` : advice + also;
    return loss(outcome, link, `the shell (${link.shell}) ${effect}`, remedy);
  }
  const cause = `${manager.kind} runs the ${manager.kind === 'npx' ? 'command' : 'script'} in ${link.shell}, which ${effect}`;
  const isExecEnough = /^p?npm$/.test(manager.kind) && link.stay === 'last-command' && further.length === 0;
  return loss(
    outcome,
    manager,
    cause,
    `${START_DIRECTLY}${isExecEnough ? ", or put `exec` in front of the script's last command" : ''}.`,
  );
}

/**
 * What the processes between the platform and Node do to a signal sent to the first of them. Each outcome was
 * measured; an unknown shell, or a process that was not measured, means silence about everything below it.
 */
export function signalLossOf(chain: readonly Link[], signal: string | undefined): SignalLoss | undefined {
  if (signal !== undefined && signal !== 'SIGTERM' && signal !== 'SIGINT') return undefined;
  const above: Link[] = [];
  for (const [index, link] of chain.entries()) {
    if (link.kind === 'unmeasured' || link.kind === 'watcher' || link.kind === 'supervisor') return undefined;
    if (link.kind !== 'shell') above.push(link);
    else if (!link.shell) return undefined;
    else if (!isReplaced(link)) return shellLoss(link, above, chain.slice(index + 1), signal);
  }
  const leaver = above.find(({ kind }, index) => kind === 'yarn' || (kind === 'pnpm exec' && index > 0));
  if (!leaver || signal !== 'SIGTERM') return undefined;
  const name = leaver.kind === 'yarn' ? 'Yarn 1' : leaver.kind;
  return loss('cut', leaver, `${name} passes the signal on but exits without waiting for Node`, `${START_DIRECTLY}.`);
}
