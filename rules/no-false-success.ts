import { split } from 'change-case';
import { suggests } from '../src/guesses/suggests.js';
import { ts, type TS } from '../src/source/compiler.js';
import { nodesOf } from '../src/source/site.js';
import { contains, descendants } from '../src/source/syntax.js';
import { timerBehind } from '../src/timeline/bounds.js';
import { spentBudgetOf } from '../src/timeline/budgets.js';
import { claimsSuccess, isSameMessage } from '../src/timeline/messages.js';
import { drainsOf, eventsAt, eventsOf, type Shutdown } from '../src/timeline/shutdown.js';
import type { EventOf, Moment, Timeline, Wait } from '../src/timeline/timeline.js';
import { heldWorkOf } from '../src/timeline/work.js';
import { quote, type Check, type Fault } from './rule.js';

type Log = EventOf<'log'>;

/** Whether a failure was swallowed before a claim, or passed through it, as it does through a `finally`. */
function isLoggedDespite(failure: Moment, claim: Log, { events, waits }: Timeline): boolean {
  // A claim that follows another drain's own end is about that drain.
  const isAlone = !waits.some(({ end }) => end?.how === 'finished' && end.at >= failure.at && end.order < claim.order);
  const later = events.filter(({ order, listener }) => order > failure.order && listener === claim.listener);
  return later.some(({ kind, order }) =>
    // A `finally` that exits never lets the failure get as far as being uncaught.
    order < claim.order ? kind === 'caught' || (kind === 'unwinding' && isAlone) : kind === 'uncaught' && isAlone,
  );
}

/** Whether a claim is a server's own, in the callback of a close that was under way before the failure. */
function isOfServerAlongside(failure: Moment, claim: Log, timeline: Timeline): boolean {
  const isItsClose = ({ begin, end }: Wait): boolean =>
    end?.how === 'finished' && begin.order < failure.order && contains(begin.site.node, claim.site.node);
  return suggests('namesServer', claim.text) && drainsOf(timeline).some(isItsClose);
}

/** Whether a claim can be about a drain at all. */
function isAbout(claim: Log, { begin, isUncertain, isAwaited }: Wait): boolean {
  const isOwn =
    begin.listener === claim.listener && (begin.handler === claim.handler || claim.handler === claim.listener?.handler);
  const isJustBefore = !isAwaited && begin.tick === claim.tick;
  return isOwn && !isUncertain && (begin.order < claim.order || isJustBefore);
}

function isRetried(drain: Wait, claim: Log, timeline: Timeline): boolean {
  const retries = drainsOf(timeline).filter(
    ({ intake, begin }) => intake === drain.intake && begin.order > drain.begin.order,
  );
  return retries.some(({ end }) => end?.how === 'finished' && end.order < claim.order);
}

/** Work that is cancelled at the deadline is still waited for, and does end. */
function endsInFull({ end, by }: Wait): boolean {
  return end !== undefined && (end.how === 'finished' || by === 'promise' || by === 'woken');
}

function hidesFailure(drain: Wait, failure: Moment, claim: Log, timeline: Timeline): boolean {
  const isExcused = isRetried(drain, claim, timeline) || isOfServerAlongside(failure, claim, timeline);
  return !isExcused && isLoggedDespite(failure, claim, timeline);
}

/** The id of the message that says what is wrong with a drain at the time of a claim, if anything is. */
function troubleWith(drain: Wait, claim: Log, timeline: Timeline): string | undefined {
  const { begin, end, left } = drain;
  if (!isAbout(claim, drain)) return undefined;
  if (end?.how === 'failed') return hidesFailure(drain, end, claim, timeline) ? 'failed' : undefined;
  const ending = [left, end].find((moment) => moment && moment.order < claim.order);
  if (ending === end && endsInFull(drain)) return undefined;
  const firing = timerBehind(ending ?? claim, begin);
  if (firing?.timer.byLibrary || (!firing && end?.how === 'cut')) return undefined;
  if (firing && ending) return isAboutLaterStep(claim, drain) ? undefined : 'timedOut';
  return isBegunBy(claim, drain) && !drain.intake?.isAuxiliary ? 'stillRunning' : undefined;
}

/** Whether a claim names what the statement before it has waited for in full, which is not the drain. */
function isAboutLaterStep({ site, text }: Log, { begin }: Wait): boolean {
  const statement = ts.findAncestor(site.node, ts.isStatement);
  const { statements } = (statement?.parent ?? {}) as Partial<TS.Block>;
  const step = statements?.[statements.indexOf(statement as TS.Statement) - 1];
  if (!step || !ts.isExpressionStatement(step) || !ts.isAwaitExpression(step.expression)) return false;
  const names = descendants(step)
    .filter(ts.isIdentifier)
    .map((name) => name.text);
  if (names.includes('race') || [...nodesOf(begin.site)].some((node) => contains(step, node))) return false;
  const said = new Set(split(text.toLowerCase()));
  const isSubject = (word: string): boolean => word !== 'all' && !suggests('takesPart', word) && said.has(word);
  return names.flatMap((name) => split(name)).some((word) => isSubject(word.toLowerCase()));
}

/** Whether the function that makes a claim began the drain. A part that closes side by side with it speaks only for itself. */
function isBegunBy(claim: Log, { begin }: Wait): boolean {
  return [...nodesOf(begin.site)].some((node) => node === claim.site.caller?.node);
}

function falseClaimsIn(timeline: Timeline, { handler, runs, settings }: Shutdown): Fault[] {
  const cleanLogs = eventsOf(runs.clean, 'log', handler);
  // A message that differs from the clean run's carries the outcome.
  const saysTheSame = (log: Log): boolean =>
    cleanLogs.some((other) => isSameMessage(log, other)) || !cleanLogs.some(({ site }) => site.node === log.site.node);
  // So does one that is made for each step, and left out for the step that did not finish.
  const countIn = (run: Timeline, { site }: Log): number => eventsAt(run, site.node).length;
  const claims = eventsOf(timeline, 'log', handler).filter(
    (log) =>
      claimsSuccess(log, settings.successWords) &&
      saysTheSame(log) &&
      countIn(timeline, log) >= countIn(runs.clean, log),
  );
  return claims.flatMap((claim) => {
    const wait = drainsOf(timeline).find((drain) => troubleWith(drain, claim, timeline));
    const messageId = wait && troubleWith(wait, claim, timeline);
    return wait && messageId
      ? [
          {
            messageId,
            data: { claim: quote(claim.site), wait: quote(wait.begin.site) },
            site: claim.site,
            wait,
            event: claim,
          },
        ]
      : [];
  });
}

export const noFalseSuccess: Check = {
  name: 'no-false-success',
  description: 'Disallow logging a clean shutdown when the drain timed out, failed or is still running',
  preset: 'recommended',
  messages: {
    timedOut:
      '{{claim}} also runs when {{wait}} has timed out, so the logs of a deploy that lost work will say that all went well. Log it only on the clean branch.',
    failed:
      '{{claim}} also runs when {{wait}} has failed, so the logs of a deploy that lost work will say that all went well. Log it only on the clean branch.',
    stillRunning:
      '{{claim}} runs while {{wait}} is still draining, so the logs of a deploy that lost work will say that all went well. Wait for the drain first.',
  },

  inShutdown(shutdown) {
    if (spentBudgetOf(shutdown)) return [];
    const { stuckWork, stuckJobs = stuckWork, stuck, stuckAlone, failed } = shutdown.runs;
    const withStuckDrain = [
      stuckWork,
      stuckJobs,
      ...stuckAlone.values(),
      ...[...stuck].filter(([key]) => failed.has(key)).map(([, timeline]) => timeline),
      ...heldWorkOf(shutdown.runs).map((held) => held.stuck),
    ];
    const ofFailures = [...failed.values()]
      .flatMap((timeline) => falseClaimsIn(timeline, shutdown))
      .filter(({ messageId }) => messageId === 'failed');
    return [...withStuckDrain.flatMap((timeline) => falseClaimsIn(timeline, shutdown)), ...ofFailures];
  },
};
