/** Drives the event loop up to the signal. What to start is decided in `src/startup`. */
import { settle } from '../interpreter/evaluate/promises.js';
import type { Scheduled } from '../interpreter/event-loop.js';
import type { Machine } from '../interpreter/machine.js';
import { Unknown } from '../interpreter/values.js';
import { hasHandler } from '../shutdown/interruption.js';
import { LIMITS } from '../shutdown/limits.js';
import { STARTUP } from '../shutdown/notes.js';
import { keepAsIntake, ticksFor } from '../shutdown/timers.js';
import { tick, tryOut } from '../shutdown/work/deliveries.js';
import type { Intake } from '../timeline/timeline.js';
import { untouchedBySignal } from './play.js';

const MAX_TIMERS = 200;
const MAX_NUDGES = 10;

function fireTimer(machine: Machine, task: Scheduled): void {
  machine.eventLoop.cancel((other) => other === task);
  if (keepAsIntake(machine, task)) return;

  // A timer that would have stopped the process did not fire, or there would be no process to signal.
  machine.startup.fireTimer(task.site, () => tryOut(machine, task.context, task.run, LIMITS.startupSteps, Infinity));
}

/** Fires start-up's timers, and gives each timer that recurs one tick. */
function letTimePass(machine: Machine, ticks: Map<Intake, number>): void {
  const isDue = ({ intake, context }: Scheduled): boolean =>
    intake !== undefined && (ticks.get(intake) ?? 0) < ticksFor(context, 1);
  for (let count = 0; count < MAX_TIMERS; count++) {
    const timers = machine.eventLoop.scheduled.filter((task) => task.context.notes.phase === 'startup' && !task.intake);
    const [timer] = timers.sort((first, second) => first.due - second.due);
    const recurring = machine.eventLoop.scheduled.find(isDue);
    if (timers.some(({ isStep }) => isStep) && hasHandler(machine)) return;
    if (timer) fireTimer(machine, timer);
    else if (recurring?.intake) {
      ticks.set(recurring.intake, (ticks.get(recurring.intake) ?? 0) + 1);
      tick(machine, recurring);
    } else return;
  }
  const left = machine.eventLoop.scheduled.find(({ site, intake }) => site && !intake)?.site;
  if (left)
    machine.gap(left.node, `Start-up sets more than ${MAX_TIMERS} timers, and what this one starts was not seen.`);
}

/**
 * Runs a piece of start-up until nothing more happens. Promises that only unseen code could settle, and that
 * hold up the rest of start-up, are fulfilled, latest first. Returns false if the steps ran out.
 */
export function runStartup(machine: Machine, begin: () => void): boolean {
  const ticks = new Map<Intake, number>();
  machine.allowance.reset(Infinity);
  return machine.allowance.withinSteps(LIMITS.startupSteps, () => {
    machine.eventLoop.runTask(STARTUP, begin);
    letTimePass(machine, ticks);
    for (let count = 0; count < MAX_NUDGES && !machine.program.isInterrupted; count++) {
      const pending = machine.startup.awaits.filter(({ state }) => state === 'pending');
      const awaited = untouchedBySignal(machine, pending).at(-1);
      if (!awaited) return;
      machine.eventLoop.runTask(STARTUP, () => settle(machine, awaited, new Unknown({ isSettled: true })));
      letTimePass(machine, ticks);
    }
  });
}
