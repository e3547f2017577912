import { ts, type TS } from '../../src/source/compiler.js';
import { nodesOf } from '../../src/source/site.js';
import { runsAny } from '../../src/source/syntax.js';
import type { Deadline } from '../../src/timeline/bounds.js';
import { callsUnseen, eventsOf, type Shutdown } from '../../src/timeline/shutdown.js';
import type { Remedy } from '../rule.js';
import { awaits, callbackOf, isCallOf, isExit } from './editing/calls.js';
import { conjunctsOf, negated } from './editing/conditions.js';
import { insertAfter, insertAtStart, insertBefore, replacement } from './editing/edits.js';
import { isTypeScript } from './editing/names.js';
import { hasEventAt } from './editing/paths.js';
import { firstOf, offer, type Change } from './editing/proposal.js';
import { isShared } from './editing/sharing.js';
import { statementOf } from './editing/statements.js';
import { indentOf, print } from './editing/style.js';
import { countOf, logTimeout } from './editing/timeout-log.js';

/** Logs from the budget's own timer, provided that a clean run never sees it fire. */
function inTimer(
  { firing: { timer }, branch, wait }: Deadline,
  { handler, runs: { clean } }: Shutdown,
): Change | undefined {
  const { node } = timer.armed.site;
  const inClean = clean.timers.filter(({ armed }) => armed.site.node === node);
  if (timer.polls || !isCallOf(node, /setTimeout$/) || inClean.some(({ fired }) => fired) || isShared(node, handler))
    return undefined;
  const callback = callbackOf(node);
  if (callback?.body) {
    const isOver = eventsOf(clean, 'exit').some(({ by }) => by === 'project') || inClean.some(({ cleared }) => cleared);
    // An unseen call may be the trace.
    const mayBeFix = isOver && runsAny(callback.body, isExit) && !callsUnseen(branch);
    return {
      near: node,
      edits: insertAtStart(callback, [logTimeout(callback.body, countOf(wait.begin.site, callback.body))]),
      mayBeFix,
    };
  }
  const [settle] = node.arguments;
  if (!settle || !ts.isIdentifier(settle) || node.arguments.length !== 2) return undefined;
  // A typed `resolve` may insist on its argument.
  const value = isTypeScript(node) ? 'undefined' : '';
  const text = print(
    ['() => {', [logTimeout(node, countOf(wait.begin.site, node)), `${settle.text}(${value});`], '}'],
    node,
    indentOf(settle),
  );
  return { near: node, edits: [replacement(settle, text)] };
}

/** Logs ahead of an exit or a cut that only the deadline branch reaches. */
function inBranch({ branch, wait }: Deadline, { handler, runs: { clean } }: Shutdown): Change | undefined {
  const node = branch.find(({ kind, site }) => (kind === 'exit' || kind === 'cut') && !hasEventAt(clean, site.node))
    ?.site.node;
  const isOwnCut = (call: TS.Node): boolean => isCallOf(call, /\.closeAllConnections$/) && !isShared(call, handler);
  if (!node || !(isExit(node) || isOwnCut(node))) return undefined;
  const anchor = statementOf(node);
  return { near: node, edits: insertBefore(anchor, [logTimeout(anchor, countOf(wait.begin.site, anchor))]) };
}

/** Logs after a polling loop that gave up: when work is still left or, if only its body looks at that, when the time is. */
function afterLoop({ wait: { begin }, firing: { timer } }: Deadline): Change | undefined {
  const loop = firstOf(nodesOf(timer.armed.site), (node) => ts.findAncestor(node, ts.isWhileStatement));
  if (!timer.polls || !loop || awaits(loop.expression)) return undefined;
  const tests = conjunctsOf(loop.expression);
  const clock = tests.find((test) => runsAny(test, (node) => isCallOf(node, /\.now$/)));
  if (!clock) return undefined;
  const others = tests.filter((test) => test !== clock).map((test) => test.getText());
  const log = logTimeout(loop, countOf(begin.site, loop));
  return { near: loop, edits: insertAfter(loop, [`if (${others.join(' && ') || negated(clock)}) {`, [log], '}']) };
}

export const reportAbandonedWork: Remedy = {
  fixable: true,
  messages: { log: 'Log that the time ran out.' },

  propose({ deadline, messageId }, shutdown) {
    if (!deadline || messageId !== 'silent') return undefined;
    const timed = inTimer(deadline, shutdown);
    return offer(timed?.mayBeFix ? timed : (inBranch(deadline, shutdown) ?? timed ?? afterLoop(deadline)), 'log');
  },
};
