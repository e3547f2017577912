/** Drives the event loop up to the signal. What to start is decided in `src/startup`. */
import type { Intake } from '../../timeline/timeline.js';
import { STARTUP } from '../context.js';
import { cancel, runTask, withinSteps, type Scheduled } from '../event-loop.js';
import { LIMITS } from '../limits.js';
import type { Machine } from '../machine.js';
import { settle } from '../promises.js';
import { Unknown } from '../values.js';
import { tick, tryOut } from '../work/jobs.js';
import { untouchedBySignal } from './play.js';

const MAX_TIMERS = 200;
const MAX_NUDGES = 10;

function fireTimer(machine: Machine, task: Scheduled): void {
  cancel(machine, (other) => other === task);
  machine.startupTimer = task.site;
  // A timer that would have stopped the process did not fire, or there would be no process to signal.
  tryOut(machine, task.context, task.run, LIMITS.startupSteps, Infinity);
  machine.startupTimer = undefined;
}

/** Fires start-up's timers, and gives each timer that recurs one tick. */
function letTimePass(machine: Machine, ticked: Set<Intake>): void {
  for (let count = 0; count < MAX_TIMERS; count++) {
    const timers = machine.scheduled.filter((task) => task.context.phase === 'startup' && !task.intake);
    const [timer] = timers.sort((first, second) => first.due - second.due);
    const recurring = machine.scheduled.find(({ intake }) => intake && !ticked.has(intake));
    if (timer) fireTimer(machine, timer);
    else if (recurring?.intake) {
      ticked.add(recurring.intake);
      tick(machine, recurring);
    } else return;
  }
}

/**
 * Runs a piece of start-up until nothing more happens. Promises that only unseen code could settle, and that
 * hold up the rest of start-up, are fulfilled, latest first. Returns false if the steps ran out.
 */
export function runStartup(machine: Machine, begin: () => void): boolean {
  const ticked = new Set<Intake>();
  machine.steps = 0;
  return withinSteps(machine, LIMITS.startupSteps, () => {
    runTask(machine, STARTUP, begin);
    letTimePass(machine, ticked);
    for (let count = 0; count < MAX_NUDGES; count++) {
      const pending = machine.startupAwaits.filter(({ state }) => state === 'pending');
      const awaited = untouchedBySignal(machine, pending).at(-1);
      if (!awaited) return;
      runTask(machine, STARTUP, () => settle(machine, awaited, new Unknown({ isSettled: true })));
      letTimePass(machine, ticked);
    }
  });
}
