/** The places in a shutdown at which a new stop or wait can stand. */
import { ts, type TS } from '../../../src/source/compiler.js';
import type { Event } from '../../../src/timeline/timeline.js';
import { nodesOf } from '../../../src/source/site.js';
import { type FunctionNode, enclosingFunction, isFunction, contains, runsAny } from '../../../src/source/syntax.js';
import { claimsSuccess } from '../../../src/timeline/messages.js';
import { type Shutdown, drainsOf, isWatchdogExit, waitsOf, eventsOf } from '../../../src/timeline/shutdown.js';
import type { Moment, Handler } from '../../../src/timeline/timeline.js';
import { mayLeave, awaits, isCallOf, isSelfKill } from '../editing/calls.js';
import { insertAtEnd, insertBefore } from '../editing/edits.js';
import { firstStepIn, isPreamble } from '../editing/first-step.js';
import { passesThrough } from '../editing/paths.js';
import type { Change } from '../editing/proposal.js';
import { statementOf, isConciseBody, neighbourOf, siblingsOf, statementsIn } from '../editing/statements.js';
import type { Code } from '../editing/style.js';
import { onlyForwards } from '../editing/watchdog.js';

/** Before a statement or a concise body or, with `isAtEnd`, at the end of a function's body. */
export interface Place {
  readonly anchor: TS.Node;
  readonly isAtEnd?: boolean;
}

function isOptionalPart({ parent }: TS.Node): TS.Node | undefined {
  const outer = ts.isBlock(parent) && parent.statements.length <= 2 ? parent.parent : parent;
  return (ts.isIfStatement(outer) && !outer.elseStatement && !mayLeave(outer)) || ts.isForOfStatement(outer)
    ? outer
    : undefined;
}

/** The statement that runs a node, with any `if` or loop that only serves it. */
function anchorOf(node: TS.Node): TS.Node {
  let anchor = statementOf(node);
  for (let outer = isOptionalPart(anchor); outer; outer = isOptionalPart(anchor)) anchor = outer;
  return anchor;
}

/** The statements that lead to a moment, outermost first. */
function anchorsOf({ site }: Moment, { registrations, entry }: Handler): TS.Node[] {
  const path = [...nodesOf(site)];
  const end = path.findIndex((node) => registrations.includes(node));
  // Where the signal only wakes some code, the calls that led to that code were made at start-up.
  const own = end < 0 ? Math.max(1, path.findLastIndex((node) => entry && contains(entry, node)) + 1) : end;
  const anchors = path.slice(0, own).toReversed().map(anchorOf);
  return anchors.filter((anchor) => ts.isStatement(anchor) || isConciseBody(anchor));
}

/** The function that does a handler's work. A listener that only hands over is one of several. */
export function bodyOf({ handler, runs: { clean } }: Shutdown): FunctionNode | undefined {
  const { entry } = handler;
  const step = [...clean.events, ...clean.waits.map(({ begin }) => begin)].findLast(
    (one) => one.handler === handler && one.site.caller,
  );
  const owners = step ? anchorsOf(step, handler).flatMap((anchor) => enclosingFunction(anchor) ?? []) : [];
  const isForwarder =
    entry !== undefined &&
    isFunction(entry) &&
    owners[0] === entry &&
    onlyForwards(entry) &&
    !awaits(entry.body ?? entry);
  // A function that is named for the shutdown is its home, however little it does yet.
  const isHandedOver =
    isForwarder &&
    owners[1] &&
    !contains(entry, owners[1]) &&
    (ts.isCallExpression(entry.parent) || owners[1].getSourceFile() === entry.getSourceFile());
  const own = isHandedOver ? owners[1] : entry;
  return own && isFunction(own) ? own : owners[0];
}

/** The places just ahead of a moment, from the handler's own function inwards. */
export function placesBefore(moment: Moment, shutdown: Shutdown): Place[] {
  const anchors = anchorsOf(moment, shutdown.handler);
  const body = bodyOf(shutdown);
  const start = anchors.findIndex((anchor) => body && contains(body, anchor));
  // A wait between a guard and `stopped = stop()` would let a second signal in.
  const isKept = (anchor: TS.Node): number =>
    Number(ts.isExpressionStatement(anchor) && ts.isBinaryExpression(anchor.expression));
  return [...new Set(anchors.slice(Math.max(start, 0)))]
    .sort((one, other) => isKept(one) - isKept(other))
    .map((anchor) => ({ anchor }));
}

/** Where intake should stop: at once, but for a pause that the load balancer is given. */
export function firstPlace(shutdown: Shutdown): Place | undefined {
  const body = bodyOf(shutdown)?.body;
  if (!body) return undefined;
  const isArming = (one: TS.Node): boolean =>
    !awaits(one) && runsAny(one, (node) => isCallOf(node, /setTimeout$|\.unref$/));
  const isPause = (one: TS.Node): boolean =>
    shutdown.runs.clean.timers.some(
      ({ isSleep, fired, armed }) => isSleep && fired && armed.at === 0 && passesThrough(armed.site, one),
    ) && !shutdown.runs.clean.waits.some(({ begin }) => passesThrough(begin.site, one));
  let step = firstStepIn(body, []);
  while (
    step &&
    (isArming(step) || isPause(step) || (ts.isStatement(step) && isPreamble(step))) &&
    neighbourOf(step, 1)
  )
    step = neighbourOf(step, 1);
  return step ? { anchor: step } : { anchor: body, isAtEnd: true };
}

/** The last place in a function that every process gets to. */
function endOf(owner: FunctionNode): Place[] {
  const kill = statementsIn(owner).find((one) => runsAny(one, isSelfKill));
  if (kill) return [{ anchor: kill }];
  return owner.body ? [{ anchor: owner.body, isAtEnd: true }] : [];
}

/** Where a new wait can stand, likeliest first: after the drains that there are, and before the closes, the watchdog's end, the last words and the exit. */
export function waitingPlaces(shutdown: Shutdown, followsDrains: boolean): Place[] {
  const { handler, runs, settings } = shutdown;
  const { clean } = runs;
  const drains = followsDrains ? drainsOf(clean, handler).filter(({ isAwaited }) => isAwaited) : [];
  const since = Math.max(0, ...drains.map(({ begin }) => begin.order));
  const isBarrier = (event: Event): boolean =>
    (event.kind === 'close' && !event.resource.isProjects) ||
    (event.kind === 'exit' && event.by === 'project' && (event.status === 0 || !isWatchdogExit(event))) ||
    (event.kind === 'log' && claimsSuccess(event, settings.successWords));
  const closes = waitsOf(clean, handler).flatMap(({ kind, begin }) => (kind === 'drain' ? [] : begin));
  const disarmed = clean.timers.flatMap(({ cleared, polls }) =>
    cleared?.handler === handler && !polls ? cleared : [],
  );
  const barriers = [
    ...clean.events.filter((event) => event.handler === handler && isBarrier(event)),
    ...closes,
    ...disarmed,
  ]
    .filter(({ order }) => order > since)
    .sort((one, other) => one.order - other.order);
  const body = bodyOf(shutdown);
  const isFit = (anchor: TS.Node): boolean =>
    !drains.some(({ begin }) => passesThrough(begin.site, anchor)) &&
    !(body && handler.entry && enclosingFunction(anchor) === handler.entry && body !== handler.entry);
  const anchors = new Set(barriers.flatMap((barrier) => anchorsOf(barrier, handler).filter(isFit).slice(0, 1)));
  const end = body && !eventsOf(clean, 'exit', handler).some(isBarrier) ? endOf(body) : [];
  return [...[...anchors].map((anchor) => ({ anchor })), ...end];
}

function says(statement: TS.Node | undefined, line: Code[number]): boolean {
  return statement?.getText().replace(/;?$/, ';') === line;
}

/** The lines that the block of a place does not have yet. */
export function missingAt({ anchor, isAtEnd }: Place, lines: readonly string[]): string[] {
  const statements = isAtEnd && ts.isBlock(anchor) ? anchor.statements : siblingsOf(anchor);
  return lines.filter((line) => !statements.some((one) => says(one, line)));
}

/** Leaves out what an earlier edit has written just there. */
export function writeAt({ anchor, isAtEnd }: Place, code: Code): Change {
  const last = isAtEnd && ts.isBlock(anchor) ? anchor.statements.at(-1) : neighbourOf(anchor, -1);
  if (code.every((line) => says(last, line) || says(anchor, line))) return { near: anchor, edits: [] };
  return { near: anchor, edits: isAtEnd ? insertAtEnd(anchor, code) : insertBefore(anchor, code) };
}

export function ownerOf({ anchor }: Place): FunctionNode | undefined {
  return enclosingFunction(anchor);
}
