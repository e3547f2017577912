/** A request or job is followed as far as it can matter to the shutdown. */

import type { CallSyntax } from '../../interpreter/evaluate/call-syntax.js';
import { assume } from '../../interpreter/evaluate/conditions.js';
import type { Machine } from '../../interpreter/machine.js';
import type { Scope } from '../../interpreter/scope.js';
import { FOLLOW, type Branch, type Phase, type Question } from '../../interpreter/seam.js';
import { Unknown, type Holder, type Value } from '../../interpreter/values.js';
import { ts, type TS } from '../../source/compiler.js';
import { runsAny } from '../../source/syntax.js';
import { callLeft } from '../left-callbacks.js';
import { LIMITS } from '../limits.js';
import { noteRead } from '../state/reads-and-writes.js';
import { callUnknown } from '../unknown-calls.js';
import { useOfDropped } from '../work/resources.js';
import { decide } from './answers.js';
import { fails, goesOn, workPreference } from './branches.js';
import { COMMON, standInBeforeShutdown } from './common.js';
import { skipEarlyStop, startsShutdownEarly } from './early-stops.js';
import { takeTurns } from './loops.js';
import { needlessImports, recursOnUnknowns, workEnters, workResolves } from './pruning.js';

function standIn(call: CallSyntax, scope: Scope): Value | typeof FOLLOW {
  const given = standInBeforeShutdown(call, scope.machine);
  return given !== FOLLOW || workResolves(call, scope) ? given : new Unknown();
}

function read(machine: Machine, holder: Holder, name: string, stored: Value): Value {
  noteRead(machine, holder, name, stored);
  return stored;
}

/** `if (job.id) running.add(job.id)` guards against a value that real work always has. */
function isPresenceTest(test: TS.Node, { whenTrue, whenFalse }: Branch): boolean {
  const passesItOn = (node: TS.Node): boolean =>
    ts.isCallExpression(node) && node.arguments.some((argument) => argument.getText() === test.getText());
  return !whenFalse && test.parent === whenTrue.parent && goesOn(whenTrue) && runsAny(whenTrue, passesItOn);
}

/** Either arm may run, so each is a path of the piece that is followed, unless it only fails. */
function answer(machine: Machine, question: Question): boolean {
  const { value, node, choice } = question;
  const choices = value.assumed === undefined ? machine.jobs.runningPiece?.choices : undefined;
  const usual = decide(machine, question, workPreference(choice));
  if (!choices || 'loop' in choice || fails(choice.whenTrue) || fails(choice.whenFalse) || isPresenceTest(node, choice))
    return usual;
  return assume(machine, value, choices.pick(node, 2, Number(usual)) === 1);
}

function entry({ jobs }: Machine, lookup: TS.Node, entries: readonly Value[]): Value {
  return entries.length > 0 && jobs.runningPiece
    ? entries[jobs.runningPiece.choices.pick(lookup, entries.length, 0)]
    : undefined;
}

function clause(machine: Machine, value: Unknown, clauses: readonly TS.Node[]): number | undefined {
  const [first] = clauses;
  return (
    (first && machine.jobs.runningPiece?.choices.pick(first, clauses.length, 0)) ??
    COMMON.clause(machine, value, clauses)
  );
}

export const WORK_PHASE: Phase = {
  ...COMMON,
  standIn,
  needless: needlessImports,
  enters: (machine, callee, args) => workEnters(machine, callee) && !recursOnUnknowns(machine, callee, args),
  call: (machine, closure, enter) =>
    startsShutdownEarly(machine, closure)
      ? skipEarlyStop(machine, machine.site.node)
      : callLeft(machine, closure, enter),
  callUnknown,
  answer,
  entry,
  clause,
  loop: (machine, loop) => takeTurns(machine, loop, { limit: LIMITS.jobTurns, pulls: true, isLimitTotal: true }),
  read,
  readOfNothing: (machine, access) => useOfDropped(machine, access) ?? COMMON.readOfNothing(machine, access),
};
