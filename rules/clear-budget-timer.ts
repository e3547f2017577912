import { keyOf } from '../src/source/site.js';
import { deadlinesOf } from '../src/timeline/bounds.js';
import { formatDuration } from '../src/timeline/messages.js';
import { eventsOf, hasBlindSpot, skippedStepOf } from '../src/timeline/shutdown.js';
import { quote, type Check } from './rule.js';

export const clearBudgetTimer: Check = {
  name: 'clear-budget-timer',
  description: "Require the budget's timer to let go of the process after a clean drain",
  preset: 'recommended',
  messages: {
    holdsProcess:
      'After a clean drain {{timer}} still holds the process open, so every deploy waits out {{delay}}. Clear the timer, unref it, or exit.',
  },

  inShutdown(shutdown) {
    const { clean } = shutdown.runs;
    if (skippedStepOf(shutdown.runs)) return [];
    if (hasBlindSpot(clean) || eventsOf(clean, 'unseen').some(({ mayExit }) => mayExit)) return [];
    const [exit] = eventsOf(clean, 'exit');
    const budgets = new Set(deadlinesOf(shutdown).map(({ firing }) => keyOf(firing.timer.armed.site, 3)));
    const timer = clean.timers.find(({ armed, fired, holdsProcess, polls, repeats }) => {
      if (
        !fired ||
        !holdsProcess ||
        polls ||
        repeats ||
        armed.handler !== shutdown.handler ||
        !budgets.has(keyOf(armed.site, 3))
      )
        return false;
      const isIdle = clean.waits.every(
        ({ begin, end }) => begin.order > fired.order || (end && end.order < fired.order),
      );
      return isIdle && (!exit || exit.by === 'empty-loop' || exit.cause === fired);
    });
    if (!timer) return [];
    const data = {
      timer: quote(timer.armed.site),
      delay: timer.isAssumed ? 'the whole budget' : formatDuration(timer.delayMs),
    };
    return [{ messageId: 'holdsProcess', data, site: timer.armed.site, timer }];
  },
};
