/** Retells a run as the steps that `--explain` draws. */
import { labelOf, placeOf } from '../source/site.js';
import { BRIEF_MS, boundOf, isUnbounded, trialsOf, type Trial } from '../timeline/bounds.js';
import { lingeringOf } from '../timeline/lingering.js';
import { eventsOf, isOpen, listenerOf, type Shutdown } from '../timeline/shutdown.js';
import type { Event, Moment, Runs, Timeline, Timer, Wait } from '../timeline/timeline.js';
import { endOf, verdictsOf } from '../timeline/verdicts.js';
import { roundMs } from '../timeline/worst-case.js';
import type { Explanation, Outcome, Story, StoryStep } from './report.js';

const MAX_LOG_LENGTH = 80;

const KINDS: Partial<Record<Event['kind'], StoryStep['kind']>> = {
  enter: 'handler',
  stop: 'stop-intake',
  cut: 'cut',
  close: 'close',
  log: 'log',
  exit: 'exit',
};

/** How the whole process ends in a run. Any listener's exit is the end of all of them. */
function outcomeOf(timeline: Timeline): Outcome {
  const exit = endOf(timeline);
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

function remarkOn(wait: Wait, trial: Trial | undefined, exit: Moment | undefined): StoryStep['remark'] {
  const isCut = exit && (wait.left ?? wait.end ?? { order: Infinity }).order > exit.order;
  if (isCut && roundMs(exit.at - wait.begin.at) < BRIEF_MS && !exit.cause) return 'cut';
  if (trial && isUnbounded(trial)) return 'unbounded';
  return wait.isUncertain && !(trial && boundOf(trial)) ? 'uncertain' : undefined;
}

/** A timer that was armed at the signal leaves a wait that begins later that much less. */
function boundMsOf(wait: Wait, trial: Trial): number | undefined {
  const bound = boundOf(trial);
  const armed = bound?.cause?.timer.armed;
  const isFromSignal =
    armed && !armed.cause && armed.at === 0 && armed.order < trial.wait.begin.order && !bound.cause?.timer.isSleep;
  return bound && roundMs(Math.max(0, bound.at - (isFromSignal ? wait : trial.wait).begin.at));
}

function draftWait(wait: Wait, trials: readonly Trial[], exit: Moment | undefined): Draft {
  const trial = trials.find((other) => other.wait.key === wait.key);
  return {
    kind: wait.kind === 'drain' ? 'drain' : 'wait',
    moment: wait.begin,
    endMs: (wait.left ?? wait.end ?? exit)?.at,
    more: { boundMs: trial && boundMsOf(wait, trial), remark: remarkOn(wait, trial, exit) },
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
      more: event.kind === 'log' ? { label: event.text.trim().slice(0, MAX_LOG_LENGTH) } : {},
    },
  ];
}

/** `isOwn` picks the moments to tell, and `exit` is the last of them. */
function storyOf(timeline: Timeline, runs: Runs, isOwn: (moment: Moment) => boolean, exit: Moment | undefined): Story {
  const trials = trialsOf(runs);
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
    if (!isOwn(moment) || moment.order > (exit?.order ?? Infinity) || steps.has(key)) continue;
    steps.set(key, {
      kind,
      label: labelOf(moment.site.node),
      at: { file, line },
      startMs,
      endMs: endMs && roundMs(Math.min(endMs, exit?.at ?? Infinity)),
      ...more,
    });
  }
  const all = [...steps.values()];
  const isAlone = all.filter(({ kind }) => kind === 'handler').length === 1;
  return { steps: isAlone ? all.filter(({ kind }) => kind !== 'handler') : all, outcome: outcomeOf(timeline) };
}

/** What happens when all goes well, and when work is stuck or, where nothing drains, the first wait is. */
export function storiesOf(shutdown: Shutdown): { clean: Story; stuck: Story } {
  const { handler, runs } = shutdown;
  const trial = runs.stuckWork.waits.some(({ kind }) => kind === 'drain')
    ? undefined
    : trialsOf(runs).find(({ wait }) => wait.begin.handler === handler);
  function tell(timeline: Timeline): Story {
    const listener = listenerOf(timeline, handler);
    const isOwn = (moment: Moment): boolean =>
      moment.handler === handler ||
      (moment.listener === listener && (listener?.handler === handler || !moment.handler));
    return storyOf(timeline, runs, isOwn, eventsOf(timeline, 'exit').find(isOwn));
  }
  return { clean: tell(runs.clean), stuck: tell(trial?.timeline ?? runs.stuckWork) };
}

/** The run that shows the worst: a wait with no bound, work that holds the process, or else the wait that lasts longest. */
function worstRunOf(runs: Runs): { readonly timeline: Timeline; readonly wait?: Wait } {
  const trials = trialsOf(runs);
  const endless = verdictsOf(runs).find((verdict) => verdict.endless)?.endless;
  const lengthOf = ({ timeline }: Trial): number => roundMs(endOf(timeline)?.at ?? 0);
  const [longest] = trials.toSorted((first, second) => lengthOf(second) - lengthOf(first));
  return (
    trials.find(isUnbounded) ?? (endless && { timeline: endless.stuck }) ?? longest ?? { timeline: runs.stuckWork }
  );
}

function explanationOf({ runs, condition }: Pick<Shutdown, 'runs' | 'condition'>): Explanation {
  function tell(timeline: Timeline): Story {
    const end = endOf(timeline);
    const isOwn = ({ listener, handler }: Moment): boolean => (listener ?? handler) !== undefined;
    return storyOf(timeline, runs, isOwn, end?.by === 'empty-loop' ? undefined : end);
  }
  const { timeline, wait } = worstRunOf(runs);
  const isHeld = lingeringOf(runs).some(({ doubt }) => !doubt);
  const losing = verdictsOf(runs).filter(({ losses }) => losses.length > 0);
  return {
    signal: runs.signal,
    condition,
    clean:
      isHeld && endOf(runs.lingering)?.by === 'empty-loop'
        ? { ...tell(runs.clean), outcome: { ending: 'hangs' } }
        : tell(isHeld ? runs.lingering : runs.clean),
    stuck: { ...tell(timeline), stuckAt: wait && wait.kind !== 'drain' ? labelOf(wait.begin.site.node) : undefined },
    losses: [...new Set(losing.map(({ intake }) => labelOf(intake.site.node)))],
  };
}

/** One for each configuration that stops in a way of its own, with those that were started in full first. */
export function explanationsOf(stops: readonly Pick<Shutdown, 'runs' | 'condition'>[]): Explanation[] {
  const byRuns = new Map(stops.toReversed().map((stop) => [stop.runs, stop]));
  const rankOf = ({ runs, condition }: (typeof stops)[number]): number =>
    (runs.sawStartup ? 0 : 2) + (condition ? 1 : 0);
  const told = new Map<string, Explanation>();
  for (const stop of [...byRuns.values()].reverse().sort((first, second) => rankOf(first) - rankOf(second))) {
    const explanation = explanationOf(stop);
    const key = JSON.stringify({ ...explanation, condition: undefined });
    if (!told.has(key)) told.set(key, explanation);
  }
  return [...told.values()];
}
