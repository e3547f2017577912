import { heldOpenOf } from '../src/timeline/streams.js';
import { quote, type Check } from './rule.js';

export const closeStreamsFirst: Check = {
  name: 'close-streams-first',
  description: 'Require WebSocket and event-stream clients to be ended before waiting for the server to close',
  preset: 'recommended',
  messages: {
    heldOpen:
      '{{wait}} cannot finish while a client of {{stream}} is connected, so each such deploy waits until the deadline or the kill. End those clients before the wait.',
  },

  inShutdown({ handler, runs }) {
    const held = heldOpenOf(runs).find(({ wait, guess }) => wait.begin.handler === handler && !guess);
    if (!held) return [];
    const { wait, stream } = held;
    const { site } = wait.begin;
    return [{ messageId: 'heldOpen', data: { wait: quote(site), stream: quote(stream, site) }, site, wait }];
  },
};
