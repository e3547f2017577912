/**
 * Start-up shows a program before it has done any work, but the signal comes in the middle of work.
 * So when the shutdown reads state from before the signal, that state is widened by what the file's other functions
 * do to it: an unset variable gets its value, an empty collection an element, and a counter or flag says "busy".
 */
import { suggests } from '../../guesses/suggests.js';
import type { Context } from '../../interpreter/context.js';
import { ofDeclaredType, refineByType } from '../../interpreter/evaluate/declared-types.js';
import { ownKeys } from '../../interpreter/evaluate/properties.js';
import { valueNow } from '../../interpreter/evaluate/variables.js';
import type { Machine } from '../../interpreter/machine.js';
import { scopeAround, type Scope } from '../../interpreter/scope.js';
import {
  Callable,
  isNullish,
  isPrimitive,
  List,
  membersOf,
  PromiseObject,
  Table,
  Thing,
  Unknown,
  type Holder,
  type Value,
} from '../../interpreter/values.js';
import { ts, type TS } from '../../source/compiler.js';
import { declarationsOf } from '../../source/declarations.js';
import { contains, enclosingFunction, isFunction, isPromiseType, runsAny, unwrap } from '../../source/syntax.js';
import type { Handler } from '../../timeline/timeline.js';
import { LIMITS } from '../limits.js';
import { STARTUP, WORK } from '../notes.js';
import { isExitCall } from '../phases/branches.js';
import { noteGauge } from '../polling.js';
import type { Run } from '../run.js';
import { isChangedByWork } from './reads-and-writes.js';
import { keepWrites, writesOf, type Writes } from './write-index.js';

/** A variable or property that the shutdown is reading. */
interface Cell {
  readonly machine: Machine;
  readonly run: Run;
  readonly holder: Holder;
  readonly name: string;
  readonly writes: Writes;
  /** The function that reads it. */
  readonly reader: TS.Node | undefined;
  /** A scope in which code near a write can be evaluated. */
  readonly scopeOf: (write: TS.Node) => Scope | undefined;
  readonly declaration: TS.VariableDeclaration | TS.PropertyDeclaration | undefined;
}

function isInListener(write: TS.Node, { registrations }: Handler): boolean {
  return registrations.some((call) => ts.isCallExpression(call) && contains(call, write));
}

/** Whether a write is in code that is neither running now nor known to be the shutdown's. */
function isElsewhere({ machine, reader }: Cell, write: TS.Node): boolean {
  if (machine.recorder.isShutdownAssignment(write) || (reader && contains(reader, write))) return false;

  return !machine.signals.listeners.some(
    ({ handler }) => handler && handler.library === undefined && isInListener(write, handler),
  );
}

/** Start-up that was followed in full has not run a method that nothing calls. */
function mayHaveRun(cell: Cell, write: TS.Node): boolean {
  const { startup, program } = cell.machine;
  return (
    enclosingFunction(write) !== undefined && isElsewhere(cell, write) && !(startup.isWhole && program.isDead(write))
  );
}

function evaluateElsewhere(cell: Cell, node: TS.Expression, context: Context): Value {
  const scope = cell.scopeOf(node);
  let value: Value = new Unknown();
  if (scope)
    cell.machine.allowance.withinSteps(5 * LIMITS.jobSteps, () => void (value = valueNow(node, scope, context)));
  return value;
}

function fill({ journal }: Machine, collection: List | Table, elements: readonly Value[]): void {
  if (collection instanceof List) return journal.set(collection, 'items', elements);
  const entries = elements.map((element) => [collection.isSet ? element : new Unknown(), element] as const);
  journal.set(collection, 'entries', new Map(entries));
}

function isPolling({ context, recorder: { cause } }: Machine): boolean {
  return context.notes.loop !== undefined || (cause !== undefined && (cause.timer.polls || cause.timer.repeats));
}

/** Gives an empty collection the element that a call elsewhere would add. A gauge is one that work adds to and takes from. */
function addElement(cell: Cell, collection: List | Table, addition: TS.CallExpression, isGauge: boolean): void {
  const { machine } = cell;
  machine.journal.put(collection.slots, '@@widened', true);
  const node = addition.arguments.at(-1) as TS.Expression;
  const element = evaluateElsewhere(cell, ts.isSpreadElement(node) ? node.expression : node, isGauge ? WORK : STARTUP);
  // A job that nobody is seen to start is in flight, but a function that nobody is seen to register is no function at all.
  if (isGauge && (element instanceof Unknown || element instanceof PromiseObject))
    fill(machine, collection, [new Unknown({ isPending: true })]);
  else if (element instanceof Unknown && !element.facts.call && !element.facts.isForeign)
    noteUnseenElements(cell, collection, addition);
  else fill(machine, collection, [element]);
}

function widenCollection(cell: Cell, collection: List | Table): void {
  const { machine, run, writes } = cell;
  if (collection.born > run.born || run.written.has(collection, '')) return;
  const addition = writes.additions.find((call) => mayHaveRun(cell, call));
  const isGauge = addition !== undefined && writes.removals.some((removal) => isElsewhere(cell, removal));
  const isUsedByWork = isChangedByWork(collection, '');
  if (isGauge || isUsedByWork) noteGauge(machine, collection, '');
  if ((isGauge || isUsedByWork) && machine.jobs.piece) return;
  if (isGauge && !machine.jobs.isBusy && isPolling(machine)) return fill(machine, collection, []);
  const needsElement = membersOf(collection).length === 0 && !collection.has('@@widened');
  if (addition && needsElement && (machine.jobs.isBusy || !isUsedByWork))
    addElement(cell, collection, addition, isGauge);
}

function noteUnseenElements({ machine, run, name }: Cell, collection: Holder, addition: TS.Node): void {
  // Work that is followed may have swapped the collection that it fills for a new one.
  if (machine.jobs.interactions.isFilledByWork(collection) || machine.jobs.piece?.backlog?.list === collection) return;
  run.note({ kind: 'unseen', name, isOpaque: true });
  // Until all work has been followed, some may yet turn out to fill it.
  if (run.scenario.probes)
    machine.gap(
      addition,
      `Nothing is seen to add to \`${name}\` before the signal, so the shutdown was checked with it empty.`,
    );
}

function setsTrue({ right }: TS.BinaryExpression): boolean {
  return unwrap(right).kind === ts.SyntaxKind.TrueKeyword;
}

/** Whether the function that makes an assignment undoes it later, so that the value lasts for one piece of work. */
function isPassing({ writes }: Cell, set: TS.Node): boolean {
  const owner = enclosingFunction(set);
  const undoes = (unset: TS.Node): boolean =>
    owner !== undefined && contains(owner, unset) && unset.pos > set.pos && !isLeftToCaller(unset, owner);
  return writes.unsets.some(undoes);
}

/** Whether code is in a `stop` function, or the like, that `owner` returns. */
function isLeftToCaller(node: TS.Node, owner: TS.Node): boolean {
  const inner = enclosingFunction(node);
  if (!inner || inner === owner) return false;
  const member = ts.isPropertyAssignment(inner.parent) ? inner.parent : inner;
  return ts.isReturnStatement((ts.isObjectLiteralExpression(member.parent) ? member.parent : member).parent);
}

function isBusyFlag(cell: Cell): boolean {
  const set = cell.writes.sets.find((one) => isPassing(cell, one) && setsTrue(one) && isElsewhere(cell, one));
  if (set) cell.run.widenedFrom.add(set);
  return set !== undefined;
}

/** Whether a flag says that the service has started, by its name or by being set on the way to starting intake. */
function isRaisedByStart(cell: Cell): boolean {
  const { machine, run, name, writes } = cell;
  const set = writes.sets.find(
    (one) =>
      setsTrue(one) && isElsewhere(cell, one) && (suggests('started', name) || machine.program.startsIntakeAfter(one)),
  );
  if (set) run.widenedFrom.add(set);
  return set !== undefined;
}

/** Whether a promise is kept for good for what it gives, as in `client ??= connect()`, and so stands for no work. */
function isMadeOnFirstUse(cell: Cell, set: TS.BinaryExpression): boolean {
  const givesNothing = ['void', 'unknown', 'any', 'never', 'undefined'].some((result) =>
    cell.declaration?.type?.getText().startsWith(`Promise<${result}`),
  );
  return set.operatorToken.kind !== ts.SyntaxKind.EqualsToken && !givesNothing && !isPassing(cell, set);
}

/** What an assignment that start-up was not seen to run would have stored. */
function valueSetBy(cell: Cell, set: TS.BinaryExpression): Value {
  const { declaration } = cell;
  const value = evaluateElsewhere(cell, set.right, ts.isAwaitExpression(unwrap(set.right)) ? STARTUP : WORK);
  if (value instanceof PromiseObject && isPassing(cell, set)) return new Unknown({ isPending: true });
  if (!(value instanceof Unknown)) return value;

  const scope = cell.scopeOf(set);
  let typed: Value = value;
  if (isPromiseType(declaration?.type))
    typed = new Unknown(
      isMadeOnFirstUse(cell, set) ? { isSettled: true, isForeign: value.facts.isForeign } : { isPending: true },
    );
  else if (declaration?.type && scope)
    typed = value.facts.isForeign ? refineByType(value, declaration, scope) : ofDeclaredType(declaration, scope);
  if (typed instanceof Unknown) typed.assumed = true;
  return typed;
}

function looksBusy({ jobs }: Machine): boolean {
  return !jobs.piece && jobs.isBusy;
}

function widenUnset(cell: Cell, value: null | undefined): Value {
  const { machine, run, holder, name, writes } = cell;
  const set = writes.sets.find((candidate) => mayHaveRun(cell, candidate));
  if (!set || (!looksBusy(machine) && (isChangedByWork(holder, name) || isPassing(cell, set)))) return value;
  // A made-up job beside a real piece of work would take what that piece has queued.
  if (machine.jobs.piece?.hasPutOff && machine.jobs.interactions.assignments.has(set)) return value;

  run.widenedFrom.add(set);
  const widened = valueSetBy(cell, set);
  if (isPassing(cell, set)) noteGauge(machine, holder, name);
  else machine.journal.put(holder.slots, name, widened);
  return widened;
}

/** Whether the reader exits once the count is zero, and is left to be called again as each job ends. */
function exitsWhenIdle({ machine, reader, name }: Cell): boolean {
  if (!reader || machine.notes.loop || machine.recorder.cause || !runsAny(reader, isExitCall)) return false;
  // An exit that follows whatever the count says is no such exit.
  const decidesExit = (node: TS.Node): boolean =>
    ts.isIfStatement(node) &&
    runsAny(node.expression, (part) => ts.isMemberName(part) && part.text === name) &&
    runsAny(node, (part) => isExitCall(part) || ts.isReturnStatement(part));
  return runsAny(reader, decidesExit);
}

function countsWork(cell: Cell): boolean {
  const { rises, falls } = cell.writes;
  return rises.some((rise) => isElsewhere(cell, rise)) && falls.length > 0;
}

/** Whether a value is an object of numbers alone, which may count each kind of work. */
function isTally(value: Value): value is Thing {
  const counts = value instanceof Thing ? ownKeys(value).map((key) => value.slots.get(key)) : [];
  return counts.length > 0 && counts.every((count) => typeof count === 'number');
}

function widenTally(cell: Cell, tally: Thing): void {
  const { machine, run } = cell;
  if (!countsWork(cell)) return;
  for (const key of ownKeys(tally).filter((one) => !run.written.has(tally, one))) {
    noteGauge(machine, tally, key);
    machine.journal.put(tally.slots, key, machine.jobs.isBusy ? Math.max(tally.slots.get(key) as number, 1) : 0);
  }
}

/** A piece of work that is followed really raises its counters and flags, so they are left as they are. */
function widenBesidePiece(cell: Cell, value: Value): Value {
  if (value instanceof List || value instanceof Table) widenCollection(cell, value);
  else if (isNullish(value)) return widenUnset(cell, value);
  return value === false && !isChangedByWork(cell.holder, cell.name) && !isBusyFlag(cell)
    ? isRaisedByStart(cell)
    : value;
}

/** Whether the shutdown polls for other work to clear a flag or sum that work has raised, as a periodic flush does. */
function isClearedInTime(cell: Cell): boolean {
  const { machine, holder, name, writes } = cell;
  const isPolled = isPolling(machine) && isChangedByWork(holder, name);
  return isPolled && writes.unsets.some((unset) => isElsewhere(cell, unset));
}

function widen(cell: Cell, value: Value): Value {
  const { machine, run, holder, name } = cell;
  if (machine.jobs.piece) return widenBesidePiece(cell, value);
  if (value instanceof List || value instanceof Table) widenCollection(cell, value);
  else if (isTally(value)) widenTally(cell, value);
  else if (typeof value === 'number' && countsWork(cell)) {
    noteGauge(machine, holder, name);
    if (machine.jobs.isBusy && exitsWhenIdle(cell)) {
      run.note({ kind: 'woken' });
      run.note({ kind: 'unseen', name, isOpaque: true });
    }
    return machine.jobs.isBusy ? Math.max(value, 1) : 0;
  } else if (typeof value === 'boolean' && isBusyFlag(cell)) {
    noteGauge(machine, holder, name);
    return machine.jobs.isBusy;
  } else if (value && isClearedInTime(cell)) {
    if (!machine.jobs.isBusy) return typeof value === 'number' ? 0 : false;
  } else if (value === false) {
    return isRaisedByStart(cell);
  } else if (isNullish(value)) return widenUnset(cell, value);
  return value;
}

/** The shutdown may keep a collection that work fills in a variable of its own. */
function readByOtherName(machine: Machine, collection: List | Table): void {
  const isMadeUp = membersOf(collection).some((member) => member instanceof Unknown && member.facts.isPending);
  if (isMadeUp || isChangedByWork(collection, '')) noteGauge(machine, collection, '');
  if (isMadeUp && !machine.jobs.isBusy && isPolling(machine)) fill(machine, collection, []);
}

/** The run, if the shutdown is reading something that may need widening. */
function runFor(machine: Machine, holder: Holder, name: string, value: Value): Run | undefined {
  const run = machine.run as Run;
  // Before start-up is over, what it has not set really is unset.
  if (value instanceof Callable || run.scenario.interrupts) return undefined;
  if (holder.born > run.born) {
    if ((value instanceof List || value instanceof Table) && value.born < run.born) readByOtherName(machine, value);
    return undefined;
  }
  machine.jobs.interactions.noteShutdownRead(holder, name);
  if (value instanceof List || value instanceof Table) machine.jobs.interactions.noteShutdownRead(value, '');
  if (run.written.has(holder, name)) return undefined;
  if (isChangedByWork(holder, name) && !(value instanceof PromiseObject && value.state !== 'pending'))
    noteGauge(machine, holder, name);
  const isCollection = value instanceof List || value instanceof Table || isTally(value);
  return isCollection || (isPrimitive(value) && typeof value !== 'string') ? run : undefined;
}

/** `const { jobs } = require(…)` is a second variable for a collection that the other file fills. */
function homeOf(holder: Scope, name: string, value: Value): Scope {
  const declared = (value instanceof List || value instanceof Table) && declarationsOf(holder.node).get(name);
  if (!declared || !ts.findAncestor(declared, ts.isVariableDeclaration)?.initializer?.getText().startsWith('require('))
    return holder;
  const scopes = [...holder.machine.modules.values()].map(({ scope }) => scope);
  const makes = (scope: Scope): boolean =>
    scope !== holder &&
    scope.slots.get(name) === value &&
    Boolean(writesOf(scope.node.getSourceFile(), name)?.additions.length);
  return scopes.find(makes) ?? holder;
}

export function widenVariable(reading: Scope, holder: Scope, name: string, value: Value): Value {
  const { machine } = holder;
  const run = runFor(machine, holder, name, value);
  const owner = run ? homeOf(holder, name, value) : holder;
  const all = run && writesOf(owner.node.getSourceFile(), name);
  if (!run || !all) return value;
  const own = (write: TS.Node): boolean =>
    ts.findAncestor(write, (outer) => declarationsOf(outer).has(name)) === owner.node;
  const writes = keepWrites(all, own);
  const declared = declarationsOf(owner.node).get(name);
  const declaration = declared && ts.isVariableDeclaration(declared) ? declared : undefined;
  return widen(
    {
      machine,
      run,
      holder: owner,
      name,
      writes,
      reader: reading.born > run.born ? ts.findAncestor(reading.node, isFunction) : undefined,
      declaration,
      scopeOf: (write) => scopeAround(write, owner),
    },
    value,
  );
}

export function widenProperty(machine: Machine, holder: Thing, name: string, value: Value, at: TS.Node): Value {
  const run = runFor(machine, holder, name, value);
  const { origin } = holder;
  if (!run || !origin) return value;
  // A class may be read through a method that it inherits from another file.
  const isOwnRead = ts.isPropertyAccessExpression(at) && at.expression.kind === ts.SyntaxKind.ThisKeyword;
  const home = (isOwnRead && ts.findAncestor(at, ts.isClassLike)) || origin;
  const all = writesOf(home.getSourceFile(), `.${name}`);
  if (!all) return value;
  const own = (write: TS.Node): boolean =>
    ts.isClassLike(home) ? contains(home, write) : !ts.findAncestor(write, ts.isClassLike) || holder.has(name);
  if (!ts.isClassLike(home) && !ts.isSourceFile(home) && !holder.has(name) && !holder.prototype) return value;
  const writes = keepWrites(all, own);
  const members = ts.isClassLike(home) ? home.members.filter(ts.isPropertyDeclaration) : [];
  const declaration = members.find((member) => member.name.getText() === name);
  const module = machine.modules.get(home.getSourceFile().fileName);
  const scopeOf = (write: TS.Node): Scope | undefined => module && scopeAround(write, module.scope, holder);
  return widen({ machine, run, holder, name, writes, reader: enclosingFunction(at), declaration, scopeOf }, value);
}
