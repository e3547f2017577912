/** Listeners through which a client brings work: a subscription, a change stream, a socket. No library drains them. */

import { suggests } from '../../guesses/suggests.js';
import type { Machine } from '../../interpreter/machine.js';
import type { Value } from '../../interpreter/values.js';
import { closureOf } from '../handlers.js';

/** Takes note of a call on something outside the project, if it leaves such a listener. A change in a store is work, unlike one of a file. */
export function noteFeed(
  machine: Machine,
  method: string,
  [subject, callback]: readonly Value[],
  isOfStore: boolean,
): void {
  if (machine.notes.phase !== 'startup' || !closureOf(callback)) return;
  const isFeed =
    method === 'on' || method === 'addListener'
      ? typeof subject === 'string' && (suggests('bringsWork', subject) || (isOfStore && subject === 'change'))
      : suggests('joinsChannel', method) && !closureOf(subject);
  if (isFeed) machine.intakes.addFeed({ callback, before: [], site: machine.site, path: undefined });
}
