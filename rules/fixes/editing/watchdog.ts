// Where a watchdog is armed. `budget.ts` chooses its length.
import { ts, type TS } from '../../../src/source/compiler.js';
import type { Site } from '../../../src/source/site.js';
import {
  contains,
  declaredName,
  enclosingFunction,
  isFunction,
  lastName,
  runsAny,
  type FunctionNode,
} from '../../../src/source/syntax.js';
import { isUnbounded, trialsOf } from '../../../src/timeline/bounds.js';
import { eventsOf, keepsProcessAlive, listenerOf, type Shutdown } from '../../../src/timeline/shutdown.js';
import { reasonFor } from './budget.js';
import { awaits, callbackOf, exitIn, inlineListenersOf, isCallOf, isExit, isListening, isLog } from './calls.js';
import { constant, type Constant } from './constants.js';
import { insertBefore, together, type Edits } from './edits.js';
import { firstStepIn, insertAtFirstStep, isPreamble } from './first-step.js';
import { freshName, globalAt, isDeno } from './names.js';
import { pathOf } from './paths.js';
import type { Change } from './proposal.js';
import { isShared } from './sharing.js';
import { siblingsOf, statementOf, statementsIn } from './statements.js';
import { literal, type Code } from './style.js';
import { countOf, logTimeout, TIMED_OUT } from './timeout-log.js';

const STOP_SIGNAL = /^SIG(TERM|INT|QUIT)$/;

/** Whether a timer already ends the process when work is stuck, and is armed as soon as the signal comes. */
export function hasWatchdog({ runs: { clean, stuckWork } }: Shutdown): boolean {
  return [clean, stuckWork].some(({ timers }) =>
    timers.some(({ armed, isSleep, repeats }) => {
      const body = callbackOf(armed.site.node)?.body;
      return !isSleep && !repeats && armed.at === 0 && body !== undefined && runsAny(body, isExit);
    }),
  );
}

export interface Watchdog {
  /** The constant that holds its length. */
  readonly limit: string;
  /** The code that tells how much work is left, at some place. */
  readonly countAt?: (at: TS.Node) => string | undefined;
  /** Its timer is not unref'd. */
  readonly holdsProcess: boolean;
}

/** Whether an error on the way to a node is caught by code that does not exit. */
function isCaughtQuietly(node: TS.Node): boolean {
  const exits = (code: TS.Node | undefined): boolean => code !== undefined && runsAny(code, isExit);
  const isQuiet = (outer: TS.Node): boolean =>
    ts.isTryStatement(outer)
      ? contains(outer.tryBlock, node) && !!outer.catchClause && !exits(outer.catchClause) && !exits(outer.finallyBlock)
      : isCallOf(outer, /\.catch$/) && !exits(callbackOf(outer)?.body);
  return ts.findAncestor(node, isQuiet) !== undefined;
}

/**
 * An unref'd timer never fires if the stuck wait does not keep Node alive. The watchdog must then do so itself,
 * which it can only where every other way out is an exit.
 */
function holdsProcess({ handler, runs }: Shutdown): boolean {
  const [exit] = eventsOf(runs.clean, 'exit');
  const isNeeded = trialsOf(runs).some((trial) => isUnbounded(trial) && !keepsProcessAlive(trial.wait));
  return isNeeded && exit?.by === 'project' && !pathOf(exit.site, handler).some(isCaughtQuietly);
}

export function watchdogCode({ limit: ms, holdsProcess, countAt }: Watchdog, at: TS.Node): Code {
  const start = `${globalAt('setTimeout', at)}(() => {`;
  const body = [logTimeout(at, countAt?.(at)), `${isDeno(at) ? 'Deno' : globalAt('process', at)}.exit(1);`];
  if (holdsProcess) return [start, body, `}, ${ms});`];
  return isDeno(at) ? [`Deno.unrefTimer(${start}`, body, `}, ${ms}));`] : [start, body, `}, ${ms}).unref();`];
}

/** Whether a listener does no more than log and hand over to one function. */
export function onlyForwards({ body }: FunctionNode): boolean {
  if (!body || !ts.isBlock(body)) return true;
  const steps = body.statements.filter((one) => !isLog(one));
  return steps.filter((one) => !exitIn(one)).length === 1;
}

/** Whether a function ends the process whoever calls it, so that a watchdog in it surprises no caller. */
function alwaysExits(home: FunctionNode, { runs }: Shutdown): boolean {
  const steps = statementsIn(home);
  const work = steps.slice(steps.findIndex((one) => !isPreamble(one)));
  if (work.some((one) => runsAny(one, ts.isReturnStatement))) return false;
  return eventsOf(runs.clean, 'exit').some(({ site: { node }, by }) => {
    const branch = ts.findAncestor(
      node,
      (part) => part === home || ts.isIfStatement(part) || ts.isBinaryExpression(part),
    );
    return by === 'project' && isExit(node) && branch === home;
  });
}

/** The function that every signal of the handler runs, and that nothing runs but to stop. */
function homeOf(
  shutdown: Shutdown,
  path: readonly TS.Node[],
  registration: TS.Node,
  isAnyFile: boolean,
): FunctionNode | undefined {
  const { handler } = shutdown;
  const { entry, registrations, library } = handler;
  if (!entry || !isFunction(entry)) return undefined;
  const isFit = (home: FunctionNode | undefined): home is FunctionNode =>
    home !== undefined &&
    (isAnyFile || home.getSourceFile() === registration.getSourceFile()) &&
    (!isShared(home, handler) || alwaysExits(home, shutdown));
  const inline = callbackOf(registration);
  const listener = library === undefined ? (inline ?? entry) : entry;
  const handOver = path.findLastIndex((node) => contains(listener, node));
  const callee = path
    .slice(0, Math.max(handOver, 0))
    .map(enclosingFunction)
    .findLast((one) => one && !contains(listener, one));

  if (onlyForwards(listener) && isFit(callee) && callsAtOnce(listener, path[handOver], callee)) return callee;
  if (library !== undefined) return entry;
  if (inline) return registrations.length === 1 ? inline : undefined;
  return isFit(entry) ? entry : undefined;
}

/** Whether a listener's call runs the callee itself, with no earlier step that could get stuck. */
function callsAtOnce(listener: FunctionNode, call: TS.Node | undefined, callee: FunctionNode): boolean {
  if (!call || !ts.isCallExpression(call) || enclosingFunction(call) !== listener) return false;
  const isFirst = !awaits(call) && !runsAny(call.expression, ts.isCallExpression);
  return isFirst && lastName(call.expression) === declaredName(callee);
}

/** Arms the watchdog in a listener of its own, where the handler's function is no place for it. */
function inOwnListener(watchdog: Watchdog, registration: TS.Node, { handler, runs }: Shutdown): Change | undefined {
  const anchor = statementOf(registration);
  const isArmed = siblingsOf(anchor).some(
    (one) => one.getText().includes(TIMED_OUT) && /process\.once\(/.test(one.getText()),
  );
  if (isArmed || isDeno(anchor) || !ts.isCallExpression(registration)) return undefined;
  const listen = (signal: string): Code => [
    `${globalAt('process', anchor)}.once(${signal}, () => {`,
    watchdogCode(watchdog, anchor),
    '});',
  ];
  const statements = (handler.registrations.includes(registration) ? handler.registrations : [registration]).map(
    statementOf,
  );
  const first = siblingsOf(anchor).find((one) => statements.includes(one)) ?? anchor;
  const [signal] = isListening(registration) ? registration.arguments : [];
  const stops = [...handler.signals].filter((name) => STOP_SIGNAL.test(name) || name === runs.signal);
  const isVariable =
    signal !== undefined && ts.isIdentifier(signal) && statements.length === 1 && stops.length === handler.signals.size;
  const signals = statements.every((one) => one.parent === anchor.parent) ? stops : [runs.signal];
  const names = isVariable ? [signal.text] : signals.map((name) => literal(name, anchor));
  const each = freshName('stopSignal', anchor);
  const code =
    names.length > 1 ? [`for (const ${each} of [${names.join(', ')}]) {`, listen(each), '}'] : listen(names.join());
  // A listener that outlived the handler's own would swallow the signal.
  const isRemoved = /\.(off|removeListener|removeAllListeners|listenerCount|listeners)\(/.test(
    anchor.getSourceFile().text,
  );
  const mayBeFix = signal !== undefined && !isRemoved && ts.isExpressionStatement(anchor);
  return { near: anchor, edits: insertBefore(first, code), mayBeFix };
}

function armIn(body: TS.Node, path: readonly TS.Node[], watchdog: Watchdog): Edits {
  const step = firstStepIn(body, path);
  const isArmed =
    step &&
    ts.isExpressionStatement(step) &&
    isCallOf(step.expression, /unref|setTimeout$/) &&
    step.getText().includes(TIMED_OUT);
  return isArmed ? undefined : insertAtFirstStep(body, path, watchdogCode(watchdog, step ?? body));
}

/** Declares the constant for a budget. */
export function budgetConstant(
  ms: number,
  limits: Pick<Shutdown, 'grace' | 'settings'>,
  users: Parameters<typeof constant>[3],
): Constant {
  return constant('SHUTDOWN_BUDGET_MS', ms, reasonFor(limits, ms), users);
}

/** The functions to arm a watchdog in. Empty where it needs a listener of its own. */
function homesOf(shutdown: Shutdown, path: readonly TS.Node[], registration: TS.Node): FunctionNode[] {
  const { handler, runs } = shutdown;
  // ESLint edits only the file that it lints, so another file is the last resort: for when a new listener might not be
  // seen to start together with this one.
  const home = homeOf(shutdown, path, registration, !runs.sawStartup);
  const inline = inlineListenersOf(handler);
  const everyListener = inline.length === handler.registrations.length ? inline : [];
  const homes = home ? [home] : everyListener;
  // A function that runs for SIGHUP and the like too may only reload for them, and the process must then live on.
  const others = [...handler.signals].filter((name) => !STOP_SIGNAL.test(name) && name !== runs.signal);
  const mayReload = others.length > 0 && (homes.length > 1 || /SIG[A-Z]/.test(homes[0]?.getText() ?? ''));
  return mayReload ? [] : homes;
}

/** Arms a watchdog ahead of a site. `mayBeFix` speaks only of the place. */
export function armWatchdog(
  ms: number,
  site: Site,
  shutdown: Shutdown,
  countAt: Watchdog['countAt'] = (at) => countOf(site, at),
): Change | undefined {
  const { handler, runs } = shutdown;
  const heard = listenerOf(runs.clean, handler)?.registration.node;
  // A framework runs its hooks in an order of its own, around its own drain, so only the signal comes before them all.
  const isHook =
    heard !== undefined &&
    ts.isCallExpression(heard) &&
    runs.sawStartup &&
    handler.registrations.every(ts.isMethodDeclaration);
  const registration = isHook
    ? heard
    : (handler.registrations.find((node) => node === heard) ?? handler.registrations[0]);
  if (!registration) return undefined;
  const path = pathOf(site, handler);
  const homes = isHook ? [] : homesOf(shutdown, path, registration);
  const [near = registration] = homes;
  const { name, edits } = budgetConstant(ms, shutdown, [near, ...homes, ...handler.registrations]);
  const watchdog = { limit: name, holdsProcess: holdsProcess(shutdown), countAt };
  const armed =
    homes.length > 0
      ? { near, edits: together(...homes.map(({ body }) => body && armIn(body, path, watchdog))), mayBeFix: true }
      : runs.sawStartup && inOwnListener(watchdog, registration, shutdown);
  return armed ? { ...armed, edits: together(edits, armed.edits), limitMs: ms } : undefined;
}
