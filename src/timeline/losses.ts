/** Says what each loss of work comes of, so that one rule reports it. */

import { memoise } from '../source/memoise.js';
import { timerBehind } from './bounds.js';
import { spentBudgetOf, tinyBudgetsOf } from './budgets.js';
import { drainsOf, eventsOf, exitOf, failsWhenClean, type Shutdown } from './shutdown.js';
import type { Handler, Moment, Runs, Timeline, Wait } from './timeline.js';
import { verdictsOf, type Loss, type Verdict } from './verdicts.js';
import { heldUpIn, heldWorkOf, startsOwnJobs } from './work.js';

export type Cause =
  /** The shutdown began a drain that would have covered the work, and did not wait for it. */
  | { readonly kind: 'not-awaited'; readonly wait: Wait }
  /** Another listener was waiting for the work. */
  | { readonly kind: 'competing'; readonly wait: Wait }
  /** `background` is for work that no library holds, beside an intake that is drained. */
  | { readonly kind: 'not-stopped' | 'background' | 'not-drained' };

export type BlamedLoss = Loss & { readonly cause: Cause };

/** The drain that would have saved the work, had the exit not cut it. */
function cutDrainOf({ intake, held, timeline, event, unfinished }: Loss): Cause | undefined {
  const isPending = ({ begin, end, left }: Wait): boolean =>
    (!end || end.order > event.order) && !(left && timerBehind(left, begin));
  // A drain that nothing of the work holds up would have ended by itself.
  const isHeldUp = ({ key, by, intake: drained }: Wait): boolean =>
    by === 'library'
      ? !drained ||
        drained.kind === 'queue' ||
        (!unfinished.isBackground &&
          drained.kind === intake.kind &&
          drained.isScheduler === intake.isScheduler &&
          !drained.isAuxiliary)
      : held.stuck.waits.some((same) => same.key === key && !same.end);
  const waits = drainsOf(timeline)
    .filter((wait) => wait.begin.order < event.order || wait.begin.listener !== event.listener)
    .filter((wait) => isPending(wait) && isHeldUp(wait));
  const own = waits.find(
    ({ begin, intake: drained }) =>
      begin.listener === event.listener && (drained === intake || !waits.some((other) => other.intake === intake)),
  );
  const others = waits.find(({ begin }) => begin.listener !== event.listener);
  const othersExit = others && exitOf(timeline, others.begin.listener);
  if (others && !own && !(othersExit?.unfinished && (others.end?.order ?? Infinity) > othersExit.order && !others.left))
    return { kind: 'competing', wait: others };
  const wait = own ?? others;
  return wait && { kind: 'not-awaited', wait };
}

function causeOf(loss: Loss, { stopped }: Verdict, runs: Runs): Cause {
  const { intake, held, timeline, event, unfinished } = loss;
  if (event.kind !== 'exit' || (held.isOvertaken && !unfinished.isBackground)) return { kind: 'not-drained' };
  const cut = cutDrainOf(loss);
  if (cut) return cut;
  if (stopped === 'no') return { kind: 'not-stopped' };

  const drainsSome =
    drainsOf(timeline).some((wait) => wait.intake === intake && wait.by === 'library') ||
    heldWorkOf(runs).some(({ stuck }) => heldUpIn(stuck).some(({ kind }) => kind === 'drain'));
  return { kind: (startsOwnJobs(intake) || unfinished.isBackground) && drainsSome ? 'background' : 'not-drained' };
}

const allLossesOf = memoise((runs: Runs): readonly BlamedLoss[] =>
  verdictsOf(runs).flatMap((verdict) =>
    verdict.losses.map((loss) => ({ ...loss, cause: causeOf(loss, verdict, runs) })),
  ),
);

/** The handler that answers for something: its own or, where a library did it, the first that the library runs. */
export function handlerOf({ handler, listener }: Moment, timeline: Timeline): Handler | undefined {
  const entered = eventsOf(timeline, 'enter').filter((event) => event.handler);
  return handler ?? (entered.find((event) => event.listener === listener) ?? entered[0])?.handler;
}

/** The losses of one kind that a handler answers for. A spent or tiny budget, or a path that fails, explains them already. */
export function lossesOf<Kind extends Cause['kind']>(
  shutdown: Shutdown,
  kind: Kind,
): (Loss & { readonly cause: Cause & { readonly kind: Kind } })[] {
  const { handler, runs } = shutdown;
  if (spentBudgetOf(shutdown) || tinyBudgetsOf(runs).length > 0 || failsWhenClean(shutdown)) return [];
  const isOwn = ({ cause, event, timeline }: BlamedLoss): boolean =>
    handlerOf(cause.kind === 'not-awaited' ? cause.wait.begin : event, timeline) === handler;
  return allLossesOf(runs).filter(
    (loss): loss is Loss & { readonly cause: Cause & { readonly kind: Kind } } =>
      loss.cause.kind === kind && isOwn(loss),
  );
}
