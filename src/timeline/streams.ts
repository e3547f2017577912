/** Finds the drains of a server that its long-lived clients hold up. */
import { memoise } from '../source/memoise.js';
import type { Site } from '../source/site.js';
import { isPrompt } from './bounds.js';
import { drainsOf, exitOf } from './shutdown.js';
import type { Event, Runs, Timeline, Wait } from './timeline.js';

export interface HeldOpen {
  readonly wait: Wait;
  /** Where the clients are accepted that nothing is seen to end in time. */
  readonly stream: Site;
  /** A call in time that is guessed to end them. */
  readonly guess: Site | undefined;
}

function isSameCloseUnheld(other: Wait, wait: Wait): boolean {
  return other.intake === wait.intake && other.streams.length === 0;
}

function heldOpenIn(timeline: Timeline, wait: Wait, { clean, stuckWork }: Runs): HeldOpen[] {
  const { begin, streams } = wait;
  // Only a run in which this drain is stuck shows what happens alongside it.
  const stuck = stuckWork.waits.some(({ key }) => key === wait.key) ? stuckWork : clean;
  if (streams.length === 0 || stuck !== timeline) return [];
  // Where stuck clients are ended first, the clean run gets here only once they have left.
  if (timeline === clean && drainsOf(stuckWork, begin.handler).some((other) => isSameCloseUnheld(other, wait)))
    return [];
  const isInTime = (event: Event): boolean =>
    timeline === clean ? event.order < (wait.end?.order ?? Infinity) : isPrompt(event, begin);
  const exit = exitOf(timeline, begin.listener);
  const events = timeline.events.filter(isInTime);
  const stream = streams.find((site) => !events.some((event) => 'ended' in event && event.ended.includes(site)));
  if (!stream || (exit && isInTime(exit))) return [];
  return [{ wait, stream, guess: events.find(({ kind }) => kind === 'may-end-streams')?.site }];
}

export const heldOpenOf = memoise((runs: Runs): readonly HeldOpen[] =>
  [runs.stuckWork, runs.clean].flatMap((timeline) =>
    drainsOf(timeline).flatMap((wait) => (wait.begin.handler ? heldOpenIn(timeline, wait, runs) : [])),
  ),
);
