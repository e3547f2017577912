import { ts, type TS } from '../../source/compiler.js';
import { declarationsOf } from '../../source/declarations.js';
import { Abrupt, after, bind, each, isThrow, throwing, type Outcome } from '../outcome.js';
import type { Scope } from '../scope.js';
import { likely, Unknown, type Value } from '../values.js';
import { callValue, from } from './calls.js';
import { chooseBranch } from './conditions.js';
import { evaluate } from './expressions.js';
import { executeConditionalLoop, executeForEach } from './loops.js';
import { declare } from './patterns.js';
import { awaiting } from './promises.js';
import { getProperty } from './properties.js';
import { readVariable, runDeclaration } from './variables.js';

type Executor = (node: never, scope: Scope) => Outcome<unknown>;

function dispose(scope: Scope): Outcome<unknown> {
  const { machine } = scope;
  return each(scope.disposables.toReversed(), ({ value, node, isAsync }) => {
    const method =
      value && ((isAsync && getProperty(machine, value, '@@asyncDispose')) || getProperty(machine, value, '@@dispose'));
    if (!method) return undefined;
    return bind(
      from(machine, node, () => callValue(machine, method, value, [])),
      (result) => isAsync && from(machine, node, () => awaiting(machine, result)),
    );
  });
}

/** Runs the statements of a block whose scope this is. */
export function executeAll(statements: readonly TS.Statement[], scope: Scope): Outcome<undefined> {
  return after(
    each(statements, (statement) => execute(statement, scope)),
    (ending) => (scope.disposables.length === 0 ? ending : bind(dispose(scope), () => ending)),
  );
}

function executeBlock(node: TS.Block, scope: Scope): Outcome<unknown> {
  if (declarationsOf(node).size === 0) return each(node.statements, (statement) => execute(statement, scope));
  return executeAll(node.statements, scope.child(node));
}

function executeTry(node: TS.TryStatement, scope: Scope): Outcome<unknown> {
  const { machine } = scope;
  const { tryBlock, catchClause, finallyBlock } = node;
  const caught = after(execute(tryBlock, scope), (ending): Outcome<unknown> => {
    if (!catchClause || !isThrow(ending)) return ending;
    machine.tell({ kind: 'caught' });
    const inner = scope.child(catchClause);
    const { variableDeclaration } = catchClause;
    return bind(variableDeclaration && declare(variableDeclaration, ending.value, inner), () =>
      execute(catchClause.block, inner),
    );
  });
  if (!finallyBlock) return caught;
  return after(caught, (ending) => {
    if (isThrow(ending)) machine.tell({ kind: 'unwinding' });
    return bind(execute(finallyBlock, scope), () => ending);
  });
}

function executeSwitch(node: TS.SwitchStatement, outer: Scope): Outcome<unknown> {
  const { clauses } = node.caseBlock;
  const scope = outer.child(node.caseBlock);
  function find(value: Value, index: number): Outcome<number> {
    const clause = clauses[index];
    if (!clause) return clauses.findIndex(ts.isDefaultClause);
    if (ts.isDefaultClause(clause)) return find(value, index + 1);
    return bind(evaluate(clause.expression, scope), (label) =>
      likely(label) === value ? index : find(value, index + 1),
    );
  }
  function choose(value: Value): Outcome<number> {
    if (!(value instanceof Unknown)) return find(value, 0);
    return scope.machine.phase.clause(scope.machine, value, clauses) ?? find(likely(value), 0);
  }
  const ran = bind(bind(evaluate(node.expression, outer), choose), (first) =>
    first < 0
      ? undefined
      : executeAll(
          clauses.slice(first).flatMap((clause) => clause.statements),
          scope,
        ),
  );
  return after(ran, (ending) => (isBreak(ending, undefined) ? undefined : ending));
}

export function isBreak(ending: unknown, label: string | undefined): boolean {
  return ending instanceof Abrupt && ending.kind === 'break' && ending.value === label;
}

function executeThrow(node: TS.ThrowStatement, scope: Scope): Outcome<unknown> {
  const { machine } = scope;

  if (!machine.phase.throws) return new Abrupt('return', new Unknown());
  return bind(evaluate(node.expression, scope), (error) => {
    machine.tell({ kind: 'throw', node, error });
    return throwing(error);
  });
}

function executorsByKind(): Executor[] {
  const kind = ts.SyntaxKind;
  const executors: Record<number, Executor> = {
    [kind.Block]: executeBlock,
    [kind.ExpressionStatement]: (node: TS.ExpressionStatement, scope) => evaluate(node.expression, scope),
    [kind.VariableStatement]: (node: TS.VariableStatement, scope) =>
      each(node.declarationList.declarations, (declaration) => runDeclaration(declaration, scope)),
    [kind.IfStatement]: (node: TS.IfStatement, scope) =>
      bind(chooseBranch(node.expression, node.thenStatement, node.elseStatement, scope), (holds) => {
        const branch = holds ? node.thenStatement : node.elseStatement;
        return branch && execute(branch, scope);
      }),
    [kind.ReturnStatement]: (node: TS.ReturnStatement, scope) =>
      bind(node.expression && evaluate(node.expression, scope), (value) => new Abrupt('return', value)),
    [kind.ThrowStatement]: executeThrow,
    [kind.BreakStatement]: (node: TS.BreakStatement) => new Abrupt('break', node.label?.text),
    [kind.ContinueStatement]: (node: TS.ContinueStatement) => new Abrupt('continue', node.label?.text),
    [kind.LabeledStatement]: (node: TS.LabeledStatement, scope) =>
      after(execute(node.statement, scope), (ending) => (isBreak(ending, node.label.text) ? undefined : ending)),
    [kind.TryStatement]: executeTry,
    [kind.SwitchStatement]: executeSwitch,
    [kind.WhileStatement]: executeConditionalLoop,
    [kind.DoStatement]: executeConditionalLoop,
    [kind.ForStatement]: executeConditionalLoop,
    [kind.ForOfStatement]: executeForEach,
    [kind.ForInStatement]: executeForEach,
    // A class is made when it is first used, unless making it does something.
    [kind.ClassDeclaration]: (node: TS.ClassDeclaration, scope) =>
      node.name && node.members.some(ts.isClassStaticBlockDeclaration) && readVariable(scope, node.name.text),
    [kind.WithStatement]: (node: TS.WithStatement, scope) =>
      scope.machine.gap(node, 'A `with` statement is not followed.'),
  };
  return Object.assign([], executors);
}

let executors: Executor[] | undefined;

/** Runs a statement. Declarations that are not listed need no running: they are found when their names are used. */
export function execute(node: TS.Statement, scope: Scope): Outcome<unknown> {
  scope.machine.step();
  return (executors ??= executorsByKind())[node.kind]?.(node as never, scope);
}
