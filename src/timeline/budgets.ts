/** Finds a budget that gives its wait no time, or no end. */
import { drainsOf, eventsOf, exitOf, isOpen, waitsOf, type Shutdown } from './shutdown.js';
import type { EventOf, Handler, Timeline, Wait } from './timeline.js';

/** A budget that was spent before its wait began. */
export interface Spent {
  readonly event: EventOf<'spent-budget'>;
  /** Undefined where the wait never even starts. */
  readonly wait: Wait | undefined;
}

function spentIn(timeline: Timeline, handler: Handler): Spent[] {
  return eventsOf(timeline, 'spent-budget', handler).flatMap((event): Spent[] => {
    const { tick, how, listener } = event;
    const waits = waitsOf(timeline, handler).filter(({ begin }) => begin.tick === tick);
    if (how === 'never-fires')
      return waits
        .filter(isOpen)
        .slice(0, 1)
        .map((wait) => ({ event, wait }));
    const wait = waits.find(
      ({ left, isAwaited }) => left?.tick === tick || (isAwaited && exitOf(timeline, listener)?.tick === tick),
    );
    const isSkipped = eventsOf(timeline, 'skipped-wait', handler).some((skip) => skip.tick === tick);
    // `signal.throwIfAborted()` ahead of the wait: only a timer beside it shows that the signal was meant as a budget.
    const isBudget =
      how === 'started-early' || timeline.timers.some(({ armed }) => armed.tick === tick && armed.handler === handler);
    const isThrown =
      isBudget &&
      drainsOf(timeline, handler).length === 0 &&
      timeline.events.some((other) => /caught$/.test(other.kind) && other.tick === tick && other.order > event.order);
    return wait || isSkipped || isThrown ? [{ event, wait }] : [];
  });
}

export function spentBudgetOf({ handler, runs }: Shutdown): Spent | undefined {
  return [runs.stuckWork, ...runs.stuck.values()].flatMap((timeline) => spentIn(timeline, handler))[0];
}
