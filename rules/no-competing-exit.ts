import { isPrompt } from '../src/timeline/bounds.js';
import { drainsOf, exitOf, listenerOf } from '../src/timeline/shutdown.js';
import type { Handler, Timeline } from '../src/timeline/timeline.js';
import { quote, type Check, type Fault } from './rule.js';

function competingExitIn(timeline: Timeline, handler: Handler): Fault | undefined {
  const listener = listenerOf(timeline, handler);
  const event = listener?.handler === handler ? exitOf(timeline, listener) : undefined;
  if (!event || event.by === 'crash') return undefined;
  const drains = drainsOf(timeline);
  const wait = drains.find(({ begin, end, intake }) => {
    const isShared =
      intake && drains.some((own) => own.intake === intake && own.begin.listener === listener && own.isAwaited);
    if (
      begin.listener === listener ||
      (begin.listener?.handler === handler && !intake) ||
      end ||
      isShared ||
      intake?.isAuxiliary ||
      !isPrompt(event, begin)
    )
      return false;
    // A listener that does not wait for its own drain loses nothing by this exit.
    const ownExit = exitOf(timeline, begin.listener);
    return !ownExit || !isPrompt(ownExit, begin);
  });
  return (
    wait && {
      messageId: 'competes',
      data: { exit: quote(event.site), wait: quote(wait.begin.site, event.site) },
      site: event.site,
      wait,
      event,
    }
  );
}

export const noCompetingExit: Check = {
  name: 'no-competing-exit',
  description: "Disallow one listener's exit while another listener is still draining",
  preset: 'recommended',
  messages: {
    competes:
      '{{exit}} ends the process while another listener is still waiting for {{wait}}, so every deploy cuts in-flight work off. Let one listener own the exit.',
  },

  inShutdown({ handler, runs: { stuckWork, stuckJobs, stuck } }) {
    const timelines = [
      stuckWork,
      ...(stuckJobs && stuckJobs.listeners.length > 1 ? [stuckJobs, ...stuck.values()] : []),
    ];
    return timelines.flatMap((timeline) => competingExitIn(timeline, handler) ?? []).slice(0, 1);
  },
};
