import { ts, type TS } from '../../source/compiler.js';
import { Abrupt, after, bind, each, type Outcome } from '../outcome.js';
import type { Scope } from '../scope.js';
import type { Turn } from '../seam.js';
import { List, Thing, Unknown, type Value } from '../values.js';
import { test } from './conditions.js';
import { evaluate } from './expressions.js';
import { cursorOver, DONE, type Cursor } from './iteration.js';
import { assign, declare } from './patterns.js';
import { awaiting } from './promises.js';
import { ownKeys } from './properties.js';
import { execute, isBreak } from './statements.js';
import { runDeclaration } from './variables.js';

type ConditionalLoop = TS.WhileStatement | TS.DoStatement | TS.ForStatement;

function runLoopBody(node: TS.IterationStatement, scope: Scope): Outcome<boolean> {
  const label = ts.isLabeledStatement(node.parent) ? node.parent.label.text : undefined;
  return after(execute(node.statement, scope), (ending) => {
    if (!(ending instanceof Abrupt)) return true;
    if (ending.kind === 'continue' && (ending.value === undefined || ending.value === label)) return true;
    return isBreak(ending, undefined) ? false : ending;
  });
}

export function executeConditionalLoop(node: ConditionalLoop, outer: Scope): Outcome<unknown> {
  const { machine } = outer;
  const isFor = ts.isForStatement(node);
  const scope = isFor ? outer.child(node) : outer;
  const condition = isFor ? node.condition : node.expression;

  const holds = (index: number): Outcome<boolean> => !condition || test(condition, scope, { loop: node, turn: index });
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
  return bind<unknown, undefined>(prepared, () => machine.phase.loop(machine, { node, turn, over: 'condition' }));
}

function runForEach(node: TS.ForInOrOfStatement, cursor: Cursor, outer: Scope, isAsync: boolean): Outcome<undefined> {
  const { machine } = outer;
  const { initializer } = node;
  const entry = machine.context;
  function visit(item: Value): Outcome<boolean> {
    const scope = outer.child(node);

    if (!cursor.isEndless) machine.stack.moveTo(machine.phase.nextItem(machine, entry));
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
  return machine.phase.loop(machine, { node, turn, over: cursor.isEndless ? 'iterator' : 'items' });
}

function keysOf(source: Value): Value {
  return source instanceof Thing ? new List(ownKeys(source)) : new Unknown();
}

export function executeForEach(node: TS.ForInOrOfStatement, scope: Scope): Outcome<unknown> {
  const { machine } = scope;
  const isAsync = ts.isForOfStatement(node) && node.awaitModifier !== undefined;
  return bind(evaluate(node.expression, scope), (source) => {
    const items = ts.isForOfStatement(node) ? source : keysOf(source);
    return runForEach(node, cursorOver(machine, items, isAsync ? node.expression : undefined), scope, isAsync);
  });
}
