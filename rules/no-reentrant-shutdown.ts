import { eventsOf, exitOf } from '../src/timeline/shutdown.js';
import type { Listener, Timeline } from '../src/timeline/timeline.js';
import { quote, type Check } from './rule.js';

/** The stops, closes and waits that a listener makes. */
function stepsOf(timeline: Timeline, listener: Listener): unknown[] {
  const events = timeline.events.filter(({ kind }) => kind === 'stop' || kind === 'close' || kind === 'throw');
  return [...events, ...timeline.waits.map(({ begin }) => begin)]
    .filter((moment) => moment.listener === listener)
    .map(({ site }) => site.node);
}

export const noReentrantShutdown: Check = {
  name: 'no-reentrant-shutdown',
  description: 'Disallow a second signal that runs the shutdown again and breaks the first run',
  preset: 'strict',
  messages: {
    runsAgain:
      'A second signal runs this shutdown again, and that run {{how}} while the first is still waiting for {{wait}}. Guard the handler with a flag or a shared promise.',
  },

  inShutdown({ handler, runs: { repeated } }) {
    const own = repeated.listeners.filter((listener) => listener.handler === handler);
    const [first, second] = [own.find(({ isRepeat }) => !isRepeat), own.find(({ isRepeat }) => isRepeat)];
    if (!first || !second) return [];
    const event =
      eventsOf(repeated, 'uncaught').find(({ listener }) => listener === second) ?? exitOf(repeated, second);
    const done = stepsOf(repeated, first);
    if (!event || !stepsOf(repeated, second).some((step) => done.includes(step))) return [];
    const waits = repeated.waits.filter(({ begin }) => begin.listener === first);
    const wait = waits.find(
      ({ begin, end, left, isAwaited }) =>
        isAwaited && begin.order < event.order && ((left ?? end)?.at ?? Infinity) > event.at,
    );
    if (
      !wait ||
      !waits.some(({ kind }) => kind === 'drain') ||
      (exitOf(repeated, first)?.order ?? Infinity) < event.order
    )
      return [];
    const data = { how: event.kind === 'exit' ? 'exits' : 'throws', wait: quote(wait.begin.site) };
    return [{ messageId: 'runsAgain', data, site: first.registration, wait, event }];
  },
};
