import { ts } from '../../src/source/compiler.js';
import { contains, isAsync } from '../../src/source/syntax.js';
import { drainsOf } from '../../src/timeline/shutdown.js';
import type { Remedy } from '../rule.js';
import { awaits, callbackOf, isExit, isLog, mayLeave, passesThrough, pathOf, stepOf } from './editing/paths.js';
import { meansTheSameAt } from './editing/names.js';
import { firstOf, offer } from './editing/proposal.js';
import { moveAfter, moveBefore, neighbourOf, siblingsOf, statementOf } from './editing/statements.js';

export const closeResourcesLast: Remedy = {
  fixable: false,
  messages: { moveClose: 'Move {{close}} after the drain.' },

  propose({ site, wait, data }, { handler, runs }) {
    const drains = drainsOf(runs.clean).map(({ begin }) => begin.site);
    const change = firstOf(pathOf(site, handler), (call) => {
      const step = stepOf(call);
      if (!step || !wait || drains.some((drain) => passesThrough(drain, step))) return undefined;
      // A line that reports the close would be left behind, and be untrue there.
      const next = neighbourOf(step, 1);
      if (next && isLog(next) && /closed|disconnected|ended/i.test(next.getText())) return undefined;
      const last = siblingsOf(step).findLast((one) => drains.some((drain) => passesThrough(drain, one)));
      if (!last || last.pos < step.pos || !passesThrough(wait.begin.site, step.parent)) return undefined;
      const done = contains(last, wait.begin.site.node) ? callbackOf(wait.begin.site.node) : undefined;
      if (awaits(last) && !mayLeave(last)) return { near: step, edits: moveAfter(step, last) };
      const statements = done?.body && ts.isBlock(done.body) ? done.body.statements : [];
      const exit = statements.find((one) => ts.isExpressionStatement(one) && isExit(one.expression));
      // Just before an exit, a close that is not awaited would be cut short.
      return done && exit && isAsync(done) && awaits(step) && meansTheSameAt(step, exit)
        ? { near: step, edits: moveBefore(step, statementOf(exit)) }
        : undefined;
    });
    return offer(change, 'moveClose', data) ?? {};
  },
};
