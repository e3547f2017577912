// Works out the `Ref`s and `Condition`s in a library's data.
import satisfies from 'semver/functions/satisfies.js';
import { seemsTrue } from '../../interpreter/evaluate/conditions.js';
import { negate, typeOf } from '../../interpreter/evaluate/operators.js';
import { getProperty, toKey } from '../../interpreter/evaluate/properties.js';
import {
  Callable,
  isNullish,
  likely,
  List,
  record,
  settledUnknown,
  Thing,
  Unknown,
  type Value,
} from '../../interpreter/values.js';
import { milliseconds } from '../builtins/configuration.js';
import { compute, inert } from '../builtins/natives.js';
import { environment } from '../builtins/process.js';
import type { Condition, Ref } from '../libraries/library.js';
import type { StepFrame } from './calls.js';
import { sharedObject } from './exports.js';
import { elementsOf, layersOf, LibraryObject, objectBehind } from './objects.js';

function argumentOf(args: readonly Value[], which: string): Value {
  if (which !== 'fn') return args[Number(which)];
  // An application object, or an import that was not loaded, stands where a function is expected.
  const last = args.at(-1);
  return (
    // Routers take their handlers in lists too.
    args.flatMap(elementsOf).findLast((argument) => argument instanceof Callable) ??
    (objectBehind(last) || (last instanceof Unknown && !last.facts.likely) ? last : undefined)
  );
}

/** An unknown of which nothing at all is known, not even that it was set. */
function isBlank(value: Value): boolean {
  return value instanceof Unknown && !value.facts.call && !value.facts.likely && !value.facts.isSettled;
}

function partOf({ machine }: StepFrame, value: Value, part: string): Value {
  const [root, detail = ''] = part.split(':');
  const object = objectBehind(value);
  if (root === 'parent') return object?.parent;
  if (root === 'made') return argumentOf(object?.made ?? [], detail);
  if (root === 'kept') return object?.kept.get(detail);
  if (root === 'serial') return object && `#${object.thing.born}`;
  if (isNullish(value)) return undefined;
  const field = getProperty(machine, value, part);
  // Options that are partly out of sight are taken to leave the library's defaults alone.
  const isPartlySeen = value instanceof Thing && !object && value.isOpen;
  return isPartlySeen && isBlank(field) ? undefined : field;
}

function rootOf(frame: StepFrame, part: string): Value {
  const { machine, library, self, args } = frame;
  const [root, detail = ''] = part.split(':');
  if (root === 'this') return self;
  if (root === 'arg') return argumentOf(args, detail);
  if (root === 'module') return sharedObject(machine, library);
  if (root === 'env') return getProperty(machine, environment(machine), detail);
  if (root === 'inert') return inert();
  if (root === 'item') return frame.item;
  if (root === 'result') return frame.progress.result?.value;
  if (root === 'process') return machine.host.global(machine, 'process');
  if (root === 'signal') return machine.shutdownRun?.scenario.signal;
  if (root === 'timedOut') return frame.progress.timedOut;
  return root === 'unknown' ? settledUnknown() : partOf(frame, self, part);
}

export function valueOf(frame: StepFrame, ref: Ref): Value {
  if (typeof ref === 'string') {
    const [root = '', ...parts] = ref.split('.');
    return parts.reduce((value, part) => partOf(frame, value, part), rootOf(frame, root));
  }
  if (typeof ref !== 'object' || ref === null) return ref;
  if ('text' in ref) return ref.text;
  if ('first' in ref)
    return ref.first.reduce<Value>(
      (found, next) => (likely(found) === undefined ? valueOf(frame, next) : found),
      undefined,
    );
  if ('least' in ref) {
    const given = ref.least.map((one) => valueOf(frame, one)).filter((value) => likely(value) !== undefined);
    return given.length > 1 ? compute(given, Math.min) : given[0];
  }
  if ('pullersOf' in ref) return new List(objectBehind(valueOf(frame, ref.pullersOf))?.pullers ?? []);
  if ('scale' in ref)
    return compute([valueOf(frame, ref.scale)], (value: number | undefined) =>
      value === undefined ? undefined : value * ref.by,
    );
  if ('duration' in ref) return milliseconds(valueOf(frame, ref.duration));
  if ('list' in ref) return new List(ref.list.map((item) => valueOf(frame, item)));
  if ('concat' in ref) return new List(ref.concat.flatMap((one) => elementsOf(valueOf(frame, one))));
  if ('fields' in ref)
    return record(Object.fromEntries(Object.entries(ref.fields).map(([name, field]) => [name, valueOf(frame, field)])));
  if ('read' in ref) return getProperty(frame.machine, valueOf(frame, ref.read), toKey(valueOf(frame, ref.key)));
  if ('not' in ref) return negate(valueOf(frame, ref.not));
  return new LibraryObject(frame.machine, layersOf(frame.library, ref.make), [], frame.self).thing;
}

function isTruthy(frame: StepFrame, ref: Ref): boolean {
  const value = valueOf(frame, ref);
  if (!(value instanceof Unknown) || value.facts.likely) return seemsTrue(value);
  // An argument that was passed is there, whatever it is. A field of one that cannot be seen is probably not.
  return value.assumed ?? (typeof ref === 'string' && (!ref.includes('.') || !isBlank(value)));
}

export function holds(frame: StepFrame, condition: Condition): boolean {
  const { machine, library } = frame;
  if ('truthy' in condition) return isTruthy(frame, condition.truthy);
  if ('falsy' in condition) return !isTruthy(frame, condition.falsy);
  if ('equals' in condition)
    return likely(valueOf(frame, condition.equals[0])) === likely(valueOf(frame, condition.equals[1]));
  if ('typeOf' in condition) {
    const given = valueOf(frame, condition.typeOf);
    if (likely(given) instanceof Unknown) return false;
    const isText = given instanceof Unknown && given.facts.isText;
    return condition.is === (isText ? 'string' : typeOf(likely(given)));
  }
  if ('all' in condition) return condition.all.every((part) => holds(frame, part));
  if ('any' in condition) return condition.any.some((part) => holds(frame, part));
  if ('heardByOthers' in condition)
    return machine.signals.listeners.some(
      ({ signal, site }) => signal === machine.run?.scenario.signal && site !== machine.notes.listener?.registration,
    );
  if ('shuttingDown' in condition) return machine.isShuttingDown;
  if ('processOne' in condition) return machine.program.isProcessOne;
  if ('stopped' in condition) {
    const object = objectBehind(valueOf(frame, condition.stopped));
    return object !== undefined && (object.closedBy !== undefined || machine.intakes.stateOf(object.intake).isStopped);
  }
  if ('deployedWith' in condition) return machine.program.env.get(condition.deployedWith) !== undefined;
  const file = machine.site.node.getSourceFile().fileName;
  const isExact = 'release' in condition;
  const version = library.packages.map((name) => machine.program.versionOf(name, file, isExact)).find(Boolean);
  return version !== undefined && satisfies(version, isExact ? condition.release : condition.version);
}
