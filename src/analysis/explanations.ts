/** Retells a run as the steps that `--explain` draws. */
import { labelOf, placeOf } from '../source/site.js';
import { boundOf, trialsOf, type Trial } from '../timeline/bounds.js';
import { eventsOf, isOpen, listenerOf, type Shutdown } from '../timeline/shutdown.js';
import type { Event, Moment, Timeline, Timer, Wait } from '../timeline/timeline.js';
import { roundMs } from '../timeline/worst-case.js';
import type { Outcome, Story, StoryStep } from './report.js';

const MAX_LOG_LENGTH = 80;

const KINDS: Partial<Record<Event['kind'], StoryStep['kind']>> = {
  stop: 'stop-intake',
  cut: 'cut',
  close: 'close',
  log: 'log',
  exit: 'exit',
};

/** How the whole process ends in a run. Any listener's exit is the end of all of them. */
function outcomeOf(timeline: Timeline): Outcome {
  const [exit] = eventsOf(timeline, 'exit');
  // Work that is stuck holds the event loop open, whether or not anything still waits for it.
  const isHeld = exit?.by === 'empty-loop' && timeline.waits.some(({ end }) => !end);
  return exit && !isHeld ? { ending: 'exits', status: exit.status, atMs: roundMs(exit.at) } : { ending: 'hangs' };
}

/** A step of a story, before it is known to be the handler's own and no repeat. */
interface Draft {
  readonly kind: StoryStep['kind'];
  readonly moment: Moment;
  readonly endMs: number | undefined;
  readonly more?: Partial<StoryStep>;
}

function draftWait(wait: Wait, trials: readonly Trial[], exit: Moment | undefined): Draft {
  const trial = trials.find((other) => other.wait.key === wait.key);
  const bound = trial && boundOf(trial);
  return {
    kind: wait.kind === 'drain' ? 'drain' : 'wait',
    moment: wait.begin,
    endMs: (wait.left ?? wait.end ?? exit)?.at,
    more: trial && bound && { boundMs: roundMs(bound.at - trial.wait.begin.at) },
  };
}

/** A timer is a watchdog, a budget or a sleep by what it does to the waits that are stuck. */
function draftTimer(timer: Timer, trials: readonly Trial[], exit: Moment | undefined): Draft[] {
  const { armed, fired, cleared } = timer;
  const bounded = trials.filter((trial) => boundOf(trial)?.cause?.timer.armed.site.node === armed.site.node);
  const drafts: Draft[] = [];
  if (bounded.some(({ wait }) => isOpen(wait)))
    drafts.push({
      kind: 'watchdog',
      moment: armed,
      endMs: (fired ?? cleared ?? exit)?.at,
      more: { boundMs: timer.delayMs },
    });
  else if (fired && timer.isSleep && bounded.length === 0)
    drafts.push({ kind: 'sleep', moment: armed, endMs: fired.at });
  if (fired && bounded.some((trial) => boundOf(trial)?.cause === fired))
    drafts.push({ kind: 'deadline', moment: { ...armed, ...fired }, endMs: fired.at });
  return drafts;
}

function draftEvent(event: Event, { waits }: Timeline): Draft[] {
  const kind = KINDS[event.kind];
  const isToldAsWait = kind === 'close' && waits.some(({ begin }) => begin.site === event.site);
  if (!kind || isToldAsWait || (event.kind === 'exit' && event.by === 'empty-loop')) return [];
  return [
    {
      kind,
      moment: event,
      endMs: event.at,
      more: event.kind === 'log' ? { label: event.text.slice(0, MAX_LOG_LENGTH) } : {},
    },
  ];
}

function storyOf(timeline: Timeline, { handler, runs }: Shutdown): Story {
  const listener = listenerOf(timeline, handler);
  const isOwn = (moment: Moment): boolean =>
    moment.handler === handler || (moment.listener === listener && (listener?.handler === handler || !moment.handler));
  const trials = trialsOf(runs);
  const exit = eventsOf(timeline, 'exit').find(isOwn);
  const drafts = [
    ...timeline.waits.map((wait) => draftWait(wait, trials, exit)),
    ...timeline.timers.flatMap((timer) => (timer.polls ? [] : draftTimer(timer, trials, exit))),
    ...timeline.events.flatMap((event) => draftEvent(event, timeline)),
  ];

  const steps = new Map<string, StoryStep>();
  for (const { kind, moment, endMs, more } of drafts.sort(
    (first, second) => first.moment.order - second.moment.order,
  )) {
    const { file, line } = placeOf(moment.site.node);
    const startMs = roundMs(moment.at);
    // A message is told once, and anything else once for each moment.
    const key = `${kind} ${file}:${line} ${kind === 'log' ? '' : startMs}`;
    if (!isOwn(moment) || steps.has(key)) continue;
    steps.set(key, {
      kind,
      label: labelOf(moment.site.node),
      at: { file, line },
      startMs,
      endMs: endMs && roundMs(endMs),
      ...more,
    });
  }
  return { steps: [...steps.values()], outcome: outcomeOf(timeline) };
}

/** What happens when all goes well, and when work is stuck or, where nothing drains, the first wait is. */
export function storiesOf(shutdown: Shutdown): { clean: Story; stuck: Story } {
  const { handler, runs } = shutdown;
  const trial = runs.stuckWork.waits.some(({ kind }) => kind === 'drain')
    ? undefined
    : trialsOf(runs).find(({ wait }) => wait.begin.handler === handler);
  return { clean: storyOf(runs.clean, shutdown), stuck: storyOf(trial?.timeline ?? runs.stuckWork, shutdown) };
}
