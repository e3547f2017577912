/** The gaps that a whole handler leaves. */
import { quote, type Service } from '../../rules/rule.js';
import { GUESSES } from '../guesses/table.js';
import { ts, type TS } from '../source/compiler.js';
import type { Gap, Line } from '../source/place.js';
import { calleeOf, ownNodeOf, placeOf } from '../source/site.js';
import { isUnbounded, trialsOf } from '../timeline/bounds.js';
import { lingeringOf } from '../timeline/lingering.js';
import { eventsOf, mistakesIn, type Shutdown } from '../timeline/shutdown.js';
import { heldOpenOf } from '../timeline/streams.js';
import type { Runs } from '../timeline/timeline.js';
import { endOf, verdictsOf } from '../timeline/verdicts.js';
import { heldWorkOf } from '../timeline/work.js';

const FOR_HOUSEKEEPING =
  'Stop it and wait for its turn to end or, if a cut turn loses nothing, say so with a `drain-disable-next-line gap` comment.';

export function lineOf(node: TS.Node): Line {
  const { file, line } = placeOf(node);
  return { file, line };
}

export function unreached(target: TS.Node): Gap {
  const [cause, remedy] = ts.isMethodDeclaration(target)
    ? ['No signal is seen to run this hook', 'Enable the shutdown hooks, or close the application in a listener.']
    : ['Start-up could not be followed to this handler', undefined];
  return { ...lineOf(target), reason: `${cause}, so it was not checked.`, verdict: 'handled', remedy };
}

/** The gap of a service that is not seen to listen for its signal, and cannot be shown to lose work. */
export function unheard({ entry, signal, intakes, signals, unseenListener, deployment, idleHandler }: Service): Gap[] {
  if (!signal || signals.has(signal) || ((intakes.length > 0 || (deployment && idleHandler)) && !unseenListener))
    return [];
  const cause = unseenListener ? `, but ${unseenListener}` : ', and no server, consumer or loop of its could be seen';
  const reason = `This service is not seen to listen for ${signal}${cause}.`;
  const remedy = unseenListener
    ? `Add a ${signal} handler or, if a function adds one, name it in the "registrars" setting.`
    : `If it takes work, add a ${signal} handler that waits for it.`;
  return [{ file: entry, line: 1, reason, verdict: 'handled', remedy }];
}

/** A service with no work to lose is more likely one whose work is out of sight. */
export function noIntake(entry: string): Gap {
  return {
    file: entry,
    line: 1,
    reason: 'No server, consumer or loop of this service could be seen, so none was checked.',
  };
}

/** One program that cannot be rehearsed must not hide the findings of the others. */
export function guarded<Result>(at: Line, gaps: Gap[], act: () => Result): Result | undefined {
  try {
    return act();
  } catch (error) {
    const cause = (error as Error).stack?.split('\n', 2).join('');
    gaps.push({
      ...at,
      unchecked: true,
      reason: `This code was not checked, because of a fault in the engine: ${cause}`,
    });
    return undefined;
  }
}

/** The gap of a handler whose runs went past a limit, if they did. */
export function cutShort(target: TS.Node, { clean, stuckWork, stuck }: Runs): Gap[] {
  if ([clean, stuckWork, ...stuck.values()].every(({ isComplete }) => isComplete)) return [];
  const reason = 'This handler was not checked in full: its shutdown takes more steps than the limit.';
  return [{ ...lineOf(target), unchecked: true, reason }];
}

function openStreams(runs: Runs): Gap[] {
  return heldOpenOf(runs).flatMap(({ stream, guess }) =>
    guess
      ? {
          ...lineOf(guess.node),
          reason: `${quote(guess)} ${GUESSES.client.gap}, so whether those of ${quote(stream, guess)} are ended is unknown.`,
        }
      : [],
  );
}

/** A clean run that dies of an error which is not sure to be thrown shows nothing of what comes after it. */
function openCrash({ clean }: Runs): Gap[] {
  const exit = endOf(clean);
  if (exit?.by !== 'crash' || mistakesIn(clean).length > 0) return [];
  const { site } = eventsOf(clean, 'throw').findLast(({ order }) => order < exit.order) ?? exit;
  const reason = `${quote(site)} may throw with nothing to catch it, so how the shutdown ends is unknown. Catch the error there.`;
  return [{ ...lineOf(site.node), reason, verdict: 'all' }];
}

/** One handle that surely holds the process settles whether it ends. */
function openHandles(runs: Runs): Gap[] {
  const all = lingeringOf(runs);
  const [first] = all;
  if (!first?.doubt || all.some(({ doubt }) => !doubt)) return [];
  const reason = `${quote(first.doubt)} may close ${quote(first.handle.site, first.doubt)} out of sight, so whether the process ends by itself is unknown. An exit after the last step would settle it.`;
  return [{ ...lineOf(first.doubt.node), reason, verdict: 'bounded' }];
}

/** A gap for each verdict that is unknown. */
export function openVerdicts(runs: Runs): Gap[] {
  const ofIntakes = verdictsOf(runs).flatMap(({ intake, doubts }) =>
    doubts.map(({ site, cause, question, setting }): Gap => {
      const subject = site === intake.site ? 'it' : quote(intake.site, site);
      const reason = `${quote(site)} ${cause}, so whether ${subject} is ${question} is unknown.`;
      return {
        ...lineOf(ownNodeOf(site) ?? site.node),
        reason,
        verdict: question,
        ...(cause === GUESSES.housekeeping.gap && { remedy: FOR_HOUSEKEEPING, canWait: true }),
        ...(setting && { setting, callee: calleeOf(site.node) }),
      };
    }),
  );
  return [...ofIntakes, ...openStreams(runs), ...openHandles(runs), ...openCrash(runs)];
}

/** The gap of a stop whose only unbounded waits are those of a command such as `next start`, in no code of the project's. */
export function leftToRunner(runs: Runs): Gap[] {
  const waits = trialsOf(runs)
    .filter(isUnbounded)
    .map(({ wait }) => wait.begin);
  const [first] = waits;
  if (!first || waits.some(({ handler }) => handler)) return [];
  return [
    {
      ...lineOf(first.site.node),
      reason: `${quote(first.site)} sets no time limit on its drain, so whether each request ends within the grace period is unknown.`,
      verdict: 'bounded',
      canWait: true,
      remedy: 'Arm a watchdog in a listener of your own, or accept it with a `drain-disable-next-line gap` comment.',
    },
  ];
}

export function keyOfGap({ file, line, reason }: Gap): string {
  return `${file}:${line}:${reason}`;
}

export function distinct(gaps: readonly Gap[]): Gap[] {
  return [...new Map(gaps.map((gap) => [keyOfGap(gap), gap])).values()];
}

/** The gap of a time limit whose length cannot be worked out, where there is a grace period for it to outlast. */
export function unknownBudget({ handler, runs, grace }: Pick<Shutdown, 'handler' | 'runs' | 'grace'>): Gap[] {
  const timer = [runs.stuckWork, ...heldWorkOf(runs).map(({ stuck }) => stuck)]
    .map((timeline) => endOf(timeline)?.cause?.timer)
    .find((one) => one?.isAssumed && !one.byLibrary && one.armed.handler === handler);
  if (!grace || !timer) return [];
  const { site } = timer.armed;
  return [
    {
      ...lineOf(site.node),
      reason: `The delay of ${quote(site)} cannot be worked out, so whether it fits in the grace period is unknown.`,
      verdict: 'grace',
      remedy: 'Give it a default that is a plain number, or set its variable in the deployment.',
    },
  ];
}
