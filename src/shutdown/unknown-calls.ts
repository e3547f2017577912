/** What a call does when its code cannot be seen. */
import {
  asksContainer,
  closesStore,
  isEndEvent,
  isInLoopOverItems,
  isReadyEvent,
  isTimeoutOption,
  listensOnPort,
  mayEndClients,
  mayMatter,
  purposeOf,
  takesCompletionCallback,
} from '../guesses/calls.js';
import { suggests } from '../guesses/suggests.js';
import { GUESSES } from '../guesses/table.js';
import { callValue } from '../interpreter/evaluate/calls.js';
import { injectedInstance } from '../interpreter/evaluate/declared-types.js';
import { newPromise, subscribe } from '../interpreter/evaluate/promises.js';
import { getProperty } from '../interpreter/evaluate/properties.js';
import type { Machine } from '../interpreter/machine.js';
import { Abrupt } from '../interpreter/outcome.js';
import {
  Callable,
  ClassValue,
  Closure,
  isPrimitive,
  likely,
  List,
  onUseOf,
  probably,
  PromiseObject,
  settledUnknown,
  Thing,
  Unknown,
  type UnknownSource,
  type Value,
} from '../interpreter/values.js';
import { ts, type TS } from '../source/compiler.js';
import { memoise } from '../source/memoise.js';
import { labelOf } from '../source/site.js';
import { dottedName, isAsync, isFunction, lastName, runsAny } from '../source/syntax.js';
import type { Intake } from '../timeline/timeline.js';
import { runCallback } from './exit.js';
import { noteLog } from './logs.js';
import { goesOnToIntake, leadsToHandler } from './phases/pruning.js';
import { addsSubcommand, runsSubcommand } from './subcommands.js';
import { notePackageCall, whyUnseen } from './unknown-packages.js';
import { cutDrains, noteKill, outsideWait, type WaitFacts } from './waits.js';
import { noteFeed } from './work/feeds.js';
import { handToUnseen, unknownArguments } from './work/unknown-calls.js';

interface UnknownCall {
  readonly node: TS.Node;
  readonly name: string;
  readonly method: string;
  readonly args: readonly Value[];
  readonly isForeign: boolean;
  readonly from: UnknownSource | undefined;
}

function isGivenTimeLimit({ node, method, args }: UnknownCall): boolean {
  const written = ts.isCallExpression(node) ? node.arguments : [];
  return args.some((argument, index) => {
    const value = likely(argument);
    const source = written[index];
    // A number that has a name of its own is a time limit only if the name says so.
    const name = source ? lastName(source) : '';
    if (typeof value === 'number') return value >= 100 && (name === '' || suggests('duration', name));
    if (value instanceof Thing && !value.prototype)
      return value.has('aborted') || [...value.slots].some(([name, option]) => isTimeoutOption(method, name, option));
    return value instanceof Unknown && name !== 'signal' && suggests('timeLimit', name);
  });
}

function packageClause(machine: Machine, { from }: UnknownCall): string | undefined {
  return from && whyUnseen(machine, from);
}

function because(machine: Machine, call: UnknownCall): string {
  return call.from ? `: ${packageClause(machine, call)}` : '';
}

function callBack(machine: Machine, callback: Value): void {
  runCallback(machine, callback, unknownArguments(callback));
}

/** A function that listens on a port is the rest of start-up, whoever it is given to. */
function opensPort(callback: Value): boolean {
  return callback instanceof Closure && callback.node.body !== undefined && runsAny(callback.node.body, listensOnPort);
}

function beforeSignal(machine: Machine, { node, method, args }: UnknownCall): undefined {
  if (addsSubcommand(machine, method, args)) {
    const action = args.at(-1) as Closure;
    if (runsSubcommand(machine, node, action)) machine.jobs.soon(() => callBack(machine, action));
    return;
  }
  const listens = method === 'on' || method === 'once';
  const { phase, executor } = machine.notes;

  for (const callback of args.filter((argument) => argument instanceof Callable)) {
    // A job's `new Promise((resolve) => client.commit(resolve))` does finish.
    const endsStep = phase === 'work' && executor !== undefined && !listens && callback === args.at(-1);
    if (
      endsStep ||
      leadsToHandler(machine, callback) ||
      (phase === 'startup' && !listens && opensPort(callback)) ||
      (!listens && callback === args.at(-1) && goesOnToIntake(machine, callback)) ||
      suggests('callsBackWhenReady', method) ||
      (listens && isReadyEvent(args[0]))
    )
      machine.jobs.soon(() => callBack(machine, callback));
  }
}

/** Nearly every framework's `listen(port)` starts and returns a server of Node's. */
function listenAsServer(machine: Machine, args: readonly Value[]): Value | Abrupt {
  const server = machine.host.instanceOf(machine, 'node:http', 'Server', machine.site.node);
  return callValue(machine, getProperty(machine, server, 'listen'), server, args);
}

function waitThenCall(machine: Machine, callback: Value, facts: WaitFacts): Value {
  subscribe(machine, outsideWait(machine, facts), newPromise(machine), (ending) =>
    runCallback(machine, callback, ending instanceof Abrupt ? [ending.value] : unknownArguments(callback)),
  );
  return settledUnknown();
}

/** A call that never blocks is no wait, though it may report back. */
function callBackAtOnce(machine: Machine, call: UnknownCall): Value | Abrupt {
  const callback = call.args.findLast((argument) => argument instanceof Callable);
  if (!callback || !takesCompletionCallback(call.method)) return duringShutdown(machine, call);
  machine.jobs.soon(() => callBack(machine, callback));
  return settledUnknown();
}

/** `queue.stop(name, processor)` only names the job that start-up gave it. That is no function to call back. */
function isTakenBack({ run }: Machine, given: Callable, method: string): boolean {
  return (
    given instanceof Closure &&
    isAsync(given.node) &&
    given.born < (run?.born ?? 0) &&
    takesCompletionCallback(method) &&
    given.node.parameters.length > 0
  );
}

/** Deals with what the shutdown hands to unseen code. Returns the call's result, if that follows. */
function duringShutdown(machine: Machine, call: UnknownCall): Value | Abrupt {
  const { node, name, method, args } = call;
  const promise = args.find((argument) => argument instanceof PromiseObject);
  if (promise) {
    machine.journal.set(promise, 'hasEscaped', true);
    machine.journal.set(promise, 'handedTo', packageClause(machine, call));
    machine.gap(
      node,
      `A promise is handed to \`${labelOf(node)}\`, which cannot be seen${because(machine, call)}.`,
      'boundingWrappers',
    );
    return settledUnknown();
  }
  noteKill(machine);
  // A client that is one of many belongs to one subscriber or tenant.
  if (closesStore(name) && !isInLoopOverItems(node))
    machine.run?.note({ kind: 'close', resource: { site: machine.site } });
  if (method === 'closeAllConnections') cutDrains(machine, ({ by }) => by === 'unknown');
  const option = args
    .flatMap((argument) =>
      argument instanceof Thing && !argument.prototype
        ? ['callback', 'done', 'onClose'].map((key) => argument.slots.get(key))
        : [],
    )
    .find((field) => field instanceof Callable);
  if (option) return waitThenCall(machine, option, { kind: 'call', by: 'unknown', isUncertain: true });
  const callback = args.findLast((argument) => argument instanceof Callable && !isTakenBack(machine, argument, method));
  const closesServer = method === 'close' && suggests('server', name.split('.').at(-2) ?? '');
  if (!callback)
    return closesServer && !call.isForeign
      ? outsideWait(machine, { kind: 'drain', by: 'unknown', isAwaited: false, isUncertain: isGivenTimeLimit(call) })
      : undefined;
  const listens = ['on', 'once', 'addListener', 'addEventListener'].includes(method);
  if (listens ? isEndEvent(args[0]) : takesCompletionCallback(method)) {
    return waitThenCall(machine, callback, {
      kind: closesServer ? 'drain' : 'call',
      by: 'unknown',
      isUncertain: isGivenTimeLimit(call),
    });
  }
  if (listens || purposeOf(name) === 'returns-at-once') return undefined;
  // A wrapper, such as a tracing span or a retry: it runs the function and passes on the result.
  const result = callValue(machine, callback, undefined, unknownArguments(callback));
  if (result instanceof PromiseObject && isGivenTimeLimit(call)) machine.journal.set(result, 'hasEscaped', true);
  return result ?? settledUnknown();
}

function intakesAmong(machine: Machine, args: readonly Value[]): Intake[] {
  if (machine.intakes.states.size === 0 || !args.some((argument) => argument instanceof Thing)) return [];
  const things = args.flatMap((argument) =>
    argument instanceof Thing ? [argument, ...(argument.isOpen ? [] : argument.slots.values())] : [],
  );
  return [...machine.intakes.states]
    .filter(([, { thing, isStarted }]) => isStarted && things.includes(thing))
    .map(([intake]) => intake);
}

function isPartOfLog(node: TS.Node): boolean {
  const outer = ts.findAncestor(node.parent, (one) => isFunction(one) || namingOf(one).purpose === 'logs');
  return outer !== undefined && !isFunction(outer);
}

/** Whether a watchdog makes a call that is no close, and so may well report the timeout or exit. */
function isAtDeadline({ recorder: { cause }, run }: Machine, { node, name, method }: UnknownCall): boolean {
  if (isPartOfLog(node)) return false;
  if (!cause || cause.tick !== run?.tick || cause.timer.isSleep || cause.timer.polls || cause.timer.repeats)
    return false;
  if ([String, RegExp, Number].some(({ prototype }) => Object.hasOwn(prototype, method))) return false;
  return purposeOf(name) === 'unknown' && !suggests('endsSomething', method) && !suggests('settlesSomething', method);
}

/** Whether unseen code may stop intake, drain it or exit: it is the project's own, or it has been handed the means. */
function mayDoAnything(machine: Machine, call: UnknownCall): boolean {
  const { name, method, args, isForeign } = call;
  const hasMeans =
    intakesAmong(machine, args).length > 0 ||
    args.some((list) => list instanceof List && list.items.some((item) => item instanceof Callable));
  if (hasMeans || isAtDeadline(machine, call) || machine.site === machine.notes.listener?.registration) return true;
  return (
    mayMatter(name) &&
    (!isForeign ||
      (takesCompletionCallback(method) && [...machine.intakes.states.values()].some(({ hasEscaped }) => hasEscaped)))
  );
}

function noteUnseen(machine: Machine, call: UnknownCall): void {
  const { node, name } = call;
  const isOpaque = mayDoAnything(machine, call);
  const isExit = suggests('exits', name);
  machine.run?.note({ kind: 'unseen', name, isOpaque, mayExit: isExit });
  if (mayEndClients(name, isOpaque || isInLoopOverItems(node))) machine.intakes.doubtStreams();
  const endsWaits = isExit && isAtDeadline(machine, call);
  if (endsWaits) for (const wait of machine.run?.waits.keys() ?? []) wait.isUncertain ||= !wait.end;
  if (endsWaits || (isExit && !isOpaque))
    return machine.gap(node, `\`${labelOf(node)}\` ${GUESSES.exits.gap}${because(machine, call)}.`, 'exitFunctions');
  // A listener that cannot be seen has had its gap already.
  if (isOpaque && machine.site !== machine.notes.listener?.registration)
    machine.gap(node, `\`${labelOf(node)}\` ${GUESSES.takesPart.gap}${because(machine, call)}.`, 'intakeStops');
}

/** As in `config.get('timeout', 5000)`. */
function isSettingWithDefault({ method, args: [key, fallback, ...rest] }: UnknownCall): boolean {
  return (
    method.startsWith('get') &&
    typeof key === 'string' &&
    rest.length === 0 &&
    fallback !== undefined &&
    isPrimitive(likely(fallback))
  );
}

const namingOf = memoise((node: TS.Node) => {
  const name = ts.isCallExpression(node) ? dottedName(node.expression) : '';
  return { name, method: name.slice(name.lastIndexOf('.') + 1), purpose: purposeOf(name) };
});

function callInShutdown(machine: Machine, call: UnknownCall, neverBlocks: boolean | undefined): Value | Abrupt {
  if (neverBlocks) return callBackAtOnce(machine, call);
  noteUnseen(machine, call);
  return duringShutdown(machine, call);
}

function callBeforeShutdown(machine: Machine, call: UnknownCall): Value | Abrupt {
  const { node, method, args, isForeign } = call;
  for (const intake of intakesAmong(machine, args)) {
    machine.intakes.noteEscape(intake);
    if (call.from) intake.handedTo = whyUnseen(machine, call.from);
  }
  if (machine.notes.phase === 'startup' && listensOnPort(node)) return listenAsServer(machine, args);
  const piece = machine.jobs.runningPiece;
  if (!isForeign) piece?.noteUnseen();
  return piece ? handToUnseen(machine, method, args) : beforeSignal(machine, call);
}

/** What a container gives for a token or a class. */
function providedTo(machine: Machine, { node, args: [type], isForeign }: UnknownCall): Value {
  const [token] = isForeign && ts.isCallExpression(node) ? node.arguments : [];
  const provided = token && machine.host.provided(machine, token);
  return provided === undefined && type instanceof ClassValue ? injectedInstance(type) : provided;
}

/** A call of something that cannot be seen. */
export function callUnknown(machine: Machine, callee: Value, args: readonly Value[]): Value | Abrupt {
  const { site } = machine;
  const { node } = site;
  const { name, method, purpose } = namingOf(node);
  const isForeign = callee instanceof Unknown ? (callee.facts.isForeign ?? false) : !isPrimitive(callee);
  const from = callee instanceof Unknown ? callee.facts.source : undefined;
  const call = { node, name, method, args, isForeign, from };
  if (purpose === 'logs') return noteLog(machine, args);
  const onUse = onUseOf(callee);
  onUse?.();
  if (isForeign) noteFeed(machine, method, args, onUse !== undefined);

  const provided = asksContainer(method) ? providedTo(machine, call) : undefined;
  if (provided !== undefined) return provided;
  if (args[0] instanceof Callable && suggests('wrapsFunction', method)) return args[0];
  if (purpose === 'measures') machine.shutdownRun?.note({ kind: 'metric' });
  const source = from && notePackageCall(machine, from, method, args);
  const neverBlocks = callee instanceof Unknown && callee.facts.neverBlocks;
  const result = machine.isShuttingDown
    ? callInShutdown(machine, call, neverBlocks)
    : callBeforeShutdown(machine, call);
  if (result !== undefined) return result;

  if (isSettingWithDefault(call)) return probably(args[1]);
  const isSettled = purpose === 'returns-at-once';
  return new Unknown({
    isForeign,
    source,
    onUse,
    neverBlocks,
    isSettled: isSettled || neverBlocks,
    call: { site, name: method, mayBeBounded: isGivenTimeLimit(call) },
  });
}
