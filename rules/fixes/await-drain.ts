import { ts, type TS } from '../../src/source/compiler.js';
import { enclosingFunction, runsAny } from '../../src/source/syntax.js';
import type { Remedy } from '../rule.js';
import { offerBounded } from './editing/bounding.js';
import { callbackOf, exitIn, isExit } from './editing/calls.js';
import { remove } from './editing/edits.js';
import { pathOf } from './editing/paths.js';
import { statementOf } from './editing/statements.js';
import { waitFor } from './editing/waiting.js';

export const awaitDrain: Remedy = {
  messages: {
    wait: 'Wait for {{wait}} before the exit{{limit}}.',
    leaveExit: 'Remove the early exit, and leave it to the callback of {{wait}}{{limit}}.',
  },

  propose({ wait, event, data }, shutdown) {
    if (!wait || !event) return undefined;
    const exit = event.site.node;
    const done = callbackOf(wait.begin.site.node)?.body;
    const isBeside = statementOf(exit).parent === statementOf(wait.begin.site.node).parent;
    if (done && runsAny(done, isExit) && isBeside && exitIn(statementOf(exit))) {
      const removal = { near: exit, edits: remove(statementOf(exit)) };
      return offerBounded([removal], wait.begin.site, shutdown, { messageId: 'leaveExit', data });
    }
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
