// The parts from which built-in functions, classes and namespaces are made.
import type { Machine } from '../../interpreter/machine.js';
import {
  ABSENT,
  Native,
  Thing,
  Unknown,
  isHidden,
  isPrimitive,
  likely,
  probably,
  settledUnknown,
  type Behaviour,
  type Primitive,
  type Stored,
  type Value,
} from '../../interpreter/values.js';

export type Behaviours = Readonly<Record<string, Behaviour>>;

export function natives(behaviours: Behaviours): Map<string, Stored> {
  return new Map(Object.entries(behaviours).map(([name, behaviour]) => [name, new Native(behaviour)]));
}

/** Gives an object functions and other members. Whatever is not listed is unknown, and does not block. */
export function furnish<Target extends Thing>(
  target: Target,
  behaviours: Behaviours,
  members: Readonly<Record<string, Stored>> = {},
): Target {
  for (const [name, member] of [...natives(behaviours), ...Object.entries(members)]) target.slots.set(name, member);
  target.inherited ??= (name) => {
    if (name === 'default') return target;
    if (name === 'then') return undefined;
    return /^(call|apply|bind)$/.test(name) ? ABSENT : inert();
  };
  return target;
}

export function namespace(behaviours: Behaviours, members?: Readonly<Record<string, Stored>>): Thing {
  return furnish(new Thing(), behaviours, members);
}

/** A library that stands for its own `aliases`, and has a member under every other name. */
export function uniformLibrary(aliases: readonly string[], member: (name: string) => Stored): Thing {
  const library = new Thing();
  library.inherited = (name) => {
    if (aliases.includes(name)) return library;
    return name === 'then' ? undefined : member(name);
  };
  return library;
}

/** A global class. Its name is what `instanceof` goes by. */
export function builtinClass(name: string, construct: Behaviour, statics: Behaviours = {}): Native {
  return furnish(new Native(construct), statics, { name });
}

/** Something of Node's that we do not model and that never makes a shutdown wait. */
export function inert(): Unknown {
  return new Unknown({ isForeign: true, isSettled: true, neverBlocks: true });
}

/** Applies one of JavaScript's own functions to plain data. The result is only as sure as the inputs. */
export function compute(inputs: readonly Value[], operation: (...known: never[]) => Primitive): Value {
  const known = inputs.map(likely);
  if (inputs.some(isHidden)) return new Unknown({ isSettled: true, isHidden: true });
  if (!known.every(isPrimitive)) return settledUnknown();
  const result = operation(...(known as never[]));
  return inputs.some((input) => input instanceof Unknown) ? probably(result) : result;
}

export function pure(operation: (...known: never[]) => Primitive): Behaviour {
  return ({ args }) => compute(args, operation);
}

/** The object that a constructor builds: a subclass's own, or a new one. */
export function building(
  machine: Machine,
  self: Value,
  isSuper: boolean | undefined,
  fields: Readonly<Record<string, Stored>> = {},
): Thing {
  const thing = isSuper && self instanceof Thing ? self : new Thing();
  for (const [name, value] of Object.entries(fields)) machine.journal.put(thing.slots, name, value);
  return thing;
}
