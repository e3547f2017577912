/** A call that start-up had no steps to spare for is made after all if the shutdown turns out to need its result. */
import { valueNow } from '../../interpreter/evaluate/variables.js';
import type { Machine } from '../../interpreter/machine.js';
import type { Scope } from '../../interpreter/scope.js';
import { Unknown, type Value } from '../../interpreter/values.js';
import { ts, type TS } from '../../source/compiler.js';
import { LIMITS } from '../limits.js';

/** How far one such call is followed. */
const STEPS = 5 * LIMITS.jobSteps;
const FILES = 12;

/** What stands for the result of a call that is not followed. */
export function skipped(call: TS.Expression, scope: Scope): Unknown {
  const node = ts.isAwaitExpression(call.parent) ? call.parent : call;
  return new Unknown({ skipped: { node, scope }, isSettled: node !== call });
}

/** The value itself or, for the result of a skipped call, what that call gives. */
export function loadSkipped(machine: Machine, value: Value): Value {
  if (!(value instanceof Unknown) || !value.facts.skipped) return value;
  const { node, scope } = value.facts.skipped;

  return machine.singleton(`skipped:${value.born}`, () => {
    let result: Value = value;
    machine.allowance.withinFiles(FILES, () =>
      machine.allowance.withinSteps(STEPS, () => void (result = valueNow(node, scope))),
    );
    return result instanceof Unknown && !result.facts.isForeign ? value : result;
  });
}

/** The same for the shutdown, each of whose runs would need it again. */
export function runSkippedCall(machine: Machine, value: Value): Value {
  if (value instanceof Unknown && value.facts.skipped) machine.startup.noteResultNeeded(value);
  return loadSkipped(machine, value);
}
