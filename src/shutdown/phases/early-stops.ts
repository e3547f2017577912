/** Keeps start-up and work out of the function that starts the shutdown: a process that had run it would get no signal. */
import { ts, type TS } from '../../source/compiler.js';
import { memoise } from '../../source/memoise.js';
import { declaredName, dottedName } from '../../source/syntax.js';
import type { Machine } from '../../interpreter/machine.js';
import { Unknown, type Closure } from '../../interpreter/values.js';

const nameInFile = memoise(
  (callee: TS.Expression): string => `${callee.getSourceFile().fileName}:${dottedName(callee)}`,
);

/** Whether start-up or work is about to call the function that starts the shutdown. */
export function namesStopFunction({ run, program }: Machine, callee: TS.Expression): boolean {
  return !run && program.stopFunctions.has(nameInFile(callee));
}

const declaredInFile = memoise((node: TS.Node): string => `${node.getSourceFile().fileName}:${declaredName(node)}`);

/** The same, for a function that has been passed on under another name. */
export function startsShutdownEarly({ run, program }: Machine, { node }: Closure): boolean {
  return !run && program.stopFunctions.has(declaredInFile(node));
}

/** Such a call was reached by a wrong guess of ours, and so was an exit status that is set just before it. */
export function skipEarlyStop({ journal, signals }: Machine, call: TS.Node): Unknown {
  const block = ts.findAncestor(call, ts.isStatement)?.parent;
  const setsStatus = (statement: TS.Node): boolean =>
    statement.end <= call.pos && statement.getText().startsWith('process.exitCode');
  if (block && ts.isBlock(block) && block.statements.some(setsStatus))
    journal.put(signals.process.slots, 'exitCode', undefined);
  return new Unknown();
}
