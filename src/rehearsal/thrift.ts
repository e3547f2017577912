/** The shutdown path is followed in full. Start-up and work are followed only as far as they can matter to it. */
import { ts, type TS } from '../source/compiler.js';
import { memoise } from '../source/memoise.js';
import {
  contains,
  enclosingFunction,
  isAddition,
  isAsync,
  isFunction,
  lastName,
  runsAny,
  unwrap,
} from '../source/syntax.js';
import type { Call } from './evaluate/call-syntax.js';
import { unloadedFileOf } from './evaluate/variables.js';
import { LIMITS } from './limits.js';
import type { Machine } from './machine.js';
import { LEADS } from './program.js';
import { ClassValue, Closure, Unknown, type Value } from './values.js';
import type { Scope } from './scope.js';

/** Calls, counted from a job's own function, to which its work is followed outside the file where it begins. */
const JOB_DEPTH = 3;
/** Calls of the project's functions after which the rest of a job is not followed. */
const JOB_CALLS = 40;
/** Calls of one asynchronous function that are followed in start-up, and in one job. */
const STARTUP_REPEATS = 20;
const JOB_REPEATS = 3;
/** Up to this many files, a job may load more. */
const SMALL_PROGRAM = 8;
/** Calls within which a function that calls itself is recognised. */
const RECURSION_REACH = 8;
/** Wrappers, one inside another, through which a function is recognised. */
const WRAPPER_DEPTH = 3;

function rootOf(node: TS.Expression): TS.Expression {
  const inner = unwrap(node);
  return ts.isPropertyAccessExpression(inner) ? rootOf(inner.expression) : inner;
}

/** The functions that a wrapper calls and that its maker was given, as `action` in `withSetup(action)`. */
function wrappedBy({ node, scope }: Closure): Closure[] {
  const maker = ts.findAncestor(node.parent, isFunction);
  return (maker?.parameters ?? []).flatMap(({ name }) => {
    if (!ts.isIdentifier(name)) return [];
    const given = scope.owner(name.text)?.slots.get(name.text);
    const callsIt = (inner: TS.Node): boolean =>
      ts.isCallExpression(inner) && rootOf(inner.expression).getText() === name.text;
    return given instanceof Closure && runsAny(node, callsIt) ? [given] : [];
  });
}

/** Whether start-up has to call a function that it gave away, to get to a handler. */
export function leadsToHandler({ context, program }: Machine, callback: Value): boolean {
  const leads = (closure: Closure, depth: number): boolean =>
    program.leadOf(closure.node) !== LEADS.nowhere ||
    (depth < WRAPPER_DEPTH && wrappedBy(closure).some((inner) => leads(inner, depth + 1)));
  return callback instanceof Closure && context.phase === 'startup' && leads(callback, 0);
}

function leaveUnseen({ context: { job } }: Machine): false {
  if (job) job.intake.isWorkSeen = false;
  return false;
}

/** As in `register(hook) { hooks.push(hook) }`, which costs nothing, and without which the shutdown would lack a hook. */
function storesParameter(call: Call): boolean {
  if (!isAddition(call)) return false;
  const names = enclosingFunction(call)?.parameters.map(({ name }) => name.getText()) ?? [];
  return call.arguments.some((argument) =>
    runsAny(argument, (node) => ts.isIdentifier(node) && names.includes(node.text)),
  );
}

/** Whether a call is worth even looking up. */
export function isWorthResolving(call: Call, callee: TS.Expression, scope: Scope): boolean {
  const { machine } = scope;
  const { phase, job } = machine.context;
  if (phase === 'work') {
    // An admin route or an error path may start the shutdown itself.
    const mayStop = !machine.run && /^(?!is|get|has)\w*(shut_?down|terminate)/i.test(lastName(callee));
    // What the shutdown looks at is loaded by now, so a file that is not cannot concern it.
    return mayStop || (job && unloadedFileOf(rootOf(callee), scope) && machine.modules.size > SMALL_PROGRAM)
      ? leaveUnseen(machine)
      : true;
  }
  if (
    machine.run ||
    machine.isStarted ||
    (machine.steps < LIMITS.startupSteps / 2 && machine.modules.size < LIMITS.startupFiles)
  )
    return true;
  const source = call.getSourceFile();
  return (
    machine.program.leadOf(source) !== LEADS.nowhere ||
    ((machine.program.isEager(source.fileName) || storesParameter(call)) && !unloadedFileOf(rootOf(callee), scope))
  );
}

/** Code that calls one asynchronous function over and over is retrying, paging or fanning out, and has shown all that it does. */
function isRepetition(machine: Machine, { node }: Closure): boolean {
  const {
    context: { job, phase },
    journal,
    program,
    run,
  } = machine;
  if (!isAsync(node) || (run && phase === 'startup')) return false;
  const repeats = job?.repeats ?? machine.repeats;
  const count = (repeats.get(node) ?? 0) + 1;
  journal.put(repeats, node, count);
  if (phase === 'work') return count > JOB_REPEATS;
  return count > STARTUP_REPEATS && !program.leadOf(node) && !program.isEager(node.getSourceFile().fileName);
}

/** Whether a job, or start-up, is followed into one more of the project's functions. */
export function isWorthEntering(machine: Machine, callee: Value): boolean {
  const { phase, job, site } = machine.context;
  if (phase !== 'shutdown' && callee instanceof Closure && isRepetition(machine, callee)) return false;
  if (phase !== 'work' || !job || !(callee instanceof Closure || callee instanceof ClassValue)) return true;
  if (job.calls >= JOB_CALLS) return leaveUnseen(machine);
  machine.journal.set(job, 'calls', job.calls + 1);
  if (callee.node.getSourceFile() === job.home) return true;
  let caller = site;
  for (let depth = 0; caller && depth < JOB_DEPTH; depth++, caller = caller.caller)
    if (caller.node.getSourceFile() === job.home) return true;
  return leaveUnseen(machine);
}

const mayPoll = memoise((node: TS.Node): boolean => /setTimeout|sleep|delay/.test(node.getText()));

/** A walk over a tree that cannot be seen would never reach its leaves. */
export function recursOnUnknowns(machine: Machine, callee: Value, args: readonly Value[]): boolean {
  if (
    !(callee instanceof Closure) ||
    !args.some((argument) => argument instanceof Unknown && !argument.facts.likely) ||
    mayPoll(callee.node)
  )
    return false;
  const { node, caller } = machine.site;
  for (let site = caller, depth = 0; site && depth < RECURSION_REACH; site = site.caller, depth++)
    if (site.node === node && contains(callee.node, node)) return true;
  return false;
}
