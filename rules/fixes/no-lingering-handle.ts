import { ts } from '../../src/source/compiler.js';
import { enclosingFunction } from '../../src/source/syntax.js';
import { lingeringOf } from '../../src/timeline/lingering.js';
import { type Shutdown, waitsOf } from '../../src/timeline/shutdown.js';
import type { Handle } from '../../src/timeline/timeline.js';
import type { Remedy } from '../rule.js';
import { callbackOf, isCallOf } from './editing/calls.js';
import { insertion } from './editing/edits.js';
import { globalAt, isDeno } from './editing/names.js';
import { pathOf } from './editing/paths.js';
import { type Change, offer, tentative } from './editing/proposal.js';
import { isShared } from './editing/sharing.js';
import { type Place, bodyOf, writeAt } from './steps/places.js';

function unref({ site: { node } }: Handle): Change | undefined {
  // Where the timer is kept, its declared type may be a browser's number.
  const isUsable = isCallOf(node, /^setInterval$/) && !isDeno(node) && !ts.isAsExpression(node.parent);
  return isUsable ? { near: node, edits: [insertion(node.end, '.unref()')] } : undefined;
}

/** The ends of the functions that may run last: a callback of the last wait, or else the handler's own. */
function lastPlaces(shutdown: Shutdown): Place[] {
  const { handler, runs } = shutdown;
  const last = waitsOf(runs.clean, handler).at(-1);
  const path = last ? pathOf(last.begin.site, handler) : [];
  const isCalledBack = last?.needsCallback && path[0] && !ts.findAncestor(path[0], ts.isNewExpression);
  const owners = [
    isCalledBack && path[0] ? callbackOf(path[0]) : undefined,
    bodyOf(shutdown),
    ...path.map(enclosingFunction),
  ];
  const own = [...new Set(owners)].flatMap((owner) => owner?.body ?? []);
  // Whoever else calls a shared function does not expect it to end the process.
  return own
    .filter((body) => !isShared(body, handler) || body === bodyOf(shutdown)?.body)
    .map((anchor) => ({ anchor, isAtEnd: true }));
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
      const exit = `${isDeno(place.anchor) ? 'Deno' : globalAt('process', place.anchor)}.exit();`;
      const proposal = offer(writeAt(place, [exit]), 'exit', data);
      yield index === 0 && !isShared(place.anchor, shutdown.handler) ? proposal : tentative(proposal);
    }
  },
};
