/** What is known of the objects of a package that is neither catalogued nor followed. */
import { isEndEvent, isLoggingCall, isReadyEvent } from '../guesses/calls.js';
import { suggests } from '../guesses/suggests.js';
import { GUESSES } from '../guesses/table.js';
import type { Machine } from '../interpreter/machine.js';
import { Closure, Thing, type Stored, type UnknownSource, type Value } from '../interpreter/values.js';
import { ts, type TS } from '../source/compiler.js';
import { splitSpecifier } from '../source/package-exports.js';
import { labelOf, placeOf } from '../source/site.js';
import { dottedName, isAsync, runsAny } from '../source/syntax.js';
import { LEADS } from './program.js';

/** What a call on an import has made. It is shared by all that is read from that object. */
class PackageObject implements UnknownSource {
  /** Start-up has given it a function of the project's that does some work. */
  hasWork = false;
  hasGap = false;

  constructor(
    readonly specifier: string,
    readonly from: string,
  ) {}
}

/** Levels of options within which a function is sought. */
const OPTION_DEPTH = 2;

/** A clause that says why a package's code cannot be seen. */
export function whyUnseen({ program }: Machine, { specifier, from }: UnknownSource): string {
  const [name] = splitSpecifier(specifier);
  return `\`${name}\` is ${program.isInstalled(name, from) ? 'not among the packages that are followed' : 'not installed'}`;
}

function doesWork({ program }: Machine, { node }: Closure): boolean {
  const mayWait = (inner: TS.Node): boolean =>
    ts.isCallExpression(inner) &&
    !isLoggingCall(inner, program.settings) &&
    !((dottedName(inner.expression).split('.')[0] ?? '') in globalThis && inner.expression.getText() !== 'fetch');
  // One that takes an error first is only told how a call has ended.
  const [first] = node.parameters;
  if (!first || suggests('error', first.name.getText())) return false;
  return isAsync(node) ? runsAny(node, ts.isAwaitExpression) : runsAny(node, mayWait);
}

function holdsWork(machine: Machine, value: Stored, depth = 0): boolean {
  // A function that goes on to register the handler is the program's start-up, and no job.
  if (value instanceof Closure) return machine.program.leadOf(value.node) === LEADS.nowhere && doesWork(machine, value);
  const isOptions = value instanceof Thing && value.origin !== undefined && ts.isObjectLiteralExpression(value.origin);
  return (
    isOptions && depth < OPTION_DEPTH && [...value.slots.values()].some((one) => holdsWork(machine, one, depth + 1))
  );
}

/** Takes note of a call on a package's object, and returns what the call's result belongs to. */
export function notePackageCall(
  machine: Machine,
  callee: UnknownSource,
  method: string,
  args: readonly Value[],
): UnknownSource {
  const object = callee instanceof PackageObject ? callee : new PackageObject(callee.specifier, callee.from);
  const { phase } = machine.notes;
  const [event] = args;
  const isNews = event === 'error' || isEndEvent(event) || isReadyEvent(event);
  if (phase === 'startup' && !isNews) object.hasWork ||= args.some((argument) => holdsWork(machine, argument));
  const guess = phase === 'startup' ? 'startsIntake' : 'endsSomething';
  if (phase === 'work' || !object.hasWork || object.hasGap || !suggests(guess, method)) return object;
  object.hasGap = true;
  const { node } = machine.site;
  const { file, line } = placeOf(node);
  machine.addGap({
    file,
    line,
    reason: `\`${labelOf(node)}\` ${GUESSES.startsIntake.gap}: ${whyUnseen(machine, object)}.`,
    remedy:
      'Stop it and wait for its work before anything else closes, and then say so with a `drain-disable-next-line gap` comment.',
  });
  return object;
}
