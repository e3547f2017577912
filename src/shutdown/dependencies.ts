import type { Machine } from '../interpreter/machine.js';
import { nextSerial, type PromiseObject } from '../interpreter/values.js';

/** Notes that `dependant` cannot settle before `source`, which is how a wait is known to hold the path up. */
export function depend(
  machine: Machine,
  source: PromiseObject,
  dependant: PromiseObject | undefined,
  isAwait = false,
): void {
  if (!machine.run || dependant?.state !== 'pending' || source.state !== 'pending') return;
  const dependency = { dependant, context: machine.context, isAwait, order: nextSerial() };
  machine.journal.set(source, 'dependencies', [...(source.dependencies ?? []), dependency]);
}
