import { suggests } from '../../src/guesses/suggests.js';
import { ts, type TS } from '../../src/source/compiler.js';
import type { Site } from '../../src/source/site.js';
import { contains, descendants, enclosingFunction, isFunction } from '../../src/source/syntax.js';
import { callsUnseen, eventsOf, type Shutdown } from '../../src/timeline/shutdown.js';
import type { Intake, Wait } from '../../src/timeline/timeline.js';
import { quote, type Proposal, type Remedy } from '../rule.js';
import { offerBounded } from './editing/bounding.js';
import { awaits, isCallOf, isLog, mayLeave } from './editing/calls.js';
import { insertBefore, moveBefore, type Edits } from './editing/edits.js';
import { insertAtFirstStep } from './editing/first-step.js';
import { holderOf, mayHoldStreams, stopCallOf, stopStatement } from './editing/intakes.js';
import { mentionsOf } from './editing/names.js';
import { pathOf } from './editing/paths.js';
import { firstOf, offer } from './editing/proposal.js';
import { siblingsOf, statementOf } from './editing/statements.js';
import { findLateStep, wouldStrandAwait, type LateStep } from './editing/steps.js';

/** The calls that stop an intake: those that a run reached and, as a fed drain may never end, those that name it. */
function stopsOf(intake: Intake, wait: Wait, { handler, runs }: Shutdown): TS.Node[] {
  const seen = eventsOf(runs.clean, 'stop', handler).filter((stop) => stop.intake === intake);
  const written = pathOf(wait.begin.site, handler).flatMap((call) => {
    const holder = holderOf(intake, call);
    const name = holder?.getText();
    const stops = [`clearInterval(${name})`, `${name}.${holder && stopCallOf(intake, holder)}()`];
    const nodes = name ? descendants(enclosingFunction(call) ?? call.getSourceFile()) : [];
    return nodes.filter(
      (node) => ts.isCallExpression(node) && !ts.isCallExpression(node.parent.parent) && stops.includes(node.getText()),
    );
  });
  return [...seen.flatMap(({ site }) => pathOf(site, handler)), ...written];
}

/** Whether the step only stops the intake, always ran, and has nothing to do with the code that it would overtake. */
function isIndependent({ step, anchor }: LateStep, intake: Intake, wait: Wait): boolean {
  const isOnlyStop = (node: TS.Node): boolean =>
    isCallOf(node, /^clear(Interval|Timeout)$/) || (intake.kind !== 'server' && isCallOf(node, /\.(pause|stop)$/));
  const calls = descendants(step).filter(ts.isCallExpression);
  const holder = holderOf(intake, step)?.getText();
  if (awaits(step) || !holder || !calls.every((call) => isOnlyStop(call) && call.getText().includes(holder)))
    return false;
  const isOvertaken = (node: TS.Node): boolean => node.pos >= anchor.pos && node.end <= step.pos;
  const names = descendants(step)
    .filter(ts.isMemberName)
    .filter(({ text }) => !/^clear[IT]/.test(text));
  if (names.some(({ text }) => mentionsOf(text, step).some(isOvertaken))) return false;
  // The intake may be what works off a backlog, which a wait on anything but running jobs would then never see emptied.
  const mayBeBacklog = suggests('backlog', wait.begin.site.node.getText());
  const between = siblingsOf(anchor).filter((one) => one !== anchor && isOvertaken(one));
  return wait.feeders.includes(intake) && !mayBeBacklog && !mayLeave(anchor) && between.every(isLog);
}

/** Whether unseen code, which may stop the intake, is called before the wait begins. */
function mayStopUnseen(wait: Wait, { runs: { clean, stuckWork } }: Shutdown): boolean {
  const { events } = clean.waits.includes(wait) ? clean : stuckWork;
  return callsUnseen(events.filter(({ order }) => order < wait.begin.order));
}

/** Stopping a server or a consumer, unlike a timer or a scheduler, is also a wait for its work. */
function stopsAtOnce({ kind, isScheduler }: Intake): boolean {
  return kind === 'timer' || Boolean(isScheduler);
}

function addStop(
  stop: string,
  near: TS.Node,
  edits: Edits,
  site: Site,
  intake: Intake,
  shutdown: Shutdown,
): Proposal | undefined {
  if (mayHoldStreams(intake)) return undefined;
  const data = { stop: `\`${stop.replace(/^if \(.*?\) |;$/g, '')}\`` };
  return stopsAtOnce(intake)
    ? offer({ near, edits }, 'addStop', { ...data, limit: '' })
    : offerBounded(near, edits, site, shutdown, { messageId: 'addStop', data });
}

function beforeWait(intake: Intake, wait: Wait, shutdown: Shutdown): Proposal | undefined {
  const { site } = wait.begin;
  const stops = stopsOf(intake, wait, shutdown);
  const late = findLateStep(stops, site, shutdown.handler);
  if (late) {
    if (wouldStrandAwait(late)) return undefined;
    const { step, anchor } = late;
    const mayBeFix = isIndependent(late, intake, wait) && !mayStopUnseen(wait, shutdown);
    const change = { near: step, edits: moveBefore(step, anchor), mayBeFix };
    return offer(change, 'moveStop', { wait: quote(site) });
  }
  // A second stop of a server or a consumer may throw.
  if (stops.length > 0 && intake.kind !== 'timer') return undefined;
  return firstOf(pathOf(site, shutdown.handler).toReversed(), (call) => {
    const anchor = statementOf(call);
    const stop = stopStatement(intake, anchor);
    // A stop that is also a drain, and is not awaited, would be cut short by the exit.
    const isAwaitable = stopsAtOnce(intake) || stop?.includes('await ');
    return stop && isAwaitable
      ? addStop(stop, anchor, insertBefore(anchor, [stop]), site, intake, shutdown)
      : undefined;
  });
}

function inListener(intake: Intake, site: Site, shutdown: Shutdown): Proposal | undefined {
  const { handler, runs } = shutdown;
  const { entry, registrations } = handler;
  const live = runs.clean.liveIntakes.filter((one) => runs.intakes.includes(one));
  if (!entry || !isFunction(entry) || !entry.body || live.length > 1) return undefined;
  if (registrations.length > 1 && registrations.some((node) => contains(node, entry))) return undefined;
  const stop = stopStatement(intake, entry.body);
  return stop ? addStop(stop, entry, insertAtFirstStep(entry.body, [], [stop]), site, intake, shutdown) : undefined;
}

export const stopIntakeFirst: Remedy = {
  fixable: true,
  messages: {
    moveStop: 'Move the stop ahead of {{wait}}.',
    addStop: 'Stop the intake with {{stop}}{{limit}}.',
  },

  propose({ intake, wait, site }, shutdown) {
    return intake && (wait ? beforeWait(intake, wait, shutdown) : inListener(intake, site, shutdown));
  },
};
