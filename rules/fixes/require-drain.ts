import { ts, type TS } from '../../src/source/compiler.js';
import { enclosingFunction } from '../../src/source/syntax.js';
import type { Shutdown } from '../../src/timeline/shutdown.js';
import type { Intake } from '../../src/timeline/timeline.js';
import type { Remedy } from '../rule.js';
import { offerBounded } from './editing/bounding.js';
import { awaits, isExit, isLog } from './editing/calls.js';
import { insertBefore, insertion, together, type Edits } from './editing/edits.js';
import { holderOf, isAlwaysSet, isNodeServer, mayHoldStreams, stopCallOf } from './editing/intakes.js';
import { isShared } from './editing/sharing.js';
import { isConciseBody, statementOf, statementsIn } from './editing/statements.js';
import { makeAsync } from './editing/waiting.js';

/** Drains an intake first thing in the function that exits, before that closes anything which the work needs. */
function drainBefore(exit: TS.CallExpression, intake: Intake, { handler }: Shutdown): Edits {
  const owner = enclosingFunction(exit);
  const last = statementOf(exit);
  const holder = holderOf(intake, last);
  const stopCall = holder && stopCallOf(intake, holder);
  if (!owner?.body || !holder || !stopCall || !isAlwaysSet(holder) || isShared(exit, handler)) return undefined;
  const steps = statementsIn(owner);
  if (!isConciseBody(exit) && (last.parent !== owner.body || last !== steps.at(-1))) return undefined;
  const first = steps.find(
    (one) => !isLog(one) && (awaits(one) || ts.isExpressionStatement(one)) && !/^[\w.]+ = /.test(one.getText()),
  );
  const stop = `${holder.getText()}.${stopCall}`;
  if (isNodeServer(holder) && (first ?? last) === last && !isConciseBody(exit))
    return [insertion(exit.getStart(), `${stop}(() => `), insertion(exit.end, ')')];
  const drain = isNodeServer(holder) ? `await new Promise((resolve) => ${stop}(resolve));` : `await ${stop}();`;
  return isConciseBody(exit) ? undefined : together(makeAsync(owner, handler), insertBefore(first ?? last, [drain]));
}

export const requireDrain: Remedy = {
  fixable: false,
  messages: { drain: 'Drain {{intake}} before the exit{{limit}}.' },

  propose({ site, intake, messageId, data }, shutdown) {
    const { node } = site;
    const isOnlyIntake = shutdown.runs.intakes.length === 1;
    if (messageId !== 'exits' || !intake || !isOnlyIntake || mayHoldStreams(intake) || !isExit(node)) return undefined;
    return offerBounded(node, drainBefore(node, intake, shutdown), site, shutdown, { messageId: 'drain', data });
  },
};
