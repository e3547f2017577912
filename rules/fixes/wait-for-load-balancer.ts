import { ts, type TS } from '../../src/source/compiler.js';
import { formatDuration } from '../../src/timeline/messages.js';
import type { Remedy } from '../rule.js';
import { roomOf } from './editing/budget.js';
import { argumentsOf } from './editing/calls.js';
import { constant } from './editing/constants.js';
import { type Edits, insertion, together } from './editing/edits.js';
import { globalAt, mentionsOf, valueOf } from './editing/names.js';
import { type Change, offer, tentative } from './editing/proposal.js';
import { isShared } from './editing/sharing.js';
import { indentOf, styleOf } from './editing/style.js';
import { makeAsync, mayFinishLater } from './editing/waiting.js';
import { ownerOf, placesBefore, writeAt } from './steps/places.js';

const USUAL_DELAY_MS = 5000;

/** The promise that sleeps, and the edits that declare its length. */
function delayAt(near: TS.Node, ms: number): { sleep: string; edits: Edits } {
  const comment = ['The load balancer goes on sending requests for a few seconds after the stop signal.'];
  const { name, edits } = constant('LOAD_BALANCER_DELAY_MS', ms, comment, [near]);
  return { sleep: `new Promise((resolve) => ${globalAt('setTimeout', near)}(resolve, ${name}))`, edits };
}

/** Terminus closes the port itself, and has one hook that it runs before that. */
function inTerminusHook(call: TS.Node, ms: number): Change | undefined {
  const [, given] = argumentsOf(call);
  const options = given && valueOf(given);
  if (!options || !ts.isObjectLiteralExpression(options) || mentionsOf('beforeShutdown', call).length > 0)
    return undefined;
  const [first] = options.properties;
  if (!first) return undefined;
  const { sleep, edits } = delayAt(options, ms);
  const gap = options.getText().includes('\n') ? styleOf(first).lineEnd + indentOf(first) : ' ';
  // Written first, so that an option which is spread in still has the last word.
  return { near: call, edits: together(edits, [insertion(first.pos, `${gap}beforeShutdown: () => ${sleep},`)]) };
}

export const waitForLoadBalancer: Remedy = {
  messages: { delay: 'Go on serving for {{delay}} before {{close}}. Every stop will take that much longer.' },

  *propose({ event, data }, shutdown) {
    const { handler, settings } = shutdown;
    // Most of the time has to be left for the drain.
    const share = Math.min(roomOf(shutdown) ?? Infinity, settings.budgetMs ?? Infinity) / 3;
    const ms = Math.min(USUAL_DELAY_MS, Math.floor(share / 500) * 500);
    if (!event || ms <= 0) return;
    const message = { ...data, delay: formatDuration(ms) };
    for (const place of placesBefore(event, shutdown)) {
      const { anchor } = place;
      const owner = ownerOf(place);
      const { sleep, edits } = delayAt(anchor, ms);
      const parts = [{ near: anchor, edits: together(edits, makeAsync(owner)) }, writeAt(place, [`await ${sleep};`])];
      const proposal = offer(parts, 'delay', message);
      yield mayFinishLater(owner, handler) && !isShared(anchor, handler) ? proposal : tentative(proposal);
    }
    if (handler.library === '@godaddy/terminus') yield offer(inTerminusHook(event.site.node, ms), 'delay', message);
  },
};
