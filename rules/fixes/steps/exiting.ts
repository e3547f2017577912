/** Ends the process once a shutdown has done all that it does. */
import { ts } from '../../../src/source/compiler.js';
import { enclosingFunction } from '../../../src/source/syntax.js';
import { type Shutdown, waitsOf } from '../../../src/timeline/shutdown.js';
import { callbackOf } from '../editing/calls.js';
import { globalAt, isDeno } from '../editing/names.js';
import { pathOf } from '../editing/paths.js';
import type { Change } from '../editing/proposal.js';
import { isShared } from '../editing/sharing.js';
import { type Place, bodyOf, writeAt } from './places.js';

/** The ends of the functions that may run last: a callback of the last wait, or else the handler's own. */
export function lastPlaces(shutdown: Shutdown): Place[] {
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

export function exitAt(place: Place): Change {
  return writeAt(place, [`${isDeno(place.anchor) ? 'Deno' : globalAt('process', place.anchor)}.exit();`]);
}
