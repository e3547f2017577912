import { eventsOf } from '../../src/timeline/shutdown.js';
import type { Remedy } from '../rule.js';
import { moveBefore } from './editing/edits.js';
import { passesThrough, pathOf } from './editing/paths.js';
import { offer } from './editing/proposal.js';
import { findLateStep, wouldStrandAwait } from './editing/steps.js';

export const closeStreamsFirst: Remedy = {
  messages: { moveEnd: 'End the clients ahead of {{wait}}.' },

  propose({ site, wait, data }, { handler, runs }) {
    const ends = runs.clean.events
      .filter(({ kind }) => kind === 'end-streams' || kind === 'cut')
      .flatMap((event) => (event.kind === 'cut' && event.cause ? [] : pathOf(event.site, handler)));
    const late = findLateStep(ends, site, handler);
    if (!late || wouldStrandAwait(late) || /closeAllConnections|\.destroy\(/.test(late.step.getText()))
      return undefined;
    const { step, anchor } = late;
    // A step that closes the server too, as Socket.IO's does, would make the wait's own `close` fail.
    const stops = eventsOf(runs.clean, 'stop').filter(({ intake }) => intake === wait?.intake);
    if (stops.some((stop) => passesThrough(stop.site, step))) return undefined;
    // One that closes a pool too would take it from the requests that are still in flight.
    if (eventsOf(runs.clean, 'close').some((close) => passesThrough(close.site, step))) return undefined;
    return offer({ near: step, edits: moveBefore(step, anchor) }, 'moveEnd', data);
  },
};
