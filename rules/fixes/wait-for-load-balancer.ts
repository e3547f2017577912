import { formatDuration } from '../../src/timeline/messages.js';
import type { Remedy } from '../rule.js';
import { roomOf } from './editing/budget.js';
import { constant } from './editing/constants.js';
import { together } from './editing/edits.js';
import { globalAt } from './editing/names.js';
import { offer, tentative } from './editing/proposal.js';
import { isShared } from './editing/sharing.js';
import { makeAsync, mayFinishLater } from './editing/waiting.js';
import { ownerOf, placesBefore, writeAt } from './steps/places.js';

const USUAL_DELAY_MS = 5000;

export const waitForLoadBalancer: Remedy = {
  messages: { delay: 'Go on serving for {{delay}} before {{close}}. Every stop will take that much longer.' },

  *propose({ event, data }, shutdown) {
    const { handler, settings } = shutdown;
    // Most of the time has to be left for the drain.
    const share = Math.min(roomOf(shutdown) ?? Infinity, settings.budgetMs ?? Infinity) / 3;
    const ms = Math.min(USUAL_DELAY_MS, Math.floor(share / 500) * 500);
    for (const place of event && ms > 0 ? placesBefore(event, shutdown) : []) {
      const { anchor } = place;
      const owner = ownerOf(place);
      const comment = ['The load balancer goes on sending requests for a few seconds after the stop signal.'];
      const { name, edits } = constant('LOAD_BALANCER_DELAY_MS', ms, comment, [anchor]);
      const sleep = `await new Promise((resolve) => ${globalAt('setTimeout', anchor)}(resolve, ${name}));`;
      const parts = [{ near: anchor, edits: together(edits, makeAsync(owner)) }, writeAt(place, [sleep])];
      const proposal = offer(parts, 'delay', { ...data, delay: formatDuration(ms) });
      yield mayFinishLater(owner, handler) && !isShared(anchor, handler) ? proposal : tentative(proposal);
    }
  },
};
