/** Holds start-up at a step that takes real time, so that the signal can come in the middle of it. */
import { newPromise, settle } from '../interpreter/evaluate/promises.js';
import type { Machine } from '../interpreter/machine.js';
import type { PromiseObject } from '../interpreter/values.js';

/** Whether a handler that the project has asked for is in place. */
export function hasHandler({ signals, program }: Machine): boolean {
  return signals.listeners.some(
    ({ signal, handler }) => handler && !handler.isUnasked && program.settings.signals.includes(signal),
  );
}

/** Whether a server or consumer has been started. */
export function hasIntake({ intakes }: Machine): boolean {
  return [...intakes.states].some(([{ kind }, { thing, isStarted }]) => thing && isStarted && kind !== 'queue');
}

/** Notes a step that start-up waits for before its first intake. Returns whether it is to be held. */
export function holdsStep(machine: Machine): boolean {
  const { notes, run, startup, program } = machine;
  if (notes.phase !== 'startup' || run || startup.isOver || hasIntake(machine)) return false;
  startup.noteStep();
  return program.isInterrupted;
}

/** The promise of such a step, which settles only after the signal if it is held. */
export function asStep(machine: Machine, step: PromiseObject, site = machine.site): PromiseObject {
  if (!holdsStep(machine)) return step;
  const held = newPromise(machine);
  machine.eventLoop.schedule({
    context: machine.context,
    run: () => settle(machine, held, step),
    due: 0,
    site,
    isStep: true,
  });
  return held;
}
