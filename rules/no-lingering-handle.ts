import { lingeringOf } from '../src/timeline/lingering.js';
import { formatDuration } from '../src/timeline/messages.js';
import { drainsOf } from '../src/timeline/shutdown.js';
import { endOf } from '../src/timeline/verdicts.js';
import { quote, type Check } from './rule.js';

const MAX_NAMED = 3;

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
    const { clean, lingering } = runs;
    // The fault is the whole process's, so one listener is told of it: the one that drains, or else the last.
    const drainer = drainsOf(clean).findLast(({ begin }) => begin.listener?.handler)?.begin.listener;
    const listener = drainer ?? clean.listeners.findLast((one) => one.handler);
    const handles = lingeringOf(runs).flatMap(({ handle, doubt }) => (doubt ? [] : handle));
    if (listener?.handler !== handler || handles.length === 0) return [];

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
