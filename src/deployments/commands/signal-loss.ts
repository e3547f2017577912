import path from 'node:path';
import type { Gap } from '../../source/place.js';
import type { SignalLoss, SignalRepeat } from '../deployment.js';
import { shown } from '../formats/tree.js';
import type { Shell } from '../ties/site.js';
import type { Reach } from '../workload.js';
import type { Link, ShellStay } from './launch.js';

type ShellLink = Extract<Link, { kind: 'shell' }>;

const START_DIRECTLY = 'Start Node directly, as in ["node", "server.js"]';
const DIES = 'dies of the signal at once, so the stop ends while Node is still draining';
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

/** Who sends a signal, and to whom. */
export interface Sending {
  readonly signal: string | undefined;
  readonly reach: Reach;
  /** Whether the first process is a container's process 1, which no signal ends unless it listens for it. */
  readonly toProcessOne: boolean;
}

/** What becomes of a signal on its way to Node. With none of these, Node gets it once and is waited for. */
export interface Passage {
  readonly loss?: SignalLoss;
  readonly repeat?: SignalRepeat;
  readonly doubt?: Gap;
}

/** bash and ash replace themselves with the last command of `-c`; Debian's dash does not. */
function isReplaced(link: Link, assumed: Shell): boolean {
  if (link.kind !== 'shell' || link.survives) return false;
  const { shell = assumed, stay } = link;
  return (stay === 'last-command' && shell !== 'dash') || (stay === 'redirected' && shell === 'ash');
}

/** Whether Node takes the place of every process in front of it. */
export function leavesNodeFirst(chain: readonly Link[]): boolean {
  return chain.every((link) => isReplaced(link, 'dash'));
}

function managerOf(link: Link | undefined): string | undefined {
  if (link?.kind === 'leaver') return link.name;
  return link && /^(p?npm|npx)$/.test(link.kind) ? link.kind : undefined;
}

function loss(outcome: SignalLoss['outcome'], { at, command }: Link, cause: string, remedy: string): SignalLoss {
  return { outcome, at, command: shown(command), cause, remedy };
}

function doubt({ at, command }: Link, cause: string, remedy: string): Gap {
  const reason = `Whether \`${shown(command)}\` passes the stop signal to Node and waits for it is unknown: ${cause}.`;
  return { file: at.file, line: at.line, reason, verdict: 'handled', remedy };
}

/** What becomes of a signal that a process does not pass on. One that outlives the signal waits for the kill. */
function outcomeOf(reach: Reach, outlivesSignal: boolean): SignalLoss['outcome'] {
  if (reach === 'group') return 'cut';
  return outlivesSignal ? 'deaf' : 'lost';
}

function shellRemedy(link: ShellLink, below: readonly Link[]): string {
  const further = below.filter((each) => each.kind === 'shell');
  const script = further.find(({ at }) => at.file !== link.at.file);
  if (!script) return further.length > 0 ? `${START_DIRECTLY}.` : ADVICE[link.stay][1];
  return `${ADVICE[link.stay][1]} The last command of ${path.basename(script.at.file)} needs \`exec\` too.`;
}

function scriptRemedy(manager: string, { stay }: ShellLink, below: readonly Link[]): string {
  const isExecEnough =
    /^p?npm$/.test(manager) &&
    stay === 'last-command' &&
    !below.some(({ kind }) => kind === 'shell' || kind === 'keeper');
  return `${START_DIRECTLY}${isExecEnough ? ", or put `exec` in front of the script's last command" : ''}.`;
}

function shellLoss(
  link: ShellLink,
  parent: Link | undefined,
  below: readonly Link[],
  sending: Sending,
): SignalLoss | undefined {
  const { signal, reach, toProcessOne } = sending;
  const { shell, stay } = link;
  // A shell sits out SIGINT while its child runs, so a signal to the whole group is delivered and waited for.
  const survives = link.survives || signal === 'SIGINT';
  if (reach === 'group' && (survives || signal === undefined)) return undefined;
  const outcome = stay === 'waits-once' ? 'cut' : outcomeOf(reach, survives || (toProcessOne && !parent));
  const effect = reach === 'group' && stay !== 'waits-once' ? DIES : ADVICE[stay][0];
  const manager = parent?.at === link.at && managerOf(parent);
  if (!manager)
    return loss(outcome, link, `the shell${shell ? ` (${shell})` : ''} ${effect}`, shellRemedy(link, below));
  const cause = `${manager} runs the ${manager === 'npx' ? 'command' : 'script'} in ${shell ?? 'a shell'}, which ${effect}`;
  return loss(outcome, parent, cause, scriptRemedy(manager, link, below));
}

/** Where the signal's way ends, or can be followed no further, at one of the processes. */
function blockAt(links: readonly Link[], index: number, sending: Sending): Passage | undefined {
  const link = links[index]!;
  const { reach, toProcessOne } = sending;
  if (link.kind === 'unmeasured')
    return link.name ? { doubt: doubt(link, `what ${link.name} does with it is not known`, `${START_DIRECTLY}.`) } : {};
  if (link.kind === 'keeper') {
    const cause = `${link.name} ${reach === 'group' ? DIES : 'does not pass the signal on'}`;
    return { loss: loss(outcomeOf(reach, toProcessOne && index === 0), link, cause, `${START_DIRECTLY}.`) };
  }
  const lost = link.kind === 'shell' && shellLoss(link, links[index - 1], links.slice(index + 1), sending);
  return lost ? { loss: lost } : undefined;
}

/** The first process that passes a signal on and does not wait. */
function leaverLoss(links: readonly Link[], { signal, toProcessOne }: Sending): SignalLoss | undefined {
  const leaver = links.find(
    ({ kind }, index) => kind === 'leaver' || (kind === 'pnpm exec' && (index > 0 || !toProcessOne)),
  );
  if (!leaver || signal !== 'SIGTERM') return undefined;
  const cause = `${managerOf(leaver) ?? leaver.kind} passes the signal on but exits without waiting for Node`;
  return loss('cut', leaver, cause, `${START_DIRECTLY}.`);
}

/** Follows a signal down the processes that are still there while Node runs. */
function passDown(links: readonly Link[], sending: Sending): Passage {
  const { signal } = sending;
  if (signal !== undefined && signal !== 'SIGTERM' && signal !== 'SIGINT') return {};
  let { reach } = sending;
  let repeater: Link | undefined;
  const awaited: Link[] = [];
  for (const [index, link] of links.entries()) {
    if (link.kind === 'watcher' || link.kind === 'supervisor') {
      const lost = leaverLoss(awaited, sending);
      if (lost || link.kind === 'watcher') return { loss: lost };
      return passDown(links.slice(index + 1), { signal: link.signal, reach: link.reach, toProcessOne: false });
    }
    if (link.kind === 'init' && reach === 'first') reach = link.reach;
    if (link.kind === 'npm' || link.kind === 'npx') repeater = reach === 'first' ? undefined : link;
    else if (link.kind !== 'relay') repeater = undefined;
    if (reach === 'all') continue;
    awaited.push(link);
    const blocked = blockAt(links, index, { ...sending, reach });
    if (blocked) return blocked;
  }
  const repeat = repeater && {
    at: repeater.at,
    command: shown(repeater.command),
    cause: `every process is signalled, and ${repeater.kind} passes its own signal on too`,
    remedy: `${START_DIRECTLY}, or listen with \`on\` and ignore the second signal.`,
    script: repeater.script,
    isCertain: true,
  };
  return { loss: leaverLoss(awaited, sending), repeat };
}

/**
 * What the processes between the platform and Node do to a signal. Each outcome was measured. Where `/bin/sh` is not
 * known, each shell is tried, and only what they agree on is certain.
 */
export function passageOf(chain: readonly Link[], sending: Sending): Passage {
  const under = (shell: Shell): Passage =>
    passDown(
      chain.filter((link) => !isReplaced(link, shell)),
      sending,
    );
  const [dash, ash] = [under('dash'), under('ash')];
  const lastCommands = chain.flatMap((link) =>
    link.kind === 'shell' && !isReplaced(link, 'dash') ? [link.lastCommand] : [],
  );
  const withoutExec = lastCommands.every((command) => command !== undefined) ? lastCommands : undefined;
  const script = chain.find((link) => link.script && link.at === dash.loss?.at)?.script;
  if (dash.loss && ash.loss) return { ...dash, loss: { ...dash.loss, withoutExec, script } };
  if (!dash.loss) return { ...dash, repeat: dash.repeat ?? (ash.repeat && { ...ash.repeat, isCertain: false }) };
  const shell = chain.find((link) => link.kind === 'shell' && !link.shell) ?? chain[0]!;
  const cause =
    'it does not where /bin/sh is dash, as on Debian and Ubuntu, and the files do not show which shell that is';
  return { doubt: doubt(shell, cause, dash.loss.remedy) };
}
