/** Sends the signal after many requests or messages have come at once, which fills a pool, a batch or a queue. */

import type { Machine } from '../interpreter/machine.js';
import { Choices } from '../shutdown/choices.js';
import { LIMITS } from '../shutdown/limits.js';
import type { Scenario } from '../shutdown/run.js';
import { Backlog } from '../shutdown/work/backlog.js';
import { Piece } from '../shutdown/work/piece.js';
import type { Source } from '../shutdown/work/sources.js';
import type { Site } from '../source/site.js';
import { endOf } from '../timeline/verdicts.js';
import type { HeldWork } from '../timeline/work.js';
import { finishOtherWork, MAX_STEPS, take } from './following.js';
import { isHousekeepingCall } from './housekeeping.js';
import { leavingNoGap, play } from './play.js';

/** A shutdown that takes from the list more often than this is working it off, further than its loops are followed. */
const FEW = 2;
/** The moments of one burst at which the signal is sent, besides its end. */
const MAX_MOMENTS = 4;
/** Work that has not had to queue after so many pieces is taken never to. */
const LARGEST_POOL = 16;

/** One more piece goes as far as its answer. What the earlier ones left running stays so. Returns the calls that it made. */
function admit(machine: Machine, burst: Piece, begin: Source['begin']): number {
  const [earlier, callsBefore] = [new Set(burst.tasks), burst.calls.length];
  burst.expectJob();
  begin(burst);
  for (let step = 0; step < MAX_STEPS; step++) {
    finishOtherWork(machine);
    const task = burst.isInHand ? burst.nextBut(earlier) : burst.tasks.find(({ wait }) => isHousekeepingCall(wait));
    if (!task) break;
    take(machine, burst, task);
  }
  return burst.calls.slice(callsBefore).filter((call) => !isHousekeepingCall(call)).length;
}

function lossAt(machine: Machine, burst: Piece, backlog: Backlog, base: Scenario): HeldWork | undefined {
  const takesBefore = backlog.takes;
  let takes = 0;
  const late = leavingNoGap(machine, () =>
    play(machine, { ...base, workEndsAt: 0 }, () => (takes = backlog.takes - takesBefore)),
  );
  if (!late || takes > FEW || late.forced || !endOf(late)?.unfinished) return undefined;
  const { isPartlyUnseen } = burst;
  return {
    at: backlog.site,
    isCall: false,
    stuck: late,
    late,
    skipped: undefined,
    isPartlyUnseen,
    arisesIn: 'backlog',
  };
}

/** `single` is one piece that has been followed alone, and may have added to a list at `site`. Gives the loss of each scenario. */
export function burstOf(
  machine: Machine,
  single: Piece,
  site: Site | undefined,
  begin: Source['begin'],
  bases: readonly Scenario[],
): (HeldWork | undefined)[] {
  const backlog = new Backlog(machine, site);
  const burst = new Piece(machine, single.intake, new Choices(single.choices.path), backlog);
  const stepLimit = machine.allowance.steps + LIMITS.burstSteps;
  let losses: (HeldWork | undefined)[] = [];
  machine.jobs.follow(burst, () => {
    if (site && single.isConsumed({ site })) backlog.noteSent();
    const usual = admit(machine, burst, begin);
    let [moments, hasSentBatch] = [0, false];
    for (let count = 2, isLast = false; !isLast && !burst.isInHand && !losses.some(Boolean); count++) {
      const [{ takes }, followsBatch] = [backlog, hasSentBatch];
      hasSentBatch = admit(machine, burst, begin) > usual && backlog.takes > takes;
      if (hasSentBatch) backlog.noteSent();
      isLast = count >= (backlog.site ? LIMITS.burst : LARGEST_POOL + FEW) || machine.allowance.steps > stepLimit;
      const isTelling = (hasSentBatch || followsBatch || backlog.size === FEW) && moments < MAX_MOMENTS;
      if (burst.isInHand || !(isTelling || (isLast && backlog.isSent))) continue;
      moments++;
      losses = bases.map((base) => lossAt(machine, burst, backlog, base));
    }
  });
  return losses;
}
