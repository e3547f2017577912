/** Accounts for the work of each intake of a process, within its limits. */

import type { Machine } from '../interpreter/machine.js';
import { LIMITS } from '../shutdown/limits.js';
import type { Work } from '../shutdown/work/intake.js';
import { keyOf } from '../source/site.js';
import type { Intake, Runs } from '../timeline/timeline.js';
import { finishOtherWork } from './following.js';
import { idleWaitOf } from './holding.js';
import { isPartOfJob } from './housekeeping.js';
import { Inquiry, type Accounting } from './inquiry.js';
import { leavingNoGap } from './play.js';

/** A feed counts only where its work is seen to be lost. Like a scheduler's job, that work may be mere housekeeping. */
function accountForFeed(machine: Machine, work: Work, accountings: readonly Accounting[]): void {
  const intake: Intake = { kind: 'puller', site: work.site, isScheduler: true, isFeed: true };
  machine.intakes.add(intake, { isStarted: true, isStopped: true, work: [work] });
  const inquiry = new Inquiry(
    machine,
    intake,
    accountings.map((one) => ({ ...one, stuck: new Map(one.stuck) })),
  );
  if (leavingNoGap(machine, () => inquiry.run())?.purpose !== 'work') return;
  for (const [index, lost] of inquiry.losses.entries())
    if (lost.length > 0)
      accountings[index]?.accounts.push({ intake, held: lost, idleWait: undefined, setAsideAs: undefined });
}

/** What a process is for comes first, as the steps may not do for all of its intakes. */
function rankOf({ kind, site }: Intake, checked: ReadonlySet<string>): number {
  return (checked.has(keyOf(site, 2)) ? 3 : 0) + (kind === 'server' ? 0 : 1) + (kind === 'timer' ? 1 : 0);
}

/**
 * Adds to each accounting, and returns the intakes that bring work.
 * `checked` has the keys of the intakes that another configuration of the program has.
 */
export function accountForWork(
  machine: Machine,
  accountings: readonly Accounting[],
  checked: ReadonlySet<string> = new Set(),
): Pick<Runs, 'intakes' | 'idleLoops'> {
  const open = [...machine.intakes.states].flatMap(([intake, { isStarted, isStopped }]) =>
    isStarted && !isStopped && intake.kind !== 'queue' ? intake : [],
  );
  const started = open.filter((intake) => !isPartOfJob(intake, open));
  machine.eventLoop.cancel(({ intake }) => intake !== undefined && isPartOfJob(intake, open));
  const stepLimit = machine.allowance.steps + (checked.size > 0 ? LIMITS.accountSteps / 4 : LIMITS.accountSteps);
  const mark = machine.journal.mark();
  finishOtherWork(machine);
  const ranked = started.toSorted((first, second) => rankOf(first, checked) - rankOf(second, checked));
  const results = ranked.flatMap((intake) => {
    if (machine.allowance.steps > stepLimit) return [];
    const inquiry = new Inquiry(machine, intake, accountings);
    return { intake, inquiry, ...inquiry.run() };
  });
  const extras = [
    ...results.map(
      ({ inquiry }) =>
        () =>
          inquiry.failCalls(),
    ),
    ...machine.intakes.feeds.map((feed) => () => accountForFeed(machine, feed, accountings)),
  ];
  // These get only the steps that the intakes have left over.
  for (const tryExtra of extras) if (accountings.length > 0 && machine.allowance.steps <= stepLimit) tryExtra();
  const left = ranked.slice(results.length).filter(({ site }) => !checked.has(keyOf(site, 2)));
  if (left[0] && accountings.length > 0)
    machine.gap(
      left[0].site.node,
      `The service has too much work to follow it all, so whether this intake ${left.length > 1 ? `and ${left.length - 1} more are` : 'is'} drained is unknown.`,
    );
  machine.journal.undoTo(mark);
  const hasWork = machine.intakes.hasWorkers || results.some(({ purpose }) => purpose === 'work');
  results.sort((first, second) => started.indexOf(first.intake) - started.indexOf(second.intake));
  for (const { intake, inquiry, purpose, hasCalls } of results) {
    const isNamed = purpose === 'named' && (hasWork || intake.kind !== 'server');
    intake.isAuxiliary = purpose === 'housekeeping' || isNamed;
    if (purpose === 'housekeeping' || (isNamed && !hasCalls)) continue;
    const setAsideAs = intake.kind === 'server' ? 'probe' : 'housekeeping';
    for (const accounting of accountings)
      accounting.accounts.push({
        intake,
        held: inquiry.heldFor(accounting),
        idleWait: idleWaitOf(machine, intake, inquiry.heldFor(accounting), accounting.base),
        setAsideAs: isNamed ? setAsideAs : undefined,
      });
  }
  const idle = results.filter(
    ({ intake, purpose, hasCalls }) => intake.kind === 'loop' && purpose === 'housekeeping' && !hasCalls,
  );
  return { intakes: started.filter(({ isAuxiliary }) => !isAuxiliary), idleLoops: idle.map(({ intake }) => intake) };
}
