import { isPrompt } from '../src/timeline/bounds.js';
import { drainsOf, exitOf, listenerOf } from '../src/timeline/shutdown.js';
import { quote, type Check } from './rule.js';

export const noCompetingExit: Check = {
  name: 'no-competing-exit',
  description: "Disallow one listener's exit while another listener is still draining",
  preset: 'recommended',
  messages: {
    competes:
      '{{exit}} ends the process while another listener is still waiting for {{wait}}, so every deploy cuts in-flight work off. Let one listener own the exit.',
  },

  inShutdown({ handler, runs: { stuckWork } }) {
    const listener = listenerOf(stuckWork, handler);
    const event = listener?.handler === handler ? exitOf(stuckWork, listener) : undefined;
    if (!event || event.by === 'crash') return [];
    const wait = drainsOf(stuckWork).find(({ begin, end }) => {
      if (begin.listener?.handler === handler || end || !isPrompt(event, begin)) return false;
      // A listener that does not wait for its own drain loses nothing by this exit.
      const ownExit = exitOf(stuckWork, begin.listener);
      return !ownExit || !isPrompt(ownExit, begin);
    });
    return wait
      ? [
          {
            messageId: 'competes',
            data: { exit: quote(event.site), wait: quote(wait.begin.site) },
            site: event.site,
            wait,
            event,
          },
        ]
      : [];
  },
};
