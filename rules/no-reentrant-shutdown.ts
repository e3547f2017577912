import { eventsOf, exitOf } from '../src/timeline/shutdown.js';
import type { Event, Listener, Runs } from '../src/timeline/timeline.js';
import { quote, type Check } from './rule.js';

/** Where a second run crashes, or leaves by way of the first run's own code. An exit of its own is deliberate. */
function breakOf({ clean, repeated }: Runs, second: Listener): Event | undefined {
  const own = repeated.events.filter(({ listener }) => listener === second);
  const exit = exitOf(repeated, second);
  if (own.some((event) => event.kind === 'log' && /again|second|forc|immediate/i.test(event.text))) return undefined;
  if (own.some(({ kind }) => kind === 'throw')) return own.find(({ kind }) => kind === 'uncaught') ?? exit;
  if (exit?.by === 'library') return undefined;
  return eventsOf(clean, 'exit').some(
    ({ site, cause }) => site.node === exit?.site.node && (cause?.timer.isSleep ?? true),
  )
    ? exit
    : undefined;
}

export const noReentrantShutdown: Check = {
  name: 'no-reentrant-shutdown',
  description: 'Disallow a second signal that runs the shutdown again and breaks the first run',
  preset: 'strict',
  messages: {
    runsAgain:
      'A second signal runs this shutdown again, and that run {{how}} before the first, which waits for {{wait}}, has finished. Guard the handler with a flag or a shared promise.',
  },

  inShutdown({ handler, runs }) {
    const { repeated } = runs;
    const own = repeated.listeners.filter((listener) => listener.handler === handler);
    const [first, second] = [own.find(({ isRepeat }) => !isRepeat), own.find(({ isRepeat }) => isRepeat)];
    if (!first || !second) return [];
    const event = breakOf(runs, second);
    const wait = repeated.waits.findLast(
      ({ begin, kind, isAwaited }) => begin.listener === first && kind === 'drain' && isAwaited,
    );
    const ownEnd = exitOf(repeated, first) ?? repeated.events.findLast(({ listener }) => listener === first);
    if (!event || !wait) return [];
    // A crash also breaks what the first run still has to do after its drain.
    const firstNeeds = Math.max(
      event.kind === 'uncaught' ? (ownEnd?.at ?? 0) : 0,
      (wait.left ?? wait.end)?.at ?? Infinity,
    );
    if (firstNeeds <= event.at) return [];
    const data = { how: event.kind === 'exit' ? 'exits' : 'throws', wait: quote(wait.begin.site) };
    return [{ messageId: 'runsAgain', data, site: first.registration, wait, event }];
  },
};
