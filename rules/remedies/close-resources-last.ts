import { ts, type TS } from '../../src/source/compiler.js';
import type { Site } from '../../src/source/site.js';
import { contains, isAsync } from '../../src/source/syntax.js';
import { drainsOf } from '../../src/timeline/shutdown.js';
import type { Remedy } from '../rule.js';
import { meansTheSameAt } from './editing/names.js';
import {
  awaits,
  callbackOf,
  isCallOf,
  isExit,
  isLog,
  mayLeave,
  passesThrough,
  pathOf,
  standsAlone,
  stepOf,
} from './editing/paths.js';
import { firstOf, offer, type Change } from './editing/proposal.js';
import {
  insertAfter,
  moveAfter,
  moveBefore,
  neighbourOf,
  replacement,
  siblingsOf,
  statementOf,
  together,
} from './editing/statements.js';
import { indentOf, shifted } from './editing/style.js';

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
  const rest = isAlone ? replacement(all, shifted(only, indentOf(all))) : { ...gap, text: '' };
  return {
    near: close,
    edits: together([rest], insertAfter(statementOf(all), [`await ${shifted(close, indentOf(all))};`])),
  };
}

export const closeResourcesLast: Remedy = {
  fixable: false,
  messages: { moveClose: 'Move {{close}} after the drain.' },

  propose({ site, wait, data }, { handler, runs }) {
    const drains = drainsOf(runs.clean).map(({ begin }) => begin.site);
    const change = firstOf(pathOf(site, handler), (call) => {
      if (ts.isArrayLiteralExpression(call.parent)) return outOfList(call, call.parent, drains);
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
