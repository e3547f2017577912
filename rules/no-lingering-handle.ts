import { closesStore, mayStopIntake } from '../src/guesses/calls.js';
import { suggests } from '../src/guesses/suggests.js';
import { formatDuration } from '../src/timeline/messages.js';
import { drainsOf, eventsOf } from '../src/timeline/shutdown.js';
import type { Handle, Runs, Timeline } from '../src/timeline/timeline.js';
import { endOf, verdictsOf } from '../src/timeline/verdicts.js';
import { quote, type Check } from './rule.js';

const MAX_NAMED = 3;

/** Whether the path may close a handle out of sight, or under a second name that start-up was not seen to give it. */
function mayBeClosed({ kind, site, intake }: Handle, clean: Timeline): boolean {
  const calls = eventsOf(clean, 'unseen').map(({ name }) => name);
  const stopped = eventsOf(clean, 'stop').map((stop) => stop.intake);
  if (stopped.some((other) => other !== intake && other.site.node === site.node)) return true;
  if (kind === 'timer') return false;
  if (intake) return calls.some(mayStopIntake) || stopped.some((other) => other.kind === kind && other.isAssumed);
  return calls.some((name) => closesStore(name) || suggests('endsSomething', name.split('.').at(-1) ?? ''));
}

/** An intake that is left to take work is a fault of its own, and explains why the process stays. */
function isExplained(runs: Runs): boolean {
  return verdictsOf(runs).some(({ stopped, intake }) => stopped !== 'yes' && !intake.isAuxiliary);
}

export const noLingeringHandle: Check = {
  name: 'no-lingering-handle',
  description: 'Disallow a handle that keeps the process alive after a clean shutdown',
  preset: 'recommended',
  messages: {
    untilKill:
      'This shutdown never exits, and leaves {{handles}} open, so at every deploy the process stays until the platform kills it. Close or unref {{them}}, or exit after the last step.',
    untilWatchdog:
      'This shutdown does not exit after a clean drain, and leaves {{handles}} open, so every deploy waits {{delay}} for the watchdog. Close or unref {{them}}, or exit after the last step.',
  },

  inShutdown({ handler, runs }) {
    const { clean, lingering, sawStartup } = runs;
    // The fault is the whole process's, so one listener is told of it: the one that drains, or else the last.
    const drainer = drainsOf(clean).findLast(({ begin }) => begin.listener?.handler)?.begin.listener;
    const listener = drainer ?? clean.listeners.findLast((one) => one.handler);
    if (listener?.handler !== handler || !sawStartup || !clean.isComplete || isExplained(runs)) return [];
    const isUnsure =
      clean.waits.some(({ end }) => !end) ||
      eventsOf(clean, 'unseen').some(({ isOpaque, mayExit }) => isOpaque || mayExit);
    const handles = isUnsure ? [] : lingering.handles.filter((handle) => !mayBeClosed(handle, clean));
    if (handles.length === 0) return [];

    const site = listener.registration;
    const names = [...new Set(handles.map((handle) => quote(handle.site, site)))];
    const more = names.length > MAX_NAMED ? [`${names.length - MAX_NAMED} more`] : [];
    const exit = endOf(lingering);
    const watchdog = exit?.by === 'empty-loop' ? undefined : exit?.cause?.timer;
    const data = {
      handles: new Intl.ListFormat('en-GB').format([...names.slice(0, MAX_NAMED), ...more]),
      them: names.length > 1 ? 'them' : 'it',
      delay: watchdog && !watchdog.isAssumed ? formatDuration(watchdog.delayMs) : 'the whole budget',
    };
    return [{ messageId: watchdog ? 'untilWatchdog' : 'untilKill', data, site }];
  },
};
