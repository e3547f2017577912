import { handlerOf } from '../src/timeline/losses.js';
import { eventsOf, exitsByItself, mistakesIn, type Shutdown } from '../src/timeline/shutdown.js';
import type { EarlyRun, Handler, Moment } from '../src/timeline/timeline.js';
import { quote, type Check, type Fault } from './rule.js';

/** The early run is of another start of the program, which has handlers of its own. */
function isSame(handler: Handler, other: Handler | undefined): boolean {
  return other?.registrations.some((node) => handler.registrations.includes(node)) ?? false;
}

function crashIn({ step, timeline }: EarlyRun, { handler, runs }: Shutdown): Fault | undefined {
  const uncaught = eventsOf(timeline, 'uncaught');
  const failsAnyway = ({ site }: Moment): boolean => mistakesIn(runs.clean).some((one) => one.site.node === site.node);
  const event = mistakesIn(timeline).find(({ mistake = '' }) => uncaught.some(({ text }) => text.includes(mistake)));
  if (!event || failsAnyway(event) || !isSame(handler, handlerOf(event, timeline))) return undefined;
  const { site, mistake = '' } = event;
  return { messageId: 'throws', data: { step: quote(step, site), mistake }, site };
}

function lateStartIn({ step, timeline }: EarlyRun, { handler, runs }: Shutdown): Fault | undefined {
  const { events, listeners, liveIntakes } = timeline;
  const isNoticed = events.some(
    (event) => event.kind === 'woken' || (event.kind === 'unseen' && (event.isOpaque || event.mayExit)),
  );
  if (isNoticed || exitsByItself(events)) return undefined;
  // An intake that no stop ever reaches is another rule's fault.
  const stops = eventsOf(runs.clean, 'stop').filter((stop) => handlerOf(stop, runs.clean) === handler);
  const intake = liveIntakes.find(({ site }) => stops.some((stop) => stop.intake.site.node === site.node));
  const site = listeners.find((listener) => isSame(handler, listener.handler))?.registration;
  return (
    intake &&
    site && { messageId: 'startsAnyway', data: { step: quote(step, site), intake: quote(intake.site, site) }, site }
  );
}

export const handleEarlySignal: Check = {
  name: 'handle-early-signal',
  description: 'Require a handler to cope with a signal that comes during start-up',
  preset: 'strict',
  messages: {
    throws:
      'If the signal comes while start-up waits for {{step}}, this throws, because {{mistake}}. Wait for start-up first, or register the handler after it.',
    startsAnyway:
      'If the signal comes while start-up waits for {{step}}, this handler finds nothing to stop, and {{intake}} then takes work until the process is killed. Wait for start-up first, exit, or set a flag that start-up checks.',
  },

  inShutdown(shutdown) {
    const early = shutdown.early?.();
    const fault = early?.timeline.isComplete && (crashIn(early, shutdown) ?? lateStartIn(early, shutdown));
    return fault ? [fault] : [];
  },
};
