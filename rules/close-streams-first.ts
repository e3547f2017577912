import { suggests } from '../src/guesses/suggests.js';
import { isPrompt } from '../src/timeline/bounds.js';
import { drainsOf, exitOf } from '../src/timeline/shutdown.js';
import type { Event, Wait } from '../src/timeline/timeline.js';
import { quote, type Check } from './rule.js';

function endsClients(event: Event): boolean {
  if (event.kind !== 'unseen') return event.kind === 'end-streams' || event.kind === 'cut';
  const [method = '', owner = ''] = event.name.split('.').reverse();
  return (
    suggests('endsClient', method) &&
    owner !== '' &&
    (event.isOpaque || event.isOnEach === true || suggests('client', owner))
  );
}

function isSameCloseUnheld(other: Wait, wait: Wait): boolean {
  return other.intake === wait.intake && other.streams.length === 0;
}

export const closeStreamsFirst: Check = {
  name: 'close-streams-first',
  description: 'Require WebSocket and event-stream clients to be ended before waiting for the server to close',
  preset: 'recommended',
  messages: {
    heldOpen:
      '{{wait}} cannot finish while a client of {{stream}} is connected, so each such deploy waits until the deadline or the kill. End those clients before the wait.',
  },

  inShutdown({ handler, runs: { clean, stuckWork } }) {
    for (const timeline of [stuckWork, clean]) {
      for (const wait of drainsOf(timeline, handler)) {
        const {
          begin,
          streams: [stream],
        } = wait;
        // Only a run in which this drain is stuck shows what happens alongside it.
        const stuck = stuckWork.waits.some(({ key }) => key === wait.key) ? stuckWork : clean;
        if (!stream || stuck !== timeline) continue;
        // Where stuck clients are ended first, the clean run gets here only once they have left.
        if (timeline === clean && drainsOf(stuckWork, handler).some((other) => isSameCloseUnheld(other, wait)))
          continue;
        const isInTime = (event: Event): boolean =>
          timeline === clean ? event.order < (wait.end?.order ?? Infinity) : isPrompt(event, begin);
        const exit = exitOf(timeline, begin.listener);
        if (timeline.events.some((event) => endsClients(event) && isInTime(event)) || (exit && isInTime(exit)))
          continue;
        return [
          {
            messageId: 'heldOpen',
            data: { wait: quote(begin.site), stream: quote(stream, begin.site) },
            site: begin.site,
            wait,
          },
        ];
      }
    }
    return [];
  },
};
