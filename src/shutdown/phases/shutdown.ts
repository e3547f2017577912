/** The shutdown path is followed in full. */

import { isLoggingCall, mayBeBoundedByDecorator } from '../../guesses/calls.js';
import { GUESSES } from '../../guesses/table.js';
import type { CallSyntax } from '../../interpreter/evaluate/call-syntax.js';
import { from } from '../../interpreter/evaluate/calls.js';
import { evaluateAll } from '../../interpreter/evaluate/expressions.js';
import type { Machine } from '../../interpreter/machine.js';
import { bind, type Abrupt, type Outcome } from '../../interpreter/outcome.js';
import { Scope } from '../../interpreter/scope.js';
import { FOLLOW, type Loop, type Phase, type Question } from '../../interpreter/seam.js';
import { PromiseObject, type Closure, type Holder, type Thing, type Value } from '../../interpreter/values.js';
import { ts, type TS } from '../../source/compiler.js';
import { labelOf } from '../../source/site.js';
import { runsAny } from '../../source/syntax.js';
import { callLeft } from '../left-callbacks.js';
import { LIMITS } from '../limits.js';
import { noteLog } from '../logs.js';
import { widenProperty, widenVariable } from '../state/widening.js';
import { callUnknown } from '../unknown-calls.js';
import { decide } from './answers.js';
import { fails, isExitCall, mayWaitIn, shutdownPreference } from './branches.js';
import { COMMON } from './common.js';
import { mayNotEnd, takeTurns, whileWaiting } from './loops.js';
import { callOfNothing, failureOfCallee, readOfName, useOfNothing } from './mistakes.js';
import { recursOnUnknowns } from './pruning.js';
import { runSkippedCall } from './skipped-calls.js';

/** A logger's own code can be a large part of a program, and only the message matters. */
function standIn(call: CallSyntax, scope: Scope): Outcome | typeof FOLLOW {
  const { node } = call;
  const { machine } = scope;
  const failure = failureOfCallee(call, scope);
  if (failure) return failure;
  if (!ts.isCallExpression(node) || !isLoggingCall(node, machine.program.settings)) return FOLLOW;
  return bind(evaluateAll(node.arguments, scope), (args) => from(machine, node, () => noteLog(machine, args)));
}

function call(machine: Machine, closure: Closure, enter: () => Value | Abrupt): Value | Abrupt {
  const { node } = closure;
  const result = callLeft(machine, closure, enter);
  if (result instanceof PromiseObject && mayBeBoundedByDecorator(node)) {
    machine.journal.set(result, 'hasEscaped', true);
    machine.gap(node, GUESSES.timeLimitDecorator.gap);
  }
  return result;
}

/** The arm that drains is checked. If a variable that nothing is seen to set could make it exit at once, that is a gap. */
function answer(machine: Machine, question: Question): boolean {
  const { value, node, choice, isNegated } = question;
  const holds = decide(machine, question, shutdownPreference(machine, choice));
  const other = 'loop' in choice ? undefined : choice[holds === isNegated ? 'whenTrue' : 'whenFalse'];
  const isSwitch = !value.facts.isGiven && !machine.recorder.cause && node.getText().includes('process.env');
  if (isSwitch && other && fails(other) && runsAny(other, isExitCall) && !machine.run?.waits.size)
    machine.gap(
      node,
      `\`${labelOf(node)}\` can make the process exit without its drain, and no deployment is seen to set it.`,
    );
  if (value.facts.isSwitchedOff && holds && 'whenTrue' in choice) machine.run?.switchedOn.set(choice.whenTrue, node);
  return holds;
}

function loop(machine: Machine, given: Loop): Outcome<undefined> {
  const { node, over } = given;
  const limit = mayNotEnd(given) ? LIMITS.waitingTurns : LIMITS.loopTurns;
  const act = (): Outcome<undefined> => takeTurns(machine, given, { limit, pulls: false });
  const isForAwait = ts.isForOfStatement(node) && node.awaitModifier !== undefined;
  const mayPoll = over === 'condition' || (over === 'iterator' && isForAwait);
  return mayPoll && mayWaitIn(node) ? whileWaiting(machine, node, act) : act();
}

function read(machine: Machine, holder: Holder, name: string, stored: Value, by: Scope | TS.Node | undefined): Value {
  machine.jobs.piece?.noteShutdownRead(holder, name, stored);
  if (!by) return stored;
  const value = runSkippedCall(machine, stored);
  return by instanceof Scope
    ? widenVariable(by, holder as Scope, name, value)
    : widenProperty(machine, holder as Thing, name, value, by);
}

export const SHUTDOWN_PHASE: Phase = {
  ...COMMON,
  standIn,
  needless: () => undefined,
  enters: (machine, callee, args) => !recursOnUnknowns(machine, callee, args),
  call,
  callUnknown,
  answer,
  loop,
  read,
  readOfName,
  readOfNothing: (machine, access, scope) =>
    useOfNothing((access as TS.PropertyAccessExpression).expression, access, scope) ??
    COMMON.readOfNothing(machine, access),
  callOfNothing,
};
