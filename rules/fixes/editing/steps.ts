// The statements that can be moved as one step of a shutdown.
import { ts, type TS } from '../../../src/source/compiler.js';
import type { Site } from '../../../src/source/site.js';
import { contains, enclosingFunction, isFunction, lastName } from '../../../src/source/syntax.js';
import type { Handler } from '../../../src/timeline/timeline.js';
import { awaits } from './calls.js';
import { meansTheSameAt } from './names.js';
import { passesThrough, pathOf } from './paths.js';
import { siblingsOf, statementOf } from './statements.js';

/** `timer = undefined`, which often follows a stop and belongs with it. */
const CLEARS_HOLDER = /^[\w.#$]+ = (null|undefined);?$/;

/** The statement that does what a node does and nothing else, with the `if` or loop that only serves it. */
export function stepOf(node: TS.Node): TS.Node | undefined {
  let step = statementOf(node);
  if (!ts.isExpressionStatement(step) && !ts.isCallExpression(step)) return undefined;
  for (;;) {
    const isOnly =
      ts.isBlock(step.parent) && siblingsOf(step).every((one) => one === step || CLEARS_HOLDER.test(one.getText()));
    const outer = isOnly ? step.parent.parent : step.parent;
    if ((ts.isIfStatement(outer) && !outer.elseStatement) || ts.isForOfStatement(outer)) step = outer;
    else if (isFunction(outer) && ts.isCallExpression(outer.parent) && lastName(outer.parent.expression) === 'forEach')
      step = statementOf(outer.parent);
    else return siblingsOf(step).length > 0 ? step : undefined;
  }
}

/** A step that comes too late, and the statement of the wait that it should come before. */
export interface LateStep {
  readonly step: TS.Node;
  readonly anchor: TS.Node;
}

/** Whether a step would take an `await` out of its function, to one that may not allow it. */
export function wouldStrandAwait({ step, anchor }: LateStep): boolean {
  return awaits(step) && enclosingFunction(step) !== enclosingFunction(anchor);
}

/** Finds where a step follows a wait in one function, or in the wait's callback, and could stand before it instead. */
export function findLateStep(steps: readonly TS.Node[], wait: Site, handler: Handler): LateStep | undefined {
  const isBranch = (node: TS.Node): boolean =>
    ts.isIfStatement(node) || ts.isCatchClause(node) || ts.isCaseBlock(node) || ts.isIterationStatement(node, false);
  for (const step of steps.flatMap((node) => stepOf(node) ?? [])) {
    if (passesThrough(wait, step)) continue;
    for (const call of pathOf(wait, handler)) {
      const anchor = ts.findAncestor(
        statementOf(call),
        (node) => !ts.isSourceFile(node) && contains(node.parent, step),
      );
      if (!anchor || !ts.isStatement(anchor) || ts.isFunctionDeclaration(anchor)) continue;
      const start = ts.isBlock(anchor) && ts.isTryStatement(anchor.parent) ? anchor.parent : anchor;
      const barrier = ts.findAncestor(step.parent, (node) => node === start.parent || isBranch(node));
      const isOnPath = enclosingFunction(start) !== undefined || enclosingFunction(call) === undefined;
      if (barrier === start.parent && isOnPath && start.pos < step.pos && meansTheSameAt(step, start))
        return { step, anchor: start };
    }
  }
  return undefined;
}
