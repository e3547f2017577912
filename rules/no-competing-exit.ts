import { isPrompt } from '../src/timeline/bounds.js';
import { lossesOf } from '../src/timeline/losses.js';
import { drainsOf, exitOf, listenerOf } from '../src/timeline/shutdown.js';
import type { Event, Handler, Timeline, Wait } from '../src/timeline/timeline.js';
import { quote, remarkOn, type Check, type Fault } from './rule.js';

function faultOf(event: Event, wait: Wait): Fault {
  const { site } = event;
  const data = { exit: quote(site), wait: quote(wait.begin.site, site), remark: remarkOn(event) };
  return { messageId: 'competes', data, site, wait, event };
}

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
  return wait && faultOf(event, wait);
}

export const noCompetingExit: Check = {
  name: 'no-competing-exit',
  description: "Disallow one listener's exit while another listener is still draining",
  preset: 'recommended',
  messages: {
    competes:
      '{{exit}} ends the process while another listener is still waiting for {{wait}}, so every deploy cuts in-flight work off. Let one listener own the exit.{{remark}}',
  },

  inShutdown(shutdown) {
    const {
      handler,
      runs: { stuckWork, stuckJobs, stuck },
    } = shutdown;
    const ofWork = lossesOf(shutdown, 'competing').map(({ event, cause }) => faultOf(event, cause.wait));
    const timelines = [
      stuckWork,
      ...(stuckJobs && stuckJobs.listeners.length > 1 ? [stuckJobs, ...stuck.values()] : []),
    ];
    return [...timelines.flatMap((timeline) => competingExitIn(timeline, handler) ?? []), ...ofWork].slice(0, 1);
  },
};
