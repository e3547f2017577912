import { eventsOf, exitOf, waitsOf, type Shutdown } from './shutdown.js';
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
        .filter((wait) => !wait.end && !wait.left)
        .slice(0, 1)
        .map((wait) => ({ event, wait }));
    const wait = waits.find(
      ({ left, isAwaited }) => left?.tick === tick || (isAwaited && exitOf(timeline, listener)?.tick === tick),
    );
    const isSkipped = eventsOf(timeline, 'skipped-wait', handler).some((skip) => skip.tick === tick);
    return wait || isSkipped ? [{ event, wait }] : [];
  });
}

export function spentBudgetOf({ handler, runs }: Shutdown): Spent | undefined {
  return [runs.stuckWork, ...runs.stuck.values()].flatMap((timeline) => spentIn(timeline, handler))[0];
}
