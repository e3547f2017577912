import { drainsOf, exitOf } from './shutdown.js';
import type { Runs } from './timeline.js';

/** Whether a second signal ends the process during its drain: no listener is left for it, or the one that is exits. */
export function diesOfSecondSignal({ repeated }: Runs): boolean {
  const drains = drainsOf(repeated).filter(({ begin, isAwaited }) => isAwaited && !begin.listener?.isRepeat);
  const seconds = repeated.listeners.filter(({ isRepeat }) => isRepeat);
  return drains.some(({ left, end }) => {
    const until = (left ?? end)?.at ?? Infinity;
    return seconds.length === 0 || seconds.some((second) => (exitOf(repeated, second)?.at ?? Infinity) < until);
  });
}
