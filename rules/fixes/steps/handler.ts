import { ts, type TS } from '../../../src/source/compiler.js';
import { nodesOf } from '../../../src/source/site.js';
import { contains } from '../../../src/source/syntax.js';
import { formatDuration } from '../../../src/timeline/messages.js';
import type { Intake } from '../../../src/timeline/timeline.js';
import { startsOwnJobs } from '../../../src/timeline/work.js';
import { budgetFor, type Limits } from '../editing/budget.js';
import { insertAfter, together } from '../editing/edits.js';
import { isAlwaysSet } from '../editing/intakes.js';
import { isTypeScript, isDeno, globalAt } from '../editing/names.js';
import type { Change } from '../editing/proposal.js';
import { siblingsOf } from '../editing/statements.js';
import { literal } from '../editing/style.js';
import { budgetConstant, watchdogCode } from '../editing/watchdog.js';
import { nameAtStart, stopExpression } from './stopping.js';

interface NewHandler {
  readonly change: Change;
  /** The length of its watchdog, in words. */
  readonly budget: string;
  readonly drains: boolean;
}

/** Writes a handler after the code that starts an intake. It drains that intake if it can name it. */
export function newHandler(intake: Intake, limits: Limits, signal: string): NewHandler | undefined {
  const named = startsOwnJobs(intake) ? undefined : nameAtStart(intake);
  const outermost = [...nodesOf(intake.site)].at(-1) as TS.Node;
  const isInPlace =
    named !== undefined && siblingsOf(named.statement).length > 0 && !ts.isReturnStatement(named.statement);
  const anchor = isInPlace
    ? named.statement
    : outermost.getSourceFile().statements.find((one) => contains(one, outermost));
  const budget = budgetFor(limits);
  if (!anchor || !budget || isDeno(anchor)) return undefined;
  const mayBeUnset = named?.holder !== undefined && isTypeScript(anchor) && !isAlwaysSet(named.holder);
  const stop = isInPlace ? stopExpression(intake, named.name, anchor, mayBeUnset) : undefined;
  const { name: limit, edits } = budgetConstant(budget.ms, limits, [anchor]);
  const process = globalAt('process', anchor);
  const handler = [
    '',
    `${process}.once(${literal(signal, anchor)}, ${stop ? 'async ' : ''}() => {`,
    [
      ...watchdogCode({ limit, holdsProcess: false }, anchor),
      ...(stop ? [`await ${stop};`] : []),
      `${process}.exit(0);`,
    ],
    '});',
  ];
  const change = { near: anchor, edits: together(edits, stop ? named?.edits : [], insertAfter(anchor, handler)) };
  return { change, budget: formatDuration(budget.ms), drains: stop !== undefined };
}
