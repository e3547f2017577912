/** A command-line parser runs just one of the actions that it is given, so each is a configuration of the program. */
import type { Machine } from '../interpreter/machine.js';
import { Closure, type Value } from '../interpreter/values.js';
import { ts, type TS } from '../source/compiler.js';
import { placeOf } from '../source/site.js';
import { lastName } from '../source/syntax.js';
import { leadsToHandler } from './phases/pruning.js';
import { LEADS } from './program.js';

const PARSERS = ['commander', '@commander-js/extra-typings', 'yargs', 'yargs/yargs', 'cac', 'sade'];
const NAMING_CALLS = ['command', 'name', 'Command', 'createCommand'];
const SUBJECT = 'subcommand';

/** The first word of the nearest `.command('serve <port>')` or `new Command('serve')` in a chain of calls. */
function nameIn(node: TS.Node): string | undefined {
  if (ts.isPropertyAccessExpression(node)) return nameIn(node.expression);
  if (!ts.isCallExpression(node) && !ts.isNewExpression(node)) return undefined;
  const [first] = node.arguments ?? [];
  const isNaming = NAMING_CALLS.includes(lastName(node.expression));
  return isNaming && first && ts.isStringLiteralLike(first) ? first.text.split(' ')[0] : nameIn(node.expression);
}

/** Whether a call gives a parser the function that a subcommand runs. */
export function addsSubcommand(machine: Machine, method: string, args: readonly Value[]): boolean {
  const isAction = method === 'command' || (method === 'action' && args.length === 1);
  return (
    isAction &&
    machine.notes.phase === 'startup' &&
    args.at(-1) instanceof Closure &&
    PARSERS.some((name) => machine.singletons.has(`module:${name}`))
  );
}

/** Whether this start runs an action. The first that matters is the usual one, and the others are noted. */
export function runsSubcommand(machine: Machine, call: TS.Node, action: Closure): boolean {
  const { program, startup } = machine;
  if (!leadsToHandler(machine, action) && !program.mayStartIntake(action.node)) return false;
  const name = nameIn(call) ?? `at line ${placeOf(call).line}`;
  const assumed = program.configuration.get(SUBJECT)?.value;
  // A wrapped action does not show which handler it leads to.
  const isSought =
    !program.isSteered ||
    program.leadOf(action.node) === LEADS.toTarget ||
    (leadsToHandler(machine, action) && program.leadOf(action.node) === LEADS.nowhere);
  if (assumed ? assumed === `'${name}'` : isSought && (startup.subcommand ?? name) === name) {
    startup.noteSubcommand(name);
    return true;
  }
  if (!assumed && !program.isSteered)
    startup.noteAlternative({ subject: SUBJECT, value: `'${name}'`, onlyGoesOn: false });
  return false;
}
