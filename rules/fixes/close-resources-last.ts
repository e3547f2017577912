import { suggests } from '../../src/guesses/suggests.js';
import { ts, type TS } from '../../src/source/compiler.js';
import type { Site } from '../../src/source/site.js';
import { contains, enclosingFunction, isAsync } from '../../src/source/syntax.js';
import { drainsOf, eventsOf } from '../../src/timeline/shutdown.js';
import type { Timeline, Wait } from '../../src/timeline/timeline.js';
import { quote, type Remedy } from '../rule.js';
import { awaits, callbackOf, exitIn, isCallOf, isLog, mayLeave, standsAlone } from './editing/calls.js';
import { insertAfter, moveAfter, moveBefore, replacement, together } from './editing/edits.js';
import { meansTheSameAt } from './editing/names.js';
import { passesThrough, pathOf } from './editing/paths.js';
import { offer, tentative, type Change } from './editing/proposal.js';
import { neighbourOf, siblingsOf, statementOf, statementsIn } from './editing/statements.js';
import { findLateStep, stepOf, wouldStrandAwait } from './editing/steps.js';
import { indentOf, reindented } from './editing/style.js';
import { waitFor } from './editing/waiting.js';

/** Takes a close out of the `Promise.all` that runs it alongside the drain, and awaits it next. */
function outOfList(close: TS.Node, list: TS.ArrayLiteralExpression, drains: readonly Site[]): Change | undefined {
  const all = list.parent;
  const others = list.elements.filter((element) => element !== close);
  const [only] = others;
  if (!isCallOf(all, /^Promise\.all$/) || !ts.isAwaitExpression(all.parent) || !standsAlone(all)) return undefined;
  if (!only || !drains.every((drain) => others.some((other) => passesThrough(drain, other)))) return undefined;
  const index = list.elements.findIndex((element) => element === close);
  const next = list.elements[index + 1];
  const gap = next
    ? { start: close.getStart(), end: next.getStart() }
    : { start: others.at(-1)?.end ?? close.pos, end: close.end };
  const isAlone = others.length === 1 && ts.isLeftHandSideExpression(only);
  const rest = isAlone ? replacement(all, reindented(only, indentOf(all))) : { ...gap, text: '' };
  return {
    near: close,
    edits: together([rest], insertAfter(statementOf(all), [`await ${reindented(close, indentOf(all))};`])),
  };
}

/** Whether the code below a statement runs before the wait ends: an awaited helper may only start its drain. */
function goesOnEarly(statement: TS.Node, { end }: Wait, { events }: Timeline): boolean {
  const below = siblingsOf(statement).filter(({ pos }) => pos >= statement.end);
  const early = events.filter(({ order }) => order < (end?.order ?? Infinity));
  return early.some(({ site }) => below.some((one) => passesThrough(site, one)));
}

/** Whether a drain is still to end once a statement has run. The close would then be too soon below it as well. */
function outlasts(drain: Wait, statement: TS.Node, clean: Timeline): boolean {
  const begins = drainsOf(clean)
    .map(({ begin }) => begin)
    .filter(({ site }) => passesThrough(site, statement));
  const isLater = begins.every(({ order, listener }) => listener === drain.begin.listener && order < drain.begin.order);
  return isLater || goesOnEarly(statement, drain, clean);
}

/** Moves a close below the last drain of its block, or into that drain's callback. */
function afterDrain(close: TS.Node, wait: Wait, drains: readonly Site[], clean: Timeline): Change | undefined {
  const holdsDrain = (code: TS.Node): boolean => drains.some((drain) => passesThrough(drain, code));
  const step = stepOf(close);
  if (!step || holdsDrain(step)) return undefined;
  // A line that reports the close would be left behind, and be untrue there.
  const next = neighbourOf(step, 1);
  if (next && isLog(next) && suggests('saysClosed', next.getText())) return undefined;
  const last = siblingsOf(step).findLast(holdsDrain);
  if (!last || last.pos < step.pos || !passesThrough(wait.begin.site, step.parent)) return undefined;
  if (awaits(last) && !mayLeave(last))
    return drainsOf(clean).some((drain) => outlasts(drain, last, clean))
      ? undefined
      : { near: step, edits: moveAfter(step, last) };
  const { node } = wait.begin.site;
  const done = contains(last, node) ? callbackOf(node) : undefined;
  // Just before an exit, a close that is not awaited would be cut short.
  if (!done || !isAsync(done) || !awaits(step)) return undefined;
  const exit = statementsIn(done).find(exitIn);
  return exit && meansTheSameAt(step, exit) ? { near: step, edits: moveBefore(step, exit) } : undefined;
}

export const closeResourcesLast: Remedy = {
  messages: {
    moveClose: 'Move {{close}} after the drain.',
    moveDrain: 'Move {{drain}} ahead of {{close}}.',
    awaitFirst: 'Wait for {{wait}} before {{close}}{{limit}}.',
  },

  *propose({ site, wait, data }, shutdown) {
    const { handler, runs } = shutdown;
    // Where several calls lead to this close, moving one may leave the others.
    const isOnly = eventsOf(runs.clean, 'close').filter((close) => close.site.node === site.node).length <= 1;
    const drains = drainsOf(runs.clean).map(({ begin }) => begin.site);
    for (const call of pathOf(site, handler)) {
      const change = ts.isArrayLiteralExpression(call.parent)
        ? outOfList(call, call.parent, drains)
        : wait && afterDrain(call, wait, drains, runs.clean);
      const proposal = offer(change, 'moveClose', data);
      yield isOnly ? proposal : tentative(proposal);
    }
    if (!wait) return;
    const isAhead = (call: TS.Node): boolean =>
      pathOf(site, handler).some(
        (close) => enclosingFunction(close) === enclosingFunction(call) && call.end <= close.pos,
      );
    yield tentative(waitFor(wait, isAhead, shutdown, { messageId: 'awaitFirst', data }));
    const late = findLateStep(pathOf(wait.begin.site, handler), site, handler);
    if (!late || wouldStrandAwait(late)) return;
    const moved = { near: late.step, edits: moveBefore(late.step, late.anchor) };
    yield tentative(offer(moved, 'moveDrain', { ...data, drain: quote(wait.begin.site) }));
  },
};
