import { handlerOf } from '../src/timeline/losses.js';
import { drainsOf, eventsOf, type Shutdown } from '../src/timeline/shutdown.js';
import type { Intake, Runs, Wait } from '../src/timeline/timeline.js';
import { lastsUntilWatchdog, verdictsOf } from '../src/timeline/verdicts.js';
import { also, quote, type Check, type Fault } from './rule.js';

function faultAt(messageId: string, wait: Wait, intake: Intake, others = ''): Fault {
  return {
    messageId,
    data: { wait: quote(wait.begin.site), intake: quote(intake.site, wait.begin.site), others },
    site: wait.begin.site,
    wait,
    intake,
  };
}

function stillFed({ handler, runs }: Shutdown): Fault | undefined {
  const drain = [...drainsOf(runs.stuckWork, handler), ...drainsOf(runs.clean, handler)].find(
    ({ feeders }) => feeders.length > 0,
  );
  return drain && faultAt('stillFed', drain, drain.feeders[0] as Intake);
}

function unstoppedIn(runs: Runs): Intake[] {
  // A stop that a crash skips is that crash's fault.
  const skipped = runs.mended === runs.clean ? [] : eventsOf(runs.mended, 'stop').map(({ intake }) => intake);
  return verdictsOf(runs).flatMap(({ intake, stopped }) =>
    stopped === 'no' && !skipped.includes(intake) ? intake : [],
  );
}

function pullerLeftRunning({ handler, runs }: Shutdown, mustStopFirst: boolean): Fault | undefined {
  const { clean, intakes } = runs;
  // Closing a health server drains no work. Where nothing else does, the fault is `require-drain`'s.
  const drain = drainsOf(clean).find(
    ({ intake, begin }) => !intake?.isAuxiliary && handlerOf(begin, clean) === handler,
  );
  if (!drain) return undefined;
  const [running, ...more] = unstoppedIn(runs).filter(({ kind }) => kind !== 'server');
  if (running) {
    const names = more.map(({ site }) => quote(site, drain.begin.site));
    return faultAt('neverStopped', drain, running, also('never stopped', names));
  }
  const late = eventsOf(clean, 'stop').find(
    ({ intake, tick }) =>
      tick > drain.begin.tick && intake.kind !== 'loop' && intake.kind !== 'server' && intakes.includes(intake),
  );
  return mustStopFirst && late ? faultAt('stoppedLate', drain, late.intake) : undefined;
}

function swallowed({ handler, runs }: Shutdown): Fault | undefined {
  const { clean } = runs;
  const [intake] = unstoppedIn(runs);
  const isEnded = eventsOf(clean, 'exit').length > 0;
  if (!intake || (isEnded && !lastsUntilWatchdog(clean)) || clean.waits.some(({ end }) => !end)) return undefined;
  // The fault is the whole process's, so only the last listener to be registered is told of it.
  const listener = clean.listeners.findLast((one) => one.handler);
  return listener?.handler === handler
    ? {
        messageId: isEnded ? 'untilWatchdog' : 'swallowed',
        data: { intake: quote(intake.site, listener.registration) },
        site: listener.registration,
        intake,
      }
    : undefined;
}

export const stopIntakeFirst: Check = {
  name: 'stop-intake-first',
  description: 'Require intake to stop before the shutdown waits for in-flight work',
  preset: 'recommended',
  messages: {
    stillFed:
      '{{intake}} still brings in work while {{wait}} waits for it to finish, so under load the drain never ends. Stop the intake before the wait.',
    neverStopped:
      '{{intake}} is never stopped, so it takes new jobs during {{wait}}, and they are cut off when the process ends. Stop it before the wait.{{others}}',
    stoppedLate:
      '{{intake}} is stopped only after {{wait}}, so it takes new jobs in the meantime. Stop it before the wait.',
    untilWatchdog:
      'Nothing stops {{intake}}, so it goes on taking work until the watchdog ends the process, and each stop cuts off what it has in hand. Stop the intake, and wait for its work.',
    swallowed:
      'This listener replaces the default exit, but nothing stops {{intake}} or ends the process, so it goes on working until the platform kills it. Stop the intake, drain, and exit.',
  },
  options: {
    allPullersFirst: {
      description: 'Also require every consumer and scheduler to stop before the first drain.',
      default: false,
    },
  },

  inShutdown(shutdown, { allPullersFirst = false }) {
    const fault = stillFed(shutdown) ?? pullerLeftRunning(shutdown, allPullersFirst) ?? swallowed(shutdown);
    return fault ? [fault] : [];
  },
};
