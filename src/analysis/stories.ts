/** Retells a run as the steps that `--explain` draws. */
import { labelOf, placeOf } from '../source/site.js';
import { boundOf, trialsOf } from '../timeline/bounds.js';
import { eventsOf, listenerOf, type Shutdown } from '../timeline/shutdown.js';
import type { Event, Moment, Timeline, Timer } from '../timeline/timeline.js';
import { roundMs } from '../timeline/worst-case.js';
import type { Outcome, Story, StoryStep } from './report.js';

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

function storyOf(timeline: Timeline, { handler, runs }: Shutdown): Story {
  const listener = listenerOf(timeline, handler);
  const isOwn = (moment: Moment): boolean =>
    moment.handler === handler || (moment.listener === listener && (listener?.handler === handler || !moment.handler));
  const steps: (StoryStep & { readonly order: number })[] = [];
  function add(
    kind: StoryStep['kind'],
    moment: Moment,
    endMs: number | undefined,
    more: Partial<StoryStep> = {},
  ): void {
    const { file, line } = placeOf(moment.site.node);
    const isRepeat = steps.some(
      (step) =>
        step.kind === kind &&
        step.at.file === file &&
        step.at.line === line &&
        (kind === 'log' || step.startMs === roundMs(moment.at)),
    );
    if (!isOwn(moment) || isRepeat) return;
    steps.push({
      kind,
      label: labelOf(moment.site.node),
      at: { file, line },
      startMs: roundMs(moment.at),
      endMs: endMs && roundMs(endMs),
      order: moment.order,
      ...more,
    });
  }

  const trials = trialsOf(runs);
  const bounds = trials.flatMap((trial) => boundOf(trial) ?? []);
  const isBudget = ({ armed }: Timer): boolean =>
    bounds.some(({ cause }) => cause?.timer.armed.site.node === armed.site.node);
  const exits = ({ armed }: Timer): boolean =>
    trials.some(
      (trial) =>
        !trial.wait.left && !trial.wait.end && boundOf(trial)?.cause?.timer.armed.site.node === armed.site.node,
    );
  const [exit] = eventsOf(timeline, 'exit').filter(isOwn);
  for (const wait of timeline.waits) {
    const trial = trials.find((other) => other.wait.key === wait.key);
    const bound = trial && boundOf(trial);
    const end = wait.left ?? wait.end ?? exit;
    add(
      wait.kind === 'drain' ? 'drain' : 'wait',
      wait.begin,
      end?.at,
      trial && bound && { boundMs: roundMs(bound.at - trial.wait.begin.at) },
    );
  }
  for (const timer of timeline.timers.filter(({ polls }) => !polls)) {
    const { armed, fired, cleared } = timer;
    if (exits(timer)) add('watchdog', armed, (fired ?? cleared ?? exit)?.at, { boundMs: timer.delayMs });
    else if (fired && timer.isSleep && !isBudget(timer)) add('sleep', armed, fired.at);
    if (fired && bounds.some(({ cause }) => cause === fired)) add('deadline', { ...armed, ...fired }, fired.at);
  }
  for (const event of timeline.events) {
    const kind = KINDS[event.kind];
    const isToldAsWait = kind === 'close' && timeline.waits.some(({ begin }) => begin.site === event.site);
    if (kind && !isToldAsWait && !(event.kind === 'exit' && event.by === 'empty-loop'))
      add(kind, event, event.at, event.kind === 'log' ? { label: event.text.slice(0, 80) } : {});
  }
  return {
    steps: steps.sort((first, second) => first.order - second.order).map(({ order: _, ...step }) => step),
    outcome: outcomeOf(timeline),
  };
}

/** What happens when all goes well, and when work is stuck or, where nothing drains, the first wait is. */
export function storiesOf(shutdown: Shutdown): { clean: Story; stuck: Story } {
  const { handler, runs } = shutdown;
  const trial = runs.stuckWork.waits.some(({ kind }) => kind === 'drain')
    ? undefined
    : trialsOf(runs).find(({ wait }) => wait.begin.handler === handler);
  return { clean: storyOf(runs.clean, shutdown), stuck: storyOf(trial?.timeline ?? runs.stuckWork, shutdown) };
}
