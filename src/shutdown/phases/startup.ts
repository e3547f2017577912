/** Start-up is followed as far as it can matter to the shutdown. A program that is deployed does start, so it never fails. */

import type { CallSyntax } from '../../interpreter/evaluate/call-syntax.js';
import type { Machine } from '../../interpreter/machine.js';
import type { Abrupt, Outcome } from '../../interpreter/outcome.js';
import type { Scope } from '../../interpreter/scope.js';
import { FOLLOW, type Branch, type Loop, type Phase, type Question } from '../../interpreter/seam.js';
import { isPrimitive, settledUnknown, type Closure, type Holder, type Value } from '../../interpreter/values.js';
import { ts, type TS } from '../../source/compiler.js';
import { memoise } from '../../source/memoise.js';
import { runsAny } from '../../source/syntax.js';
import { assumedEntry, noteOtherArm } from '../configurations.js';
import { LIMITS } from '../limits.js';
import { STARTUP } from '../notes.js';
import { callUnknown } from '../unknown-calls.js';
import { decide } from './answers.js';
import { awaitsReadiness, fails, givesUp, startupPreference } from './branches.js';
import { COMMON, runAsStartup, standInBeforeShutdown } from './common.js';
import { skipEarlyStop, startsShutdownEarly } from './early-stops.js';
import { mayNotEnd, takeTurns } from './loops.js';
import { needlessImports, recursOnUnknowns, startupEnters, startupResolves } from './pruning.js';
import { skipped } from './skipped-calls.js';

const awaitsAtTop = memoise(
  (source: TS.SourceFile): boolean => source.text.includes('await') && runsAny(source, ts.isAwaitExpression),
);

function standIn(call: CallSyntax, scope: Scope): Value | typeof FOLLOW {
  const given = standInBeforeShutdown(call, scope.machine);
  return given !== FOLLOW || startupResolves(call, scope) ? given : skipped(call.node, scope);
}

function call(machine: Machine, closure: Closure, enter: () => Value | Abrupt): Value | Abrupt {
  if (startsShutdownEarly(machine, closure)) return skipEarlyStop(machine, machine.site.node);
  const { guesses } = machine.startup;
  const result = enter();
  // A test that rests on a guess is no surer than the guess, and its caller may know better which way to lean.
  return typeof result === 'boolean' && machine.startup.guesses > guesses ? settledUnknown() : result;
}

function answer(machine: Machine, question: Question): boolean {
  const isOpen = question.value.assumed === undefined;
  const holds = decide(machine, question, startupPreference(machine, question.choice));
  if (isOpen) noteOtherArm(machine, question, holds);
  return holds;
}

/** A check of the configuration passes, whatever we made of the values. */
function branch(machine: Machine, { whenTrue, whenFalse }: Branch, holds: boolean): boolean {
  const isFailure = (arm: TS.Node | undefined): boolean => fails(arm) || givesUp(machine, arm);
  return isFailure(holds ? whenTrue : whenFalse) && !isFailure(holds ? whenFalse : whenTrue) ? !holds : holds;
}

function loop(machine: Machine, given: Loop): Outcome<undefined> {
  const isShort = !mayNotEnd(given) && ts.isForOfStatement(given.node);
  return takeTurns(machine, given, {
    limit: isShort ? LIMITS.loopTurns : LIMITS.waitingTurns,
    pulls: true,
    endsAfterOneWait: awaitsReadiness(given.node),
  });
}

/** What one module leaves to microtasks runs after the module that imports it, unless it awaits at its top level. */
function load(machine: Machine, source: TS.SourceFile, start: () => void): void {
  if (machine.run || awaitsAtTop(source)) runAsStartup(machine, start);
  else machine.within(STARTUP, start);
}

function read({ run }: Machine, holder: Holder, name: string, stored: Value): Value {
  if (run?.scenario.interrupts && isPrimitive(stored) && run.written.has(holder, name)) run.note({ kind: 'woken' });
  return stored;
}

export const STARTUP_PHASE: Phase = {
  ...COMMON,
  throws: false,
  standIn,
  needless: needlessImports,
  enters: (machine, callee, args) => startupEnters(machine, callee) && !recursOnUnknowns(machine, callee, args),
  call,
  callUnknown,
  answer,
  entry: assumedEntry,
  branch,
  loop,
  read,
  load,
};
