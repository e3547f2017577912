import { ts, type TS } from '../../src/source/compiler.js';
import { nodesOf, type Site } from '../../src/source/site.js';
import { formatDuration } from '../../src/timeline/messages.js';
import type { Shutdown } from '../../src/timeline/shutdown.js';
import type { Timer } from '../../src/timeline/timeline.js';
import type { Proposal, Remedy, Workspace } from '../rule.js';
import { budgetFor } from './editing/budget.js';
import { argumentsOf, isCallOf } from './editing/calls.js';
import { insertion, replacement, together } from './editing/edits.js';
import { offer, tentative } from './editing/proposal.js';
import { isShared } from './editing/sharing.js';
import { budgetConstant } from './editing/watchdog.js';
import { declarationOf } from './editing/names.js';
import { firstPlace, missingAt, writeAt } from './steps/places.js';
import { abort } from './steps/stopping.js';
import { Tracker } from './steps/tracker.js';

/** The argument that gives a timer its length, at the outermost call that only passes it on. */
function delayOf({ node, caller }: Site, index = isCallOf(node, /\.timeout$/) ? 0 : 1): TS.Expression | undefined {
  const given = argumentsOf(node)[Math.min(index, argumentsOf(node).length - 1)];
  const parameter = given && ts.isIdentifier(given) ? declarationOf(given.text, given) : undefined;
  if (!parameter || !ts.isParameter(parameter) || !caller) return given;
  const position = parameter.parent.parameters.indexOf(parameter);
  const call = [...sitesOf(caller)].find((outer) => !ts.findAncestor(outer.node, (one) => one === parameter.parent));
  return call && position < argumentsOf(call.node).length ? delayOf(call, position) : given;
}

function* sitesOf(site: Site | undefined): Generator<Site> {
  for (let step = site; step; step = step.caller) yield step;
}

/** Writes an operator and its right side after an expression. */
function followedBy(delay: TS.Expression, rest: string): ReturnType<typeof together> {
  const isLoose = ts.isBinaryExpression(delay) || ts.isConditionalExpression(delay);
  return [insertion(delay.getStart(), isLoose ? '(' : ''), insertion(delay.end, `${isLoose ? ')' : ''} ${rest}`)];
}

function withBudget(delay: TS.Expression, { givenMs }: Timer, shutdown: Shutdown): Proposal | undefined {
  const budget = budgetFor(shutdown);
  if (!budget) return undefined;
  const { name, edits } = budgetConstant(budget.ms, shutdown, [delay]);
  // A setting that is missing here may be given elsewhere.
  const change = Number.isNaN(givenMs) ? followedBy(delay, `|| ${name}`) : [replacement(delay, name)];
  return offer({ near: delay, edits: together(edits, change) }, 'useBudget', { limit: formatDuration(budget.ms) });
}

function* wakeSleeps(shutdown: Shutdown, { delayMs }: Timer, files: Workspace): Generator<Proposal | undefined> {
  const first = firstPlace(shutdown);
  for (const { site } of shutdown.runs.pauses.filter((pause) => pause.delayMs >= delayMs)) {
    const delay = delayOf(site);
    const sleep = [delay?.parent, ...nodesOf(site)]
      .map((node) => ts.findAncestor(node, ts.isAwaitExpression))
      .find(Boolean)?.expression;
    if (!first || !delay || !sleep) continue;
    const tracker = new Tracker(first.anchor.getSourceFile(), files);
    const woken = replacement(sleep, `${tracker.use('sleepUntilStop', sleep)}(${delay.getText()})`);
    const stop = writeAt(first, missingAt(first, [abort(first.anchor, tracker)]));
    yield tentative(offer([...tracker.parts(), { near: sleep, edits: [woken] }, stop], 'wake'));
  }
}

export const noUnusableBudget: Remedy = {
  messages: {
    inSeconds: 'Take the value for seconds, and multiply it by 1000.',
    useBudget: 'Give it {{limit}}.',
    wake: 'End the sleep when the shutdown begins.',
  },

  *propose({ messageId, site, timer }, shutdown, files) {
    if (!timer) return;
    if (messageId === 'outlasted') return yield* wakeSleeps(shutdown, timer, files);
    const delay = delayOf(site);
    if (!delay) return;
    const proposal =
      messageId === 'tooShort'
        ? offer({ near: delay, edits: followedBy(delay, '* 1000') }, 'inSeconds')
        : withBudget(delay, timer, shutdown);
    yield isShared(delay, shutdown.handler) ? tentative(proposal) : proposal;
  },
};
