// Where a listener's real work begins.
import { ts, type TS } from '../../../src/source/compiler.js';
import { contains, runsAny } from '../../../src/source/syntax.js';
import { awaits, isLog, mayLeave } from './calls.js';
import { insertAtEnd, insertBefore, type Edits } from './edits.js';
import type { Code } from './style.js';

/** A guard against a second run, the setting of its flag, or a first log line. */
export function isPreamble(statement: TS.Statement): boolean {
  if (awaits(statement)) return false;
  if (ts.isIfStatement(statement)) return !statement.elseStatement && mayLeave(statement.thenStatement);
  return isLog(statement) || !runsAny(statement, ts.isCallOrNewExpression);
}

/** The first statement of a body that does real work: one that the path runs through, at the latest. */
export function firstStepIn(body: TS.Node, path: readonly TS.Node[]): TS.Node | undefined {
  if (!ts.isBlock(body)) return body;
  const step = body.statements.find((one) => !isPreamble(one) || path.some((node) => contains(one, node)));
  const isWhole = step && step === body.statements.at(-1) && ts.isIfStatement(step) && !step.elseStatement;
  return isWhole && !awaits(step.expression) ? firstStepIn(step.thenStatement, path) : step;
}

export function insertAtFirstStep(body: TS.Node, path: readonly TS.Node[], code: Code): Edits {
  const step = firstStepIn(body, path);
  return step ? insertBefore(step, code) : insertAtEnd(body, code);
}
