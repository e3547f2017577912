import type { TS } from '../../src/source/compiler.js';
import { enclosingFunction } from '../../src/source/syntax.js';
import type { Remedy } from '../rule.js';
import { pathOf } from './editing/paths.js';
import { waitFor } from './editing/waiting.js';

export const awaitDrain: Remedy = {
  fixable: false,
  messages: { wait: 'Wait for {{wait}} before the exit{{limit}}.' },

  propose({ wait, event, data }, shutdown) {
    if (!wait || !event) return {};
    const toExit = pathOf(event.site, shutdown.handler);
    const holdsExit = (call: TS.Node): boolean =>
      toExit.some((node) => enclosingFunction(node) === enclosingFunction(call) && node.pos >= call.end);
    return waitFor(wait, holdsExit, shutdown, { messageId: 'wait', data }) ?? {};
  },
};
