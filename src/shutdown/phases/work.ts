/** A request or job is followed as far as it can matter to the shutdown. */

import type { CallSyntax } from '../../interpreter/evaluate/call-syntax.js';
import type { Machine } from '../../interpreter/machine.js';
import type { Scope } from '../../interpreter/scope.js';
import { FOLLOW, type Phase } from '../../interpreter/seam.js';
import { Unknown, type Holder, type Value } from '../../interpreter/values.js';
import { LIMITS } from '../limits.js';
import { noteRead } from '../state/reads-and-writes.js';
import { callUnknown } from '../unknown-calls.js';
import { decide } from './answers.js';
import { workPreference } from './branches.js';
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

export const WORK_PHASE: Phase = {
  ...COMMON,
  standIn,
  needless: needlessImports,
  enters: (machine, callee, args) => workEnters(machine, callee) && !recursOnUnknowns(machine, callee, args),
  call: (machine, closure, enter) =>
    startsShutdownEarly(machine, closure) ? skipEarlyStop(machine, machine.site.node) : enter(),
  callUnknown,
  answer: (machine, question) => decide(machine, question, workPreference(question.choice)),
  loop: (machine, loop) => takeTurns(machine, loop, { limit: LIMITS.jobTurns, pulls: true, isLimitTotal: true }),
  read,
};
