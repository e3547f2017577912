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
import { eventsOf, listenerOf, type Shutdown } from '../../../src/timeline/shutdown.js';
import { awaits, callbackOf, exitIn, inlineListenersOf, isCallOf, isExit, isListening, isLog } from './calls.js';
import { insertBefore, together, type Edits } from './edits.js';
import { firstStepIn, insertAtFirstStep, isPreamble } from './first-step.js';
import { freshName, globalAt, isDeno } from './names.js';
import { pathOf } from './paths.js';
import type { Change } from './proposal.js';
import { isShared } from './sharing.js';
import { siblingsOf, statementOf, statementsIn } from './statements.js';
import { literal, type Code } from './style.js';
import { logTimeout, TIMED_OUT } from './timeout-log.js';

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

function watchdogCode(ms: number, at: TS.Node): Code {
  const start = `${globalAt('setTimeout', at)}(() => {`;
  const log = logTimeout(at);
  return isDeno(at)
    ? [`Deno.unrefTimer(${start}`, [log, 'Deno.exit(1);'], `}, ${ms}));`]
    : [start, [log, `${globalAt('process', at)}.exit(1);`], `}, ${ms}).unref();`];
}

/** Whether a listener does no more than log and hand over to one function. */
function onlyForwards({ body }: FunctionNode): boolean {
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
function inOwnListener(ms: number, registration: TS.Node, { handler, runs }: Shutdown): Change | undefined {
  const anchor = statementOf(registration);
  const isArmed = siblingsOf(anchor).some(
    (one) => one.getText().includes(TIMED_OUT) && /process\.once\(/.test(one.getText()),
  );
  if (isArmed || isDeno(anchor) || ts.isMethodDeclaration(registration)) return undefined;
  const listen = (signal: string): Code => [
    `${globalAt('process', anchor)}.once(${signal}, () => {`,
    watchdogCode(ms, anchor),
    '});',
  ];
  const statements = handler.registrations.map(statementOf);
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
  const isSafe = signal !== undefined && !isRemoved && ts.isExpressionStatement(anchor);
  return { near: anchor, edits: insertBefore(first, code), isSafe };
}

function armIn(body: TS.Node, path: readonly TS.Node[], ms: number): Edits {
  const step = firstStepIn(body, path);
  const isArmed =
    step && ts.isExpressionStatement(step) && isCallOf(step.expression, /unref/) && step.getText().includes(TIMED_OUT);
  return isArmed ? undefined : insertAtFirstStep(body, path, watchdogCode(ms, step ?? body));
}

/** Arms a watchdog ahead of a site. `isSafe` speaks only of the place. */
export function armWatchdog(ms: number, site: Site, shutdown: Shutdown): Change | undefined {
  const { handler, runs } = shutdown;
  const heard = listenerOf(runs.clean, handler)?.registration.node;
  const registration = handler.registrations.find((node) => node === heard) ?? handler.registrations[0];
  if (!registration) return undefined;
  const path = pathOf(site, handler);
  // ESLint edits only the file that it lints, so another file is the last resort: for when a new listener might not be
  // seen to start together with this one.
  const home = homeOf(shutdown, path, registration, !runs.sawStartup);
  const inline = inlineListenersOf(handler);
  const everyListener = inline.length === handler.registrations.length ? inline : [];
  const homes = home ? [home] : everyListener;
  const [near] = homes;
  // A function that runs for SIGHUP and the like too may only reload for them, and the process must then live on.
  const others = [...handler.signals].filter((name) => !STOP_SIGNAL.test(name) && name !== runs.signal);
  const mayReload = others.some((name) => homes.length > 1 || near?.getText().includes(name));
  if (!near || mayReload) return runs.sawStartup ? inOwnListener(ms, registration, shutdown) : undefined;
  return { near, edits: together(...homes.map(({ body }) => body && armIn(body, path, ms))), isSafe: true };
}
