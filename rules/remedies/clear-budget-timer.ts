import { ts, type TS } from '../../src/source/compiler.js';
import { declaredName, isFunction } from '../../src/source/syntax.js';
import { deadlinesOf } from '../../src/timeline/bounds.js';
import type { Shutdown } from '../../src/timeline/shutdown.js';
import type { Timer } from '../../src/timeline/timeline.js';
import type { Remedy } from '../rule.js';
import { insertion, type Edits } from './editing/edits.js';
import { globalAt, isDeno, moduleOf } from './editing/names.js';
import { offer } from './editing/proposal.js';
import { isShared } from './editing/sharing.js';

/** Whether the timer is only ever a budget, on a wait whose open connections keep the process alive until it fires. */
function stillFires({ armed }: Timer, shutdown: Shutdown): boolean {
  const own = deadlinesOf(shutdown).filter(({ firing }) => firing.timer.armed.site.node === armed.site.node);
  const { events, waits } = shutdown.runs.clean;
  // What a clean run does only once the timer has fired would never be done.
  const isLost = [...events, ...waits.map(({ begin }) => ({ ...begin, kind: 'wait' }))].some(
    ({ cause, kind }) => cause?.timer.armed === armed && !['log', 'exit', 'cut'].includes(kind),
  );
  const isOnlyServers = waits.every(({ intake }) => intake?.kind === 'server');
  return !isLost && isOnlyServers && own.every(({ wait }) => wait.intake?.kind === 'server');
}

function isSleepHelper(call: TS.Node): boolean {
  const helper = ts.findAncestor(call, (node) => isFunction(node) && declaredName(node) !== undefined);
  return helper !== undefined && /^(sleep|delay|wait|pause)(ms|for)?$/i.test(declaredName(helper) ?? '');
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
    return offer({ near: node, edits: unref(node), isSafe: isOwn && stillFires(timer, shutdown) }, 'unref');
  },
};
