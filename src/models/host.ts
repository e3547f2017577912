// What the language, Node and the catalogue give a rehearsed program. The rehearsal's way into this folder is `HOST`.
import type { Machine } from '../interpreter/machine.js';
import type { Host } from '../interpreter/seam.js';
import {
  ABSENT,
  Callable,
  Closure,
  Generator,
  isPrimitive,
  List,
  Native,
  PromiseObject,
  record,
  Table,
  Thing,
  Unknown,
  type Stored,
  type Value,
} from '../interpreter/values.js';
import { noteLog } from '../shutdown/logs.js';
import { TimerHandle } from '../shutdown/timers.js';
import { abortControllerClass, abortSignalClass } from './builtins/abort.js';
import { usesBluebird, BLUEBIRD_METHODS } from './builtins/bluebird.js';
import { declaredCall } from './builtins/declared.js';
import { EMITTER_METHODS } from './builtins/emitters.js';
import { emitterClass } from './builtins/events.js';
import { fetchCall } from './builtins/fetch.js';
import { arrayClass, LIST_METHODS, UNKNOWN_LIST_METHODS } from './builtins/lists.js';
import { inert, pure } from './builtins/natives.js';
import { errorClass, FUNCTION_METHODS, GENERATOR_METHODS, OBJECT_METHODS, objectClass } from './builtins/objects.js';
import {
  booleanClass,
  jsonObject,
  mathObject,
  numberClass,
  PRIMITIVE_METHODS,
  stringClass,
  symbolClass,
} from './builtins/primitives.js';
import { denoMembers, processObject } from './builtins/process.js';
import { PROMISE_METHODS, promiseClass } from './builtins/promise.js';
import { TABLE_METHODS, tableClass } from './builtins/tables.js';
import { dateClass, performanceObject, TIMER_FUNCTIONS, TIMER_METHODS } from './builtins/timers.js';
import { ts } from '../source/compiler.js';
import { customProviderOf } from './containers/nest-providers.js';
import { tokenOf } from './containers/tokens.js';
import { canonical, moduleNamed } from './modules.js';
import { generatorOf, libraryGlobal, libraryInstance } from './steps/exports.js';
import { getProperty } from '../interpreter/evaluate/properties.js';
import { proxy, reflectObject } from './builtins/proxy.js';
import { CHANNELS } from './scripts/messages.js';
import { exportOf } from './scripts/script.js';
import { WEB_STREAMS } from './scripts/streams.js';

function globalObject(machine: Machine): Thing {
  const inherited = (name: string): Value | typeof ABSENT => {
    if (Object.hasOwn(GLOBALS, name) || machine.singletons.has(name)) return HOST.global(machine, name);
    // A name that nothing has set is undefined, as `globalThis.cache ??= …` expects. By the signal, unseen code may have set it.
    return machine.isShuttingDown ? new Unknown() : ABSENT;
  };
  return machine.singleton('@@global', () => Object.assign(new Thing(), { inherited }));
}

function deno(machine: Machine): Value {
  const thing = libraryGlobal(machine, 'Deno');
  if (thing instanceof Thing) for (const [name, member] of denoMembers(machine)) thing.slots.set(name, member);
  return thing;
}

const LOG = new Native(({ machine, args }) => noteLog(machine, args));

const GLOBALS: Readonly<Record<string, (machine: Machine) => Value>> = {
  process: processObject,
  Deno: deno,
  globalThis: globalObject,
  global: globalObject,
  console: () => Object.assign(new Thing(), { inherited: () => LOG }),
  Promise: promiseClass,
  AbortController: abortControllerClass,
  AbortSignal: abortSignalClass,
  EventTarget: () => emitterClass('EventTarget'),
  Event: () => new Native(({ args }) => record({ type: args[0] })),
  CustomEvent: () =>
    new Native(({ machine, args }) =>
      record({ type: args[0], detail: args[1] && getProperty(machine, args[1], 'detail') }),
    ),
  MessageChannel: (machine) => exportOf(machine, CHANNELS, 'MessageChannel'),
  WritableStream: (machine) => exportOf(machine, WEB_STREAMS, 'WritableStream'),
  Array: arrayClass,
  Object: objectClass,
  Map: () => tableClass('Map'),
  WeakMap: () => tableClass('Map'),
  Set: () => tableClass('Set'),
  WeakSet: () => tableClass('Set'),
  Number: numberClass,
  BigInt: numberClass,
  String: stringClass,
  Boolean: booleanClass,
  Symbol: symbolClass,
  Math: mathObject,
  JSON: jsonObject,
  Date: dateClass,
  performance: performanceObject,
  Infinity: () => Infinity,
  NaN: () => NaN,
  window: () => undefined,
  Proxy: () => new Native(proxy),
  Reflect: reflectObject,
  structuredClone: () => new Native(({ args }) => args[0]),
  fetch: () => new Native(fetchCall),
  ...Object.fromEntries(
    Object.entries({ parseInt, parseFloat, isNaN, isFinite }).map(([name, operation]) => [
      name,
      () => new Native(pure(operation)),
    ]),
  ),
  ...Object.fromEntries(
    Object.entries(TIMER_FUNCTIONS).map(([name, behaviour]) => [name, () => new Native(behaviour)]),
  ),
  ...Object.fromEntries(
    ['Error', 'TypeError', 'RangeError', 'AggregateError', 'DOMException'].map((name) => [
      name,
      () => errorClass(name),
    ]),
  ),
};

function methodsOf(machine: Machine, value: Value): readonly ReadonlyMap<string, Stored>[] {
  if (isPrimitive(value)) return [PRIMITIVE_METHODS];
  if (value instanceof Unknown) return [PROMISE_METHODS, UNKNOWN_LIST_METHODS];
  if (value instanceof List) return [LIST_METHODS];
  if (value instanceof Table) return [TABLE_METHODS];
  if (value instanceof PromiseObject) return [PROMISE_METHODS, ...(usesBluebird(machine) ? [BLUEBIRD_METHODS] : [])];
  if (value instanceof Generator) return [GENERATOR_METHODS];
  if (value instanceof TimerHandle) return [TIMER_METHODS];
  return [...(value.listeners ? [EMITTER_METHODS] : []), value instanceof Callable ? FUNCTION_METHODS : OBJECT_METHODS];
}

function sizeOf(value: Value, name: string): number | undefined {
  if (name === 'size') return value instanceof Table ? value.entries.size : undefined;
  if (name !== 'length') return undefined;
  if (value instanceof Closure) return value.node.parameters.length;
  if (typeof value === 'string') return value.length;
  return value instanceof List ? value.items.length : undefined;
}

export const HOST: Host = {
  global(machine, name) {
    const own = machine.singletons.get('@@global');
    if (own instanceof Thing && own.has(name)) return own.slots.get(name) as Value;
    return machine.singleton(name, () => {
      if (Object.hasOwn(GLOBALS, name)) return GLOBALS[name]?.(machine);
      return libraryGlobal(machine, name) ?? (name in globalThis || name.startsWith('__') ? inert() : new Unknown());
    });
  },
  module: moduleNamed,
  generated(machine, name) {
    const [specifier] = generatorOf(name)?.packages ?? [];
    return specifier && getProperty(machine, moduleNamed(machine, specifier, machine.program.entry), name);
  },
  member(machine, value, name) {
    const methods = methodsOf(machine, value).find((table) => table.has(name));
    const member = sizeOf(value, name) ?? methods?.get(name);
    if (member !== undefined) return member;
    const isArrayMethod = value instanceof List && /^[a-z]/.test(name) && name in Array.prototype;
    return typeof value === 'string' || isArrayMethod ? inert() : ABSENT;
  },
  instanceOf: (machine, specifier, typeName, at) => libraryInstance(machine, canonical(specifier), typeName, at),
  provided(machine, asker) {
    const token = ts.isExpression(asker) ? asker : tokenOf(asker);
    return token && customProviderOf(machine, token);
  },
  declaredCall,
};
