import type { PreStop } from '../deployment.js';
import { signalNamed } from '../fields.js';
import { seconds } from '../formats/durations.js';
import type { Tree } from '../formats/tree.js';

/** A command that signals the container's first process, or Node by its name. */
const KILL = /\b(?:p?kill|killall)\s+(?:-s\s+(\w+)\s+|-([A-Z]\w+|[1-9]\d*)\s+)?(?:-f\s+)?(?:1(?!\d)|[^;&|]*\bnode\b)/;
const INERT = /^(?:\S*\/)?(?:sleep|echo|true|date|:)(?:\s|$)|^$/;

export interface Hook extends PreStop {
  /** The time that is known to pass before the process is signalled. Whatever else the hook does can only add to it. */
  readonly ms: number;
  /** The signal that the hook itself sends. */
  readonly signal: string | undefined;
}

function sleptMs(script: string): number {
  if (/\b(while|until|for|if)\b/.test(script)) return 0;
  return [...script.matchAll(/\bsleep\s+([\d.]+)([sm]?)(?![\w.])/g)].reduce(
    (total, [, amount, unit]) => total + (seconds(amount!) ?? 0) * (unit === 'm' ? 60 : 1),
    0,
  );
}

export function preStopOf(container: Tree): Hook | undefined {
  const hook = container.get('lifecycle', 'preStop');
  if (!hook.exists) return undefined;
  const { at } = hook;
  if (hook.get('sleep').exists) {
    const ms = seconds(hook.get('sleep', 'seconds').text ?? '');
    return { at, ms: ms ?? 0, signal: undefined, delaysSignal: ms !== 0, mayDrain: false };
  }
  const command = hook.get('exec', 'command');
  const script = command.texts.join(' ').replace(/^\S*sh\s+-\w*c\s+/, '');
  const kill = KILL.exec(script);
  const before = script.slice(0, kill?.index);
  const mayDrain = !command.exists || !before.split(/[;&|\n]/).every((step) => INERT.test(step.trim()));
  return {
    at,
    ms: sleptMs(before),
    signal: kill ? signalNamed(kill[1] ?? kill[2], 'SIGTERM') : undefined,
    delaysSignal: mayDrain || /\bsleep\b/.test(before),
    mayDrain,
  };
}
