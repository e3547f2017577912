import { ts, type TS } from '../../src/source/compiler.js';
import { isFunction } from '../../src/source/syntax.js';
import { formatDuration } from '../../src/timeline/messages.js';
import type { Remedy } from '../rule.js';
import { budgetFor } from './editing/budget.js';
import { awaits, isCallOf } from './editing/calls.js';
import { constant } from './editing/constants.js';
import { enclose, together } from './editing/edits.js';
import { globalAt, isDeno } from './editing/names.js';
import { pathOf } from './editing/paths.js';
import { offer, tentative } from './editing/proposal.js';
import { stepOf } from './editing/steps.js';
import { logTimeout } from './editing/timeout-log.js';

/** The rest of the budget is left for the steps that follow the drain. */
const DRAIN_SHARE = 2 / 3;

function isRepeated(step: TS.Node): boolean {
  const outer = ts.findAncestor(step.parent, (node) => ts.isIterationStatement(node, false) || isFunction(node));
  return outer !== undefined && (!isFunction(outer) || isCallOf(outer.parent, /\.forEach$/));
}

/** Code that destroys a server's connections is right at the deadline, and only too early. */
export const cutAtDeadline: Remedy = {
  messages: { cutLater: 'Give the requests in flight {{budget}} to finish, and only then run {{cut}}.' },

  propose({ messageId, site, intake, data }, shutdown) {
    const budget = budgetFor(shutdown);
    if (messageId !== 'cuts' || intake?.kind !== 'server' || !budget) return undefined;
    const steps = pathOf(site, shutdown.handler).flatMap((call) => stepOf(call) ?? []);
    const step = steps.find((one) => !isRepeated(one));
    if (!step || awaits(step) || isDeno(step)) return undefined;
    const ms = Math.floor((budget.ms * DRAIN_SHARE) / 100) * 100;
    const comment = ['How long the requests in flight get to finish. Must stay below the grace period.'];
    const { name, edits } = constant('DRAIN_BUDGET_MS', ms, comment, [step]);
    const opening = [
      `${globalAt('setTimeout', step)}(() => {`,
      [logTimeout(step), `${globalAt('process', step)}.exitCode = 1;`],
    ];
    const change = { near: step, edits: together(edits, enclose(step, opening, [`}, ${name}).unref();`])) };
    return tentative(offer(change, 'cutLater', { ...data, budget: formatDuration(ms) }));
  },
};
