import { BRIEF_MS } from '../src/timeline/bounds.js';
import { spentBudgetOf } from '../src/timeline/budgets.js';
import { drainsOf, eventsOf, exitOf, hasBlindSpot, listenerOf, type Shutdown } from '../src/timeline/shutdown.js';
import type { EventOf, Intake, Timeline } from '../src/timeline/timeline.js';
import { quote, type Check, type Fault } from './rule.js';

function cutsAtOnce({ handler, runs: { stuckWork, intakes } }: Shutdown): Fault | undefined {
  const event = eventsOf(stuckWork, 'cut', handler).find(
    ({ intake, at, cause }) =>
      intakes.includes(intake) && (!cause || (cause.timer.isSleep && at < BRIEF_MS && !cause.timer.polls)),
  );
  if (!event || drainsOf(stuckWork).some(({ left }) => left && left.order < event.order && left.cause))
    return undefined;
  return {
    messageId: 'cuts',
    data: { cut: quote(event.site), intake: quote(event.intake.site) },
    site: event.site,
    intake: event.intake,
    event,
  };
}

/** Whether anything waits for work, or would have if there had been any. */
function triesToDrain(timeline: Timeline): boolean {
  return drainsOf(timeline).some(({ intake }) => !intake?.isAuxiliary) || eventsOf(timeline, 'skipped-wait').length > 0;
}

/** A watchdog's exit is no fault if the process has ended, or its work has stopped, by then. */
function isAfterTheEnd(exit: EventOf<'exit'>, clean: Timeline): boolean {
  const isWatchdog = exit.cause !== undefined && !exit.cause.timer.isSleep;
  return isWatchdog && (eventsOf(clean, 'exit')[0] !== exit || eventsOf(clean, 'woken').length > 0);
}

function exitsAtOnce({ handler, runs: { clean, stuckWork, intakes } }: Shutdown): Fault | undefined {
  const listener = listenerOf(clean, handler);
  const event = listener?.handler === handler ? exitOf(clean, listener) : undefined;
  // A loop that only Ctrl-C ends belongs to a command-line tool.
  const isService = ({ kind }: Intake): boolean =>
    kind === 'server' || kind === 'puller' || handler.signals.has('SIGTERM');
  const intake = intakes.find((one) => !one.isScheduler && isService(one));
  if (!event || !intake || event.by === 'crash' || isAfterTheEnd(event, clean)) return undefined;
  if (hasBlindSpot(clean) || triesToDrain(clean) || triesToDrain(stuckWork)) return undefined;
  return { messageId: 'exits', data: { intake: quote(intake.site, event.site) }, site: event.site, intake, event };
}

export const requireDrain: Check = {
  name: 'require-drain',
  description: 'Require a handler to drain in-flight work before it ends the process',
  preset: 'recommended',
  messages: {
    exits:
      'This ends the process without draining {{intake}}, so every deploy cuts in-flight work off. Stop the intake and wait for its work first.',
    cuts: '{{cut}} cuts the work of {{intake}} off at once, so every deploy drops what is in flight. Wait for it first, and cut only at the deadline.',
  },

  inShutdown(shutdown) {
    const fault = !spentBudgetOf(shutdown) && (cutsAtOnce(shutdown) ?? exitsAtOnce(shutdown));
    return fault ? [fault] : [];
  },
};
