import { suggests } from '../../src/guesses/suggests.js';
import { ts, type TS } from '../../src/source/compiler.js';
import { declaredName, isFunction } from '../../src/source/syntax.js';
import { callsUnseen, drainsOf, type Shutdown } from '../../src/timeline/shutdown.js';
import type { Timer } from '../../src/timeline/timeline.js';
import type { Remedy } from '../rule.js';
import { insertion, type Edits } from './editing/edits.js';
import { globalAt, isDeno, moduleOf } from './editing/names.js';
import { offer } from './editing/proposal.js';
import { isShared } from './editing/sharing.js';

/** Whether unseen code that a clean run calls after its last drain may be the exit that lets go of the timer. */
function mayExitUnseen({ runs: { clean } }: Shutdown, { fired }: Timer): boolean {
  const drained = Math.max(0, ...drainsOf(clean).map(({ end }) => end?.order ?? 0));
  return callsUnseen(clean.events.filter(({ order }) => order > drained && order < (fired?.order ?? Infinity)));
}

function isSleepHelper(call: TS.Node): boolean {
  const helper = ts.findAncestor(call, (node) => isFunction(node) && declaredName(node) !== undefined);
  return helper !== undefined && suggests('sleepHelper', declaredName(helper) ?? '');
}

function unref(call: TS.CallExpression): Edits {
  const callee = call.expression.getText();
  const [root = ''] = callee.split('.');
  if (moduleOf(root, call) !== 'timers/promises') {
    const isNodeTimer = [globalAt('setTimeout', call), 'globalThis.setTimeout', 'global.setTimeout'].includes(callee);
    return isNodeTimer ? [insertion(call.end, '.unref()')] : undefined;
  }
  const last = call.arguments.at(-1);
  if (!last || call.arguments.length > 2 || callee.endsWith('.wait')) return undefined;
  return [insertion(last.end, `${call.arguments.length === 1 ? ', undefined' : ''}, { ref: false }`)];
}

export const clearBudgetTimer: Remedy = {
  fixable: true,
  messages: { unref: 'Unref the timer. It then fires only while something else keeps the process alive.' },

  propose({ site: { node }, timer }, shutdown) {
    if (!timer || !ts.isCallExpression(node) || isDeno(node)) return undefined;
    const isOwn = !isShared(node, shutdown.handler);
    // Everyone else who sleeps through the helper would lose their hold on the process.
    if (!isOwn && isSleepHelper(node)) return undefined;
    return offer({ near: node, edits: unref(node), mayBeFix: isOwn && !mayExitUnseen(shutdown, timer) }, 'unref');
  },
};
