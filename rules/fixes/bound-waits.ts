import { ts, type TS } from '../../src/source/compiler.js';
import { isUnbounded, trialsOf } from '../../src/timeline/bounds.js';
import { formatDuration } from '../../src/timeline/messages.js';
import type { Remedy } from '../rule.js';
import { budgetFor } from './editing/budget.js';
import { standsAlone } from './editing/calls.js';
import { insertion, together } from './editing/edits.js';
import { globalAt, isDeno } from './editing/names.js';
import { passesThrough, pathOf } from './editing/paths.js';
import { offer, tentative } from './editing/proposal.js';
import { isShared } from './editing/sharing.js';
import { budgetConstant } from './editing/watchdog.js';

/** Where a handler must not end the process, it can still give up on its own wait. */
export const boundWaits: Remedy = {
  messages: { race: 'Stop waiting for {{wait}} after {{budget}}.' },

  *propose({ wait, data }, shutdown) {
    const { handler, runs } = shutdown;
    const budget = budgetFor(shutdown);
    const all = trialsOf(runs)
      .filter(isUnbounded)
      .map((trial) => trial.wait.begin.site);
    const coversAll = (call: TS.Node): boolean =>
      ts.isAwaitExpression(call.parent) && standsAlone(call) && all.every((site) => passesThrough(site, call));
    const call = wait && pathOf(wait.begin.site, handler).findLast(coversAll);
    if (!call || !budget || isDeno(call) || isShared(call, handler)) return;
    const { name, edits } = budgetConstant(budget.ms, shutdown, [call]);
    const deadline = `new Promise((resolve) => ${globalAt('setTimeout', call)}(resolve, ${name}).unref())`;
    const race = [insertion(call.getStart(), 'Promise.race(['), insertion(call.end, `, ${deadline}])`)];
    yield tentative(
      offer({ near: call, edits: together(edits, race) }, 'race', { ...data, budget: formatDuration(budget.ms) }),
    );
  },
};
