/** Finds a budget that gives its wait no time, or no end. */
import { memoise } from '../source/memoise.js';
import { keyOf } from '../source/site.js';
import { boundOf, MAX_DELAY_MS, timerBehind, trialsOf } from './bounds.js';
import { drainsOf, eventsOf, exitOf, isOpen, waitsOf, type Shutdown } from './shutdown.js';
import type { EventOf, Handler, Runs, Timeline, Timer, Wait } from './timeline.js';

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

/** No real work is done in less. */
const LEAST_BUDGET_MS = 100;

/** A budget that has run out before any drain could finish. */
export interface TinyBudget {
  readonly timer: Timer;
  readonly wait: Wait;
}

/** Whether Node takes a timer's delay for 1 ms, though it is meant to be long. */
export function isOutOfRange({ givenMs = 0 }: Timer): boolean {
  return !(givenMs <= MAX_DELAY_MS);
}

/** A delay of zero asks for no wait, and what is left of a shared deadline is small only once a stuck wait has used it up. */
function isTiny({ armed, delayMs, givenMs = 0 }: Timer, { clean }: Runs): boolean {
  const isLonger = (other: Timer): boolean =>
    other.delayMs >= LEAST_BUDGET_MS && keyOf(other.armed.site, 3) === keyOf(armed.site, 3);
  return delayMs < LEAST_BUDGET_MS && givenMs > 0 && !clean.timers.some(isLonger);
}

/** A short delay before an exit that reports success is a pause for the logs, and no budget. */
export const tinyBudgetsOf = memoise((runs: Runs): readonly TinyBudget[] =>
  trialsOf(runs).flatMap((trial): TinyBudget[] => {
    const { wait, timeline } = trial;
    const bound = wait.kind === 'drain' && !wait.intake?.isAuxiliary ? boundOf(trial) : undefined;
    const timer = bound && timerBehind(bound, wait.begin)?.timer;
    if (!timer || timer.polls || bound.at - wait.begin.at >= LEAST_BUDGET_MS) return [];
    const isLimit = bound === wait.left || bound === wait.end || (!timer.isSleep && wait.isAwaited);
    const fails = Boolean(exitOf(timeline, wait.begin.listener)?.status) && !timer.isSleep;
    return isOutOfRange(timer) || (isTiny(timer, runs) && (isLimit || fails)) ? [{ timer, wait }] : [];
  }),
);
