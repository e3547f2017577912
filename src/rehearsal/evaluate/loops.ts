import { ts, type TS } from '../../source/compiler.js';
import { enclosingFunction } from '../../source/syntax.js';
import type { Context, WaitingLoop } from '../context.js';
import { awaitsReadiness, isCountedLoop, mayWaitIn, type Leaning } from '../guesses/branches.js';
import { LIMITS } from '../limits.js';
import { Abrupt, Suspension, after, bind, each, type Outcome } from '../outcome.js';
import { endPolling } from '../polling.js';
import { awaiting } from '../promises.js';
import type { Scope } from '../scope.js';
import { List, Thing, Unknown, nextSerial, type Value } from '../values.js';
import { pullForEver } from '../work/pulling-loops.js';
import { test } from './conditions.js';
import { evaluate } from './expressions.js';
import { DONE, cursorOver, type Cursor } from './iteration.js';
import { assign, declare } from './patterns.js';
import { ownKeys } from './properties.js';
import { execute, isBreak } from './statements.js';
import { runDeclaration } from './variables.js';

/** One turn of a loop. It gives whether there is another. */
export type Turn = (index: number) => Outcome<boolean>;

type ConditionalLoop = TS.WhileStatement | TS.DoStatement | TS.ForStatement;

function runLoopBody(node: TS.IterationStatement, scope: Scope): Outcome<boolean> {
  const label = ts.isLabeledStatement(node.parent) ? node.parent.label.text : undefined;
  return after(execute(node.statement, scope), (ending) => {
    if (!(ending instanceof Abrupt)) return true;
    if (ending.kind === 'continue' && (ending.value === undefined || ending.value === label)) return true;
    return isBreak(ending, undefined) ? false : ending;
  });
}

function turnLimitOf(node: TS.IterationStatement, { phase }: Context, mayNotEnd: boolean): number {
  if (phase === 'work') return LIMITS.jobTurns;
  return !mayNotEnd && (phase === 'shutdown' || ts.isForOfStatement(node)) ? LIMITS.loopTurns : LIMITS.waitingTurns;
}

/** Takes turns. A loop from before the signal that may not end, and has waited once, is handed over as a puller. */
function takeTurns(node: TS.IterationStatement, scope: Scope, turn: Turn, mayNotEnd: boolean): Outcome<undefined> {
  const { machine } = scope;
  const entry = machine.context;
  const pulls = mayNotEnd && entry.phase !== 'shutdown' && !enclosingFunction(node)?.asteriskToken;
  const turnLimit = turnLimitOf(node, entry, mayNotEnd);
  const endsAfterOneTurn = entry.phase === 'startup' && awaitsReadiness(node);
  function leave(turns: number): undefined {
    if (machine.isShuttingDown) machine.gap(node, `This loop was taken to end after ${turns} turns.`);
    return undefined;
  }
  function takeFrom(first: number, unpaced: number): Outcome<undefined> {
    // A loop that sleeps is paced by the clock. One that only ever waits for replies has shown all that it does.
    if (mayNotEnd && unpaced > LIMITS.waitingTurns) return leave(LIMITS.waitingTurns);
    if (entry.phase === 'work' && first >= turnLimit) return undefined;
    const { cause } = machine;
    for (let index = first; index < first + turnLimit; index++) {
      const again = turn(index);
      if (again === true) continue;
      if (!(again instanceof Suspension)) return again === false ? undefined : again;
      return bind(again, (goesOn) => {
        if (!goesOn || endsAfterOneTurn) return undefined;
        if (pulls) return pullForEver(machine, node, entry, turn, index + 1);
        return takeFrom(index + 1, machine.cause === cause ? unpaced + 1 : 0);
      });
    }
    return leave(turnLimit);
  }
  return takeFrom(0, 0);
}

/** On the shutdown path, a loop that waits may be polling for work to finish. */
function whileWaiting(node: TS.IterationStatement, scope: Scope, act: () => Outcome<undefined>): Outcome<undefined> {
  const { machine } = scope;
  const run = machine.shutdownRun;
  if (!run || !mayWaitIn(node)) return act();
  const { loop: outer, site } = machine.context;
  const loop: WaitingLoop = { site: { node, caller: site }, born: nextSerial(), executor: machine.context.executor };
  machine.context = { ...machine.context, loop };
  const outcome = act();
  const sawSpent = run.events.some(({ kind, order }) => kind === 'spent-budget' && order > loop.born);
  if (!(outcome instanceof Suspension) && (run.sawBusy.serial > loop.born || sawSpent))
    run.note({ kind: 'skipped-wait' }, loop.site);
  return after(outcome, (ending) => {
    endPolling(run, loop.wait);
    machine.context = { ...machine.context, loop: outer };
    return ending;
  });
}

export function executeConditionalLoop(node: ConditionalLoop, outer: Scope): Outcome<unknown> {
  const { machine } = outer;
  const isFor = ts.isForStatement(node);
  const scope = isFor ? outer.child(node) : outer;
  const condition = isFor ? node.condition : node.expression;

  function lean(index: number): Leaning {
    if (!mayWaitIn(node) || isCountedLoop(node)) return { holds: index === 0, strength: 'firm' };
    return machine.isShuttingDown ? { holds: true, strength: 'polling' } : { holds: index === 0, strength: 'weak' };
  }
  const holds = (index: number): Outcome<boolean> => !condition || test(condition, scope, () => lean(index));
  const body = (): Outcome<boolean> => {
    if (!isFor) return runLoopBody(node, scope);
    // Each turn has its own copy of the counters, for the closures made in it.
    const own = outer.child(node);
    const copy = (source: Scope, target: Scope): void =>
      source.slots.forEach((value, name) => machine.journal.put(target.slots, name, value));
    copy(scope, own);
    return bind(runLoopBody(node, own), (goesOn) => {
      copy(own, scope);
      return goesOn && bind(node.incrementor && evaluate(node.incrementor, scope), () => true);
    });
  };
  const turn: Turn = ts.isDoStatement(node)
    ? (index) => bind(body(), (goesOn) => goesOn && holds(index + 1))
    : (index) => bind(holds(index), (goesOn) => goesOn && body());

  const initializer = isFor ? node.initializer : undefined;
  const prepared =
    initializer && ts.isVariableDeclarationList(initializer)
      ? each(initializer.declarations, (declaration) => runDeclaration(declaration, scope))
      : initializer && evaluate(initializer, scope);
  return bind<unknown, undefined>(prepared, () =>
    whileWaiting(node, scope, () => takeTurns(node, scope, turn, !isCountedLoop(node))),
  );
}

function runForEach(node: TS.ForInOrOfStatement, cursor: Cursor, outer: Scope, isAsync: boolean): Outcome<undefined> {
  const { machine } = outer;
  const { initializer } = node;
  const { timers } = machine.context;
  function visit(item: Value): Outcome<boolean> {
    const scope = outer.child(node);
    // The same timer for another item is not a timer that recurs.
    if (!cursor.isEndless && machine.context.timers !== timers) machine.context = { ...machine.context, timers };
    const bound = ts.isVariableDeclarationList(initializer)
      ? declare(initializer.declarations[0] as TS.VariableDeclaration, item, scope)
      : assign(initializer, item, scope, node);
    return after(
      bind(bound, () => runLoopBody(node, scope)),
      (ending) => ending === true || bind(cursor.close?.(), () => ending),
    );
  }
  const turn: Turn = (index) =>
    bind(
      cursor.next(index),
      (item) => item !== DONE && (isAsync && !cursor.isEndless ? bind(awaiting(machine, item), visit) : visit(item)),
    );
  return takeTurns(node, outer, turn, cursor.isEndless ?? false);
}

function keysOf(source: Value): Value {
  return source instanceof Thing ? new List(ownKeys(source)) : new Unknown();
}

export function executeForEach(node: TS.ForInOrOfStatement, scope: Scope): Outcome<unknown> {
  const { machine } = scope;
  const isAsync = ts.isForOfStatement(node) && node.awaitModifier !== undefined;
  return bind(evaluate(node.expression, scope), (source) => {
    const items = ts.isForOfStatement(node) ? source : keysOf(source);
    const cursor = cursorOver(machine, items, isAsync);
    const act = (): Outcome<undefined> => runForEach(node, cursor, scope, isAsync);
    return isAsync && cursor.isEndless ? whileWaiting(node, scope, act) : act();
  });
}
