import { suggests } from '../../src/guesses/suggests.js';
import { ts, type TS } from '../../src/source/compiler.js';
import { descendants, enclosingFunction } from '../../src/source/syntax.js';
import { callsUnseen, eventsOf, type Shutdown } from '../../src/timeline/shutdown.js';
import type { Intake, Wait } from '../../src/timeline/timeline.js';
import { quote, type Remedy } from '../rule.js';
import { awaits, isCallOf, isLog, mayLeave } from './editing/calls.js';
import { moveBefore } from './editing/edits.js';
import { holderOf } from './editing/intakes.js';
import { mentionsOf } from './editing/names.js';
import { pathOf } from './editing/paths.js';
import { offer } from './editing/proposal.js';
import { siblingsOf } from './editing/statements.js';
import { findLateStep, wouldStrandAwait, type LateStep } from './editing/steps.js';

/** The calls that stop an intake: those that a run reached and, as a fed drain may never end, those that name it. */
function stopsOf(intake: Intake, wait: Wait, { handler, runs }: Shutdown): TS.Node[] {
  const seen = eventsOf(runs.clean, 'stop', handler).filter((stop) => stop.intake === intake);
  const written = pathOf(wait.begin.site, handler).flatMap((call) => {
    const holder = holderOf(intake, call);
    const name = holder?.getText();
    const stops = [`clearInterval(${name})`, `${name}.${intake.stopCall}()`];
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

export const stopIntakeFirst: Remedy = {
  fixable: true,
  messages: { moveStop: 'Move the stop ahead of {{wait}}.' },

  propose({ intake, wait }, shutdown) {
    const late = intake && wait && findLateStep(stopsOf(intake, wait, shutdown), wait.begin.site, shutdown.handler);
    if (!late || wouldStrandAwait(late)) return undefined;
    const { step, anchor } = late;
    const mayBeFix = isIndependent(late, intake, wait) && !mayStopUnseen(wait, shutdown);
    return offer({ near: step, edits: moveBefore(step, anchor), mayBeFix }, 'moveStop', {
      wait: quote(wait.begin.site),
    });
  },
};
