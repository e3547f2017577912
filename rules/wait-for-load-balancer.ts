import { suggests } from '../src/guesses/suggests.js';
import { handlerOf } from '../src/timeline/losses.js';
import { eventsOf, failsWhenClean } from '../src/timeline/shutdown.js';
import type { Event, Intake, Timeline } from '../src/timeline/timeline.js';
import { endOf } from '../src/timeline/verdicts.js';
import { quote, type Check } from './rule.js';

/** No router learns of a stop sooner, so a shorter wait is not meant for one. */
const LEAST_DELAY_MS = 100;

/** Where a server's port closes: at its own stop, or else with the process. */
function closingOf(server: Intake, clean: Timeline): Event | undefined {
  const exit = endOf(clean);
  const stop = eventsOf(clean, 'stop').find(({ intake }) => intake === server);
  return stop && stop.order < (exit?.order ?? Infinity) ? stop : exit;
}

/** Whether a delay comes first, or a wait for unseen code that may be one. */
function isDelayed({ at, order }: Event, clean: Timeline): boolean {
  const mayDelay = (node: unknown): boolean =>
    eventsOf(clean, 'unseen').some(
      ({ site, isOpaque, name }) => site.node === node && (isOpaque || suggests('sleepHelper', name)),
    );
  const before = clean.waits.filter(({ end }) => end && end.order < order);
  return at >= LEAST_DELAY_MS || before.some(({ isUncertain, begin }) => isUncertain || mayDelay(begin.site.node));
}

export const waitForLoadBalancer: Check = {
  name: 'wait-for-load-balancer',
  description: 'Require the port to stay open until the load balancer has stopped sending requests',
  preset: 'recommended',
  isWarning: true,
  messages: {
    closesEarly:
      '{{close}} closes the port at the signal, but {{router}} goes on sending requests for a few seconds, so each rollout refuses some. Wait about 5 s first, here or in a `preStop` hook.',
  },

  inShutdown(shutdown) {
    const { handler, runs, lateRouter } = shutdown;
    const { clean, intakes } = runs;
    if (!lateRouter || failsWhenClean(shutdown)) return [];
    // Which server the traffic is for cannot be seen, so one that stays open may be it.
    const closings = intakes.filter(({ kind }) => kind === 'server').map((server) => closingOf(server, clean));
    const [event] = closings;
    if (!event || closings.some((one) => !one || isDelayed(one, clean)) || handlerOf(event, clean) !== handler)
      return [];
    return [
      { messageId: 'closesEarly', data: { close: quote(event.site), router: lateRouter }, site: event.site, event },
    ];
  },
};
