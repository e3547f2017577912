/** Where start-up and work are left off, as the rest cannot matter to the shutdown. */
import { asksContainer } from '../../guesses/calls.js';
import { suggests } from '../../guesses/suggests.js';
import type { Call, CallSyntax } from '../../interpreter/evaluate/call-syntax.js';
import { isRequireCall } from '../../interpreter/evaluate/modules.js';
import { unloadedFileOf } from '../../interpreter/evaluate/variables.js';
import type { Machine } from '../../interpreter/machine.js';
import type { Scope } from '../../interpreter/scope.js';
import { ClassValue, Closure, Native, Unknown, type Value } from '../../interpreter/values.js';
import { ts, type TS } from '../../source/compiler.js';
import { memoise } from '../../source/memoise.js';
import { isBorrowed } from '../../source/site.js';
import {
  contains,
  enclosingFunction,
  isAddition,
  isAsync,
  isFunction,
  lastName,
  runsAny,
  unwrap,
} from '../../source/syntax.js';
import { LIMITS } from '../limits.js';
import { LEADS } from '../program.js';

/** Calls, counted from a job's own function, to which its work is followed outside the file where it begins. */
const JOB_DEPTH = 3;
/** Calls of the project's functions after which the rest of a job is not followed. */
const JOB_CALLS = 40;
/** Calls of one asynchronous function that are followed in start-up, and in one job. */
const STARTUP_REPEATS = 20;
const JOB_REPEATS = 3;
const PIECE_REPEATS = 10;
/** Up to this many files, a piece of work is followed wherever it goes. */
const FOLLOWED_PROGRAM = 24;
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

/** Whether a function, or one that it wraps, passes a test. */
function runsOne(closure: Closure, passes: (node: TS.Node) => boolean, depth = 0): boolean {
  return (
    passes(closure.node) ||
    (depth < WRAPPER_DEPTH && wrappedBy(closure).some((inner) => runsOne(inner, passes, depth + 1)))
  );
}

/** Whether start-up has to call a function that it gave away, to get to a handler. */
export function leadsToHandler({ context, program }: Machine, callback: Value): boolean {
  const leads = (node: TS.Node): boolean => program.leadOf(node) !== LEADS.nowhere;
  return callback instanceof Closure && context.notes.phase === 'startup' && runsOne(callback, leads);
}

/** A function that takes an error first may be only for failures. One that takes a result too, or tests the error, is not. */
const hearsOfSuccess = memoise((node: Closure['node']): boolean => {
  const [error, result] = node.parameters.map(({ name }) => name.getText());
  const testsIt = (inner: TS.Node): boolean =>
    ts.isIfStatement(inner) && [error, `!${error}`].includes(inner.expression.getText());
  return error !== undefined && suggests('error', error) && (result !== undefined || runsAny(node, testsIt));
});

/** Whether start-up goes on in a Node-style callback that it gave away, and may start intake there. */
export function goesOnToIntake({ context, program }: Machine, callback: Value): boolean {
  return (
    callback instanceof Closure &&
    context.notes.phase === 'startup' &&
    hearsOfSuccess(callback.node) &&
    runsOne(callback, (node) => program.mayStartIntake(node))
  );
}

function leaveUnseen({ jobs }: Machine): false {
  jobs.runningPiece?.noteUnseen();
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

const mayStartShutdown = memoise((callee: TS.Expression): boolean => suggests('startsShutdown', lastName(callee)));

/** Whether a call in a job is worth even looking up. */
export function workResolves({ target }: CallSyntax, scope: Scope): boolean {
  const { machine } = scope;
  // An admin route or an error path may start the shutdown itself.
  const mayStop = !machine.run && mayStartShutdown(target);
  // What the shutdown looks at is loaded by now, so a file that is not cannot concern it.
  const isFar =
    machine.notes.job &&
    unloadedFileOf(rootOf(target), scope) &&
    machine.modules.size > (machine.jobs.piece ? FOLLOWED_PROGRAM : SMALL_PROGRAM);
  return mayStop || isFar ? leaveUnseen(machine) : true;
}

/** The same for start-up, which near its limits keeps to the way to a handler. */
export function startupResolves({ node, target }: CallSyntax, scope: Scope): boolean {
  const { run, startup, allowance, modules, program } = scope.machine;
  if (run || startup.isOver || isBorrowed(node)) return true;
  const hasSteps = allowance.steps < LIMITS.startupSteps / 2;
  if (hasSteps && (modules.size < LIMITS.startupFiles || !unloadedFileOf(rootOf(target), scope))) return true;
  const source = node.getSourceFile();
  return (
    program.leadOf(source) !== LEADS.nowhere ||
    ((program.isEager(source.fileName) || storesParameter(node)) && !unloadedFileOf(rootOf(target), scope))
  );
}

/** Handing an import to code that we do not follow is no reason to load it, and nor is a plugin of mere routes. */
export function needlessImports(
  call: CallSyntax,
  callee: Value,
  scope: Scope,
): ((argument: TS.Expression) => Unknown | undefined) | undefined {
  const { program } = scope.machine;
  const isIdle =
    callee instanceof Unknown
      ? !(call.arguments.length === 1 && asksContainer(call.name))
      : callee instanceof Native && callee.ignoresImports;
  if (!isIdle && !(callee instanceof Native && call.name === 'register')) return undefined;
  return (argument) => {
    const file = unloadedFileOf(argument, scope);
    if ((!file && !(isIdle && isRequireCall(argument))) || program.leadOf(argument)) return undefined;
    const isNeedless = isIdle || !suggests('pluginOfShutdown', program.read(file as string) ?? '');
    return isNeedless ? new Unknown({ skipped: { node: argument, scope } }) : undefined;
  };
}

/** Code that calls one asynchronous function over and over is retrying, paging or fanning out, and has shown all that it does. */
export function startupEnters({ run, startup, program }: Machine, callee: Value): boolean {
  if (run || !(callee instanceof Closure) || !isAsync(callee.node) || isBorrowed(callee.node)) return true;
  const { node } = callee;
  return (
    startup.countRepeat(node) <= STARTUP_REPEATS ||
    program.leadOf(node) !== LEADS.nowhere ||
    program.isEager(node.getSourceFile().fileName)
  );
}

function countRepeat({ notes: { job }, startup, journal }: Machine, node: TS.Node): number {
  if (!job) return startup.countRepeat(node);
  const count = (job.repeats.get(node) ?? 0) + 1;
  journal.put(job.repeats, node, count);
  return count;
}

/** Whether a job is followed into one more of the project's functions. */
export function workEnters(machine: Machine, callee: Value): boolean {
  const {
    site,
    notes: { job },
  } = machine.context;
  const repeats = machine.jobs.piece ? PIECE_REPEATS : JOB_REPEATS;
  if (callee instanceof Closure && isAsync(callee.node) && countRepeat(machine, callee.node) > repeats) return false;
  if (!job || !(callee instanceof Closure || callee instanceof ClassValue) || isBorrowed(callee.node)) return true;
  if (machine.jobs.piece && machine.modules.size <= FOLLOWED_PROGRAM) return true;
  if (job.calls >= JOB_CALLS) return leaveUnseen(machine);
  machine.journal.set(job, 'calls', job.calls + 1);
  if (callee.node.getSourceFile() === job.home) return true;
  let caller = site;
  for (let depth = 0; caller && depth < JOB_DEPTH; depth++, caller = caller.caller)
    if (caller.node.getSourceFile() === job.home) return true;
  return leaveUnseen(machine);
}

const mayPoll = memoise((node: TS.Node): boolean => suggests('sleeps', node.getText()));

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
