/** Answers for the unknowns in a condition. */

import { assume } from '../../interpreter/evaluate/conditions.js';
import type { Machine } from '../../interpreter/machine.js';
import type { Question } from '../../interpreter/seam.js';
import { likely } from '../../interpreter/values.js';
import type { TS } from '../../source/compiler.js';
import { assumedTruth } from '../configurations.js';
import { noteGauge } from '../polling.js';
import type { Run } from '../run.js';
import { isAboutTime, type BranchPreference } from './branches.js';

/** An unknown in a polling loop's condition keeps the loop going while there is work or, if it is the limit, at first. */
function keepsPolling(machine: Machine, run: Run, node: TS.Node): boolean {
  if (isAboutTime(node)) {
    const isReached = machine.recorder.cause?.timer.polls ?? false;
    run.hasAssumedTime ||= isReached;
    return !isReached;
  }
  noteGauge(machine, undefined, '');
  return machine.jobs.isBusy;
}

/** An unknown is taken for whatever gives the preferred outcome, unless it has a default that counts for more. */
export function decide(
  machine: Machine,
  { value, node, isNegated }: Question,
  { holds, strength }: BranchPreference,
): boolean {
  const assumed = assumedTruth(machine, node);
  if (assumed !== undefined) return assume(machine, value, assumed);
  const preferred = holds !== isNegated;
  const hasDefault = likely(value) !== value;
  if (strength === 'polling' && !hasDefault) return keepsPolling(machine, machine.run as Run, node) === preferred;
  if (strength === 'firm' || (strength === 'hopeful' && likely(value) === undefined))
    return assume(machine, value, preferred);
  if (strength === 'hopeful' && value.facts.isSwitchedOff) return preferred;
  if (value.assumed === undefined && !hasDefault) machine.startup.noteGuess();
  return value.assumed ?? assume(machine, value, hasDefault ? Boolean(likely(value)) : preferred);
}
