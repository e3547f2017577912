/** Lets one outside call of a piece of work fail, and sends the signal while the work is on its way to making it again. */

import type { Machine } from '../interpreter/machine.js';
import { Choices, type Path } from '../shutdown/choices.js';
import type { Scenario } from '../shutdown/run.js';
import { Piece, type Course, type WorkWait } from '../shutdown/work/piece.js';
import type { Source } from '../shutdown/work/sources.js';
import { ts, type TS } from '../source/compiler.js';
import { memoise } from '../source/memoise.js';
import { nodesOf } from '../source/site.js';
import { isFunction, lastName } from '../source/syntax.js';
import { endOf } from '../timeline/verdicts.js';
import type { Intake } from '../timeline/timeline.js';
import type { HeldWork } from '../timeline/work.js';
import { follow, type Stop } from './following.js';
import { hold } from './holding.js';
import { sendsWork } from './housekeeping.js';
import { leavingNoGap } from './play.js';

/** A call whose failure the project's code catches, and the way to it. */
export interface Failure {
  readonly begin: Source['begin'];
  readonly path: Path;
  readonly call: WorkWait;
  /** How many calls come before it. */
  readonly index: number;
  readonly catcher: TS.Node;
  /** What the work does when no call fails. */
  readonly usual: Course;
}

/** The `catch` clause or `.catch()` of its own function that a failed call lands in. */
const catcherOf = memoise((call: TS.Node): TS.Node | undefined => {
  for (let node = call; node.parent && !isFunction(node); node = node.parent) {
    const { parent } = node;
    if (ts.isTryStatement(parent) && parent.tryBlock === node && parent.catchClause) return parent.catchClause;
    if (!ts.isCallExpression(parent) || parent.expression !== node || parent === call) continue;
    const name = lastName(parent.expression);
    if (name === 'catch' || (name === 'then' && parent.arguments.length > 1)) return parent;
  }
  return undefined;
});

/** The calls of a piece that has been followed whose failure may lead to a retry. */
export function failuresOf({ choices: { path }, intake }: Piece, usual: Course, begin: Source['begin']): Failure[] {
  const outside = new Set(nodesOf(intake.site));
  return usual.calls.flatMap((call, index) => {
    const catcher = [...nodesOf(call.site)]
      .filter((node) => !outside.has(node))
      .map(catcherOf)
      .find(Boolean);
    return catcher && sendsWork(call) ? { begin, path, call, index, catcher, usual } : [];
  });
}

/** Whether the call is made more often than when it succeeds. */
function isRetried({ call, usual }: Failure, course: Course): boolean {
  const isSame = ({ site, text }: WorkWait): boolean => site.node === call.site.node && text === call.text;
  return course.calls.filter(isSame).length > usual.calls.filter(isSame).length;
}

/** Gives each scenario's loss of the retry. Whatever else follows from a failure is not the shutdown's doing. */
export function lostRetriesOf(
  machine: Machine,
  intake: Intake,
  failure: Failure,
  bases: readonly Scenario[],
): (HeldWork | undefined)[] {
  const piece = new Piece(machine, intake, new Choices(failure.path, failure.index));
  const losses = bases.map((): HeldWork | undefined => undefined);
  function visit(stop: Stop): void {
    if (piece.calls.length <= failure.index || !isRetried(failure, stop.course)) return;
    for (const [index, base] of bases.entries()) {
      const held = losses[index] ? undefined : leavingNoGap(machine, () => hold(machine, piece, stop, base));
      if (held && !held.late.forced && endOf(held.late)?.unfinished?.isBackground)
        losses[index] = { ...held, skipped: undefined, arisesIn: 'retry' };
    }
  }
  leavingNoGap(machine, () =>
    machine.jobs.follow(piece, () => {
      failure.begin(piece);
      follow(machine, piece, visit, () => undefined);
    }),
  );
  return losses;
}
