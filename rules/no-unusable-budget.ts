import { timerBehind } from '../src/timeline/bounds.js';
import { isOutOfRange, tinyBudgetsOf } from '../src/timeline/budgets.js';
import { handlerOf } from '../src/timeline/losses.js';
import { formatDuration } from '../src/timeline/messages.js';
import { drainsOf, isWatchdogExit, type Shutdown } from '../src/timeline/shutdown.js';
import type { Timeline, Timer } from '../src/timeline/timeline.js';
import { endOf } from '../src/timeline/verdicts.js';
import { quote, type Check, type Fault } from './rule.js';

function tooShort({ handler, runs }: Shutdown): Fault[] {
  return tinyBudgetsOf(runs)
    .filter(({ timer }) => handlerOf(timer.armed, runs.clean) === handler)
    .map(({ timer, wait }) => {
      const { site } = timer.armed;
      const data = { budget: quote(site), wait: quote(wait.begin.site, site), value: String(timer.givenMs) };
      return { messageId: isOutOfRange(timer) ? 'outOfRange' : 'tooShort', data, site, timer, wait };
    });
}

/** The budgets that ran out in a run: a drain was given up on, or a watchdog exited. */
function spentIn(timeline: Timeline): Timer[] {
  const exit = endOf(timeline);
  const drains = drainsOf(timeline).filter(({ isAwaited }) => isAwaited);
  const isPending = drains.some(({ end }) => !end || end.order > (exit?.order ?? 0));
  const byExit =
    exit?.by !== 'empty-loop' && exit?.cause && (isWatchdogExit(exit) || isPending) ? exit.cause : undefined;
  const byRace = drains.map(({ left, begin }) => left && timerBehind(left, begin));
  return [...byRace, byExit].flatMap((firing) => (firing && !firing.timer.polls ? firing.timer : []));
}

function outlasted({ handler, runs: { pauses, clean } }: Shutdown): Fault[] {
  const isSpentAnyway = ({ armed }: Timer): boolean =>
    spentIn(clean).some((other) => other.armed.site.node === armed.site.node);
  return pauses.flatMap(({ site: sleep, delayMs, timeline }) => {
    const timer = spentIn(timeline).find((one) => !one.isAssumed && one.delayMs <= delayMs && !isSpentAnyway(one));
    if (!timer || handlerOf(timer.armed, timeline) !== handler) return [];
    const { site } = timer.armed;
    const data = {
      budget: quote(site),
      limit: formatDuration(timer.delayMs),
      sleep: quote(sleep, site),
      pause: formatDuration(delayMs),
    };
    return { messageId: 'outlasted', data, site, timer };
  });
}

function neverWoken({ handler, runs: { accounts, clean } }: Shutdown): Fault[] {
  return accounts.flatMap(({ intake, idleWait: wait, setAsideAs }) => {
    if (!wait || setAsideAs || handlerOf(wait.begin, clean) !== handler) return [];
    const { site } = wait.begin;
    return { messageId: 'neverWoken', data: { wait: quote(site), intake: quote(intake.site, site) }, site };
  });
}

export const noUnusableBudget: Check = {
  name: 'no-unusable-budget',
  description: 'Disallow a shutdown budget that a healthy stop cannot meet',
  preset: 'recommended',
  messages: {
    tooShort:
      '{{budget}} gives {{wait}} only {{value}} ms, so each deploy cuts in-flight work off. If the value is in seconds, multiply it by 1000.',
    outOfRange:
      '{{budget}} is given {{value}}, which Node takes for 1 ms, so {{wait}} gets no time and each deploy cuts in-flight work off. Give it a number of milliseconds below the grace period.',
    outlasted:
      '{{budget}} allows {{limit}}, but the shutdown must sit out {{sleep}}, which takes {{pause}} and which nothing wakes. So even an idle process runs out of time. End the sleep at the signal, with an `AbortSignal`.',
    neverWoken:
      '{{wait}} ends only when work of {{intake}} finishes, so with none in flight the shutdown never gets past it. Skip the wait when nothing is running.',
  },

  inShutdown(shutdown) {
    return [...tooShort(shutdown), ...outlasted(shutdown), ...neverWoken(shutdown)].slice(0, 1);
  },
};
