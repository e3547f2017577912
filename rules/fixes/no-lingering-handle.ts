import { ts } from '../../src/source/compiler.js';
import { lingeringOf } from '../../src/timeline/lingering.js';
import type { Handle } from '../../src/timeline/timeline.js';
import type { Remedy } from '../rule.js';
import { isCallOf } from './editing/calls.js';
import { insertion } from './editing/edits.js';
import { isDeno } from './editing/names.js';
import { type Change, offer, tentative } from './editing/proposal.js';
import { isShared } from './editing/sharing.js';
import { exitAt, lastPlaces } from './steps/exiting.js';

function unref({ site: { node } }: Handle): Change | undefined {
  // Where the timer is kept, its declared type may be a browser's number.
  const isUsable = isCallOf(node, /^setInterval$/) && !isDeno(node) && !ts.isAsExpression(node.parent);
  return isUsable ? { near: node, edits: [insertion(node.end, '.unref()')] } : undefined;
}

export const noLingeringHandle: Remedy = {
  messages: {
    unref: 'Unref {{handles}}, so that the process can end while a tick is due.',
    exit: 'Exit after the last step, although {{handles}} may be open.',
  },

  *propose({ data }, shutdown) {
    const handles = lingeringOf(shutdown.runs).map(({ handle }) => handle);
    // A timer that brings work may be all that keeps the service running.
    if (handles.every(({ intake }) => !intake || intake.isAuxiliary) && shutdown.runs.intakes.length > 0)
      yield offer(handles.map(unref), 'unref', data);
    for (const [index, place] of lastPlaces(shutdown).entries()) {
      const proposal = offer(exitAt(place), 'exit', data);
      yield index === 0 && !isShared(place.anchor, shutdown.handler) ? proposal : tentative(proposal);
    }
  },
};
