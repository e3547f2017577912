/** The ways in which a piece of an intake's work can begin. */

import { suggests } from '../../guesses/suggests.js';
import { at, type Context } from '../../interpreter/context.js';
import { callValue } from '../../interpreter/evaluate/calls.js';
import { newPromise, settle, subscribe, toPromise } from '../../interpreter/evaluate/promises.js';
import type { Machine } from '../../interpreter/machine.js';
import { Abrupt } from '../../interpreter/outcome.js';
import {
  Callable,
  Native,
  PromiseObject,
  settledUnknown,
  Thing,
  Unknown,
  type Value,
} from '../../interpreter/values.js';
import { ts, type TS } from '../../source/compiler.js';
import { setOf } from '../../source/sets.js';
import type { Site } from '../../source/site.js';
import { lastName, runsAny } from '../../source/syntax.js';
import type { Intake } from '../../timeline/timeline.js';
import { closureOf } from '../handlers.js';
import { LIMITS } from '../limits.js';
import { STARTUP, WORK } from '../notes.js';
import { loadSkipped } from '../phases/skipped-calls.js';
import { outsideCall } from '../waits.js';
import { connect, jobOf, tryOut } from './deliveries.js';
import { Exchange } from './exchange.js';
import type { Work } from './intake.js';
import type { Piece } from './piece.js';

export interface Source {
  /** It stands for work that takes time, where none that is seen does. */
  readonly isStandIn: boolean;
  /** For a stand-in: the other sources are all that the intake has. */
  readonly isAllSeen?: boolean;
  /** For a route that is seen to let a promise go: where it is added. */
  readonly mayDetach?: Site;
  /** Begins the work, in the piece's name. */
  readonly begin: (piece: Piece) => void;
}

/** Routers and handlers that start-up had no reason to load, and that are loaded now for each intake. */
const LATE_HANDLERS = 6;
const LETS_GO = setOf('then catch finally setImmediate setTimeout');
/** Orders a task after every timer. */
const LAST_MS = Number.MAX_SAFE_INTEGER;

/** Runs one step of a piece. What goes past the allowance is unseen. */
export function stepOf(machine: Machine, piece: Piece, context: Context, act: () => void): void {
  if (!tryOut(machine, context, act, LIMITS.pieceSteps, LIMITS.pieceFiles) && !machine.jobs.triedToStop)
    piece.noteUnseen();
}

/** The library lets go in the end, even if the code that would tell it to is out of sight. */
function releaseLast(machine: Machine, piece: Piece, release: () => void): void {
  piece.setInHand(true);
  machine.jobs.soon(release, { kind: 'response', site: machine.site });
}

function whenSettled(machine: Machine, result: Value | Abrupt, act: (value: Value) => void): void {
  if (result instanceof Abrupt || !(result instanceof PromiseObject || result instanceof Unknown))
    return act(result instanceof Abrupt ? undefined : result);
  // The library awaits what it is given.
  const isCall =
    result instanceof Unknown && result.facts.call !== undefined && !result.facts.isSettled && !result.promise;
  subscribe(
    machine,
    isCall ? outsideCall(machine, settledUnknown(), result.facts.call?.site) : toPromise(machine, result),
    newPromise(machine),
    (ending) => act(ending instanceof Abrupt ? undefined : ending),
  );
}

function callHandler(machine: Machine, handler: Value, exchange: Exchange, goOn?: () => void): Value | Abrupt {
  const next = new Native(() => (goOn?.(), exchange.sent));
  const [, second, ...rest] = closureOf(handler)?.node.parameters ?? [];
  // Koa and Hono give a context and `next`.
  const takesContext = rest.length === 0 && second?.name.getText() === 'next';
  const args = takesContext ? [exchange.request, next] : [exchange.request, exchange.response, next];
  return callValue(machine, handler, undefined, args);
}

/** `mayAnswer` is for a server with no route, whose middleware does the work itself. */
function request(
  machine: Machine,
  piece: Piece,
  middleware: readonly Value[],
  routes: readonly Work[],
  mayAnswer = false,
): void {
  const { intake } = piece;
  const context = jobOf(machine, intake, at(STARTUP, (routes[0] ?? intake).site));
  const socket = connect(machine, intake);
  let exchange: Exchange | undefined;
  stepOf(machine, piece, context, () => {
    const made = (exchange = new Exchange(machine, piece, socket));
    releaseLast(machine, piece, () => made.answer());
  });
  const made = exchange;
  if (!made) return;
  if (mayAnswer) made.route();
  // An error handler takes four arguments.
  const isOnTheWay = (handler: Value): boolean => (closureOf(handler)?.node.parameters.length ?? Infinity) < 4;
  pass(machine, piece, context, made, middleware.filter(isOnTheWay).slice(0, LIMITS.handlers), () =>
    route(machine, piece, context, made, routes),
  );
}

/** Runs each piece of middleware once the one before has called `next`, or has nothing left to do. */
function pass(
  machine: Machine,
  piece: Piece,
  context: Context,
  exchange: Exchange,
  [handler, ...rest]: readonly Value[],
  then: () => void,
): void {
  if (!piece.isInHand) return;
  if (!handler) return then();
  const turn = { isOver: false };
  const goOn = (): void => {
    if (turn.isOver) return;
    machine.journal.set(turn, 'isOver', true);
    machine.eventLoop.cancel(({ run }) => run === goOn);
    pass(machine, piece, context, exchange, rest, then);
  };
  const { length } = piece.tasks;
  // The next one is a step of its own, so that one which is too long does not undo the others.
  stepOf(machine, piece, context, () => callHandler(machine, handler, exchange, () => machine.jobs.soon(goOn)));
  if (piece.tasks.length === length) goOn();
  else
    machine.within(context, () => machine.jobs.soon(goOn, { kind: 'response', site: machine.site, delayMs: LAST_MS }));
}

function route(machine: Machine, piece: Piece, context: Context, made: Exchange, routes: readonly Work[]): void {
  if (routes.length > 0) made.route();
  for (const { callback, site } of routes)
    stepOf(machine, piece, at(context, site), () =>
      // Several frameworks send what the handler gives.
      whenSettled(
        machine,
        callHandler(machine, callback, made),
        (value) => value instanceof Thing && value !== made.response && value !== made.request && made.answer(),
      ),
    );
}

function isLetGo(node: TS.Node): boolean {
  const call = ts.isExpressionStatement(node) ? node.expression : undefined;
  if (!call) return false;
  return ts.isVoidExpression(call) || (ts.isCallExpression(call) && LETS_GO.has(lastName(call.expression)));
}

function mayDetach({ callback }: Work): boolean {
  const body = closureOf(callback)?.node.body;
  return body !== undefined && runsAny(body, isLetGo);
}

function requests(machine: Machine, all: readonly Work[]): Source[] {
  const isUsed = ({ site: { node } }: Work): boolean =>
    ts.isCallExpression(node) && lastName(node.expression) === 'use';
  const isMounted = (work: Work): boolean => work.path === undefined || isUsed(work);
  const seen = all.filter(({ callback }) => callback instanceof Callable);
  const routes = seen.filter((work) => !isMounted(work));
  const middlewareOf = (route: Work | undefined): Value[] =>
    (route ? all.slice(0, all.indexOf(route)) : all)
      .filter((work) => isMounted(work) && (work.path === undefined || route?.path?.startsWith(work.path)))
      .flatMap(({ before, callback }) => [...before, callback]);
  const sources = routes.map((route): Source => ({
    isStandIn: false,
    mayDetach: mayDetach(route) ? route.site : undefined,
    begin: (piece) => request(machine, piece, [...middlewareOf(route), ...route.before], [route]),
  }));
  // Not all the routes of a large server are followed, so those come first that its drain may not cover.
  sources.sort((one, other) => Number(!one.mayDetach) - Number(!other.mayDetach));
  if (routes.length === 0 && seen.length > 0)
    sources.push({
      isStandIn: false,
      begin: (piece) =>
        seen.some(isUsed)
          ? request(
              machine,
              piece,
              seen.map(({ callback }) => callback),
              [],
              true,
            )
          : request(machine, piece, [], seen),
    });
  const isAllSeen = seen.length > 0 && all.every(({ callback }) => callback instanceof Callable || isForeign(callback));
  const standIn = (piece: Piece): void => {
    if (!isAllSeen) piece.noteUnseen();
    request(machine, piece, middlewareOf(undefined), []);
  };
  return [...sources, { isStandIn: true, isAllSeen, begin: standIn }];
}

function isForeign(value: Value): boolean {
  return value instanceof Unknown && Boolean(value.facts.isForeign ?? value.facts.isSettled);
}

function message(machine: Machine, piece: Piece, work: Work | undefined): void {
  const { intake } = piece;
  const release = (): undefined => {
    if (piece.isInHand) machine.intakes.stateOf(intake).thing?.onFinish?.();
    return void piece.setInHand(false);
  };
  stepOf(machine, piece, jobOf(machine, intake, at(STARTUP, (work ?? intake).site)), () => {
    releaseLast(machine, piece, release);
    if (!work) return;
    const takesDone = closureOf(work.callback)
      ?.node.parameters.slice(1)
      .some(({ name }) => suggests('resolver', name.getText()));
    const unknown = (): Unknown => new Unknown({ isForeign: true });
    const result = callValue(machine, work.callback, undefined, [
      unknown(),
      takesDone ? new Native(release) : unknown(),
      unknown(),
    ]);
    if (!takesDone) whenSettled(machine, result, release);
  });
}

function messages(machine: Machine, intake: Intake, all: readonly Work[]): Source[] {
  const seen = all.filter(({ callback }) => callback instanceof Callable);
  const sources = seen.map((work) => ({ isStandIn: false, begin: (piece: Piece) => message(machine, piece, work) }));
  const isAllSeen = seen.length > 0 && seen.length === all.length;
  const standIn = (piece: Piece): void => {
    if (!isAllSeen) piece.noteUnseen();
    message(machine, piece, undefined);
  };
  return intake.isScheduler && isAllSeen ? sources : [...sources, { isStandIn: true, isAllSeen, begin: standIn }];
}

/** Gives a loop that rests one more turn, or a timer one more tick. */
export function nudge(
  machine: Machine,
  intake: Intake,
  run = (context: Context, act: () => void): unknown =>
    tryOut(machine, context, act, LIMITS.pieceSteps, LIMITS.pieceFiles),
): void {
  const task = machine.eventLoop.scheduled.find((one) => one.intake === intake);
  if (task)
    run(jobOf(machine, intake, task.context), () => {
      machine.eventLoop.cancel((other) => other === task);
      task.run();
    });
  for (const { rest } of machine.jobs.takeResting((loop) => loop.intake === intake))
    run(WORK, () => settle(machine, rest, undefined));
}

function loadLate(machine: Machine, intake: Intake): Work[] {
  const { intakes } = machine;
  const workOf = (): Work[] =>
    intakes
      .withAttached(intake)
      .map((one) => intakes.stateOf(one))
      .filter(({ holdsStreams }) => !holdsStreams)
      .flatMap(({ work }) => work);
  const loaded = new Map<Work, Value>();
  for (let count = 0; count < LATE_HANDLERS; count++) {
    const work = workOf().find(
      (one) => one.callback instanceof Unknown && one.callback.facts.skipped && !loaded.has(one),
    );
    if (!work) break;
    const callback = loadSkipped(machine, work.callback);
    const router = [...intakes.states].find(([, { thing }]) => thing === callback)?.[0];
    if (router) intakes.attach(intake, router);
    loaded.set(work, router ? settledUnknown() : callback);
  }
  return workOf().map((work) => (loaded.has(work) ? { ...work, callback: loaded.get(work) } : work));
}

/** Those that are seen come first. */
export function sourcesOf(machine: Machine, intake: Intake): Source[] {
  if (intake.kind === 'server') return requests(machine, loadLate(machine, intake));
  if (intake.kind === 'puller') return messages(machine, intake, loadLate(machine, intake));
  const begin = (piece: Piece): void => nudge(machine, intake, (context, act) => stepOf(machine, piece, context, act));
  return [{ isStandIn: false, begin }];
}
