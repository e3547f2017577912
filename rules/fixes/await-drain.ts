import { ts, type TS } from '../../src/source/compiler.js';
import { enclosingFunction } from '../../src/source/syntax.js';
import type { Remedy } from '../rule.js';
import { pathOf } from './editing/paths.js';
import { waitFor } from './editing/waiting.js';

export const awaitDrain: Remedy = {
  messages: { wait: 'Wait for {{wait}} before the exit{{limit}}.' },

  propose({ wait, event, data }, shutdown) {
    if (!wait || !event) return undefined;
    const toExit = pathOf(event.site, shutdown.handler);
    const holdsExit = (call: TS.Node): boolean =>
      toExit.some((node) => enclosingFunction(node) === enclosingFunction(call) && node.pos >= call.end);
    const path = pathOf(wait.begin.site, shutdown.handler);
    const outermost = path.findIndex(holdsExit);
    // The `await` may be missing further in, in a helper that is itself awaited.
    const isWaitedOn = (call: TS.Node): boolean =>
      path.indexOf(call) <= outermost &&
      path.slice(path.indexOf(call) + 1, outermost + 1).every(({ parent }) => ts.isAwaitExpression(parent));
    return waitFor(wait, isWaitedOn, shutdown, { messageId: 'wait', data });
  },
};
