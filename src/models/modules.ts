// What an import gives when it is not the project's own code.
import { isBuiltin } from 'node:module';
import { callValue } from '../interpreter/evaluate/calls.js';
import { getProperty } from '../interpreter/evaluate/properties.js';
import { noteLog } from '../shutdown/logs.js';
import type { Machine } from '../interpreter/machine.js';
import { isThrow } from '../interpreter/outcome.js';
import { Callable, Native, Thing, Unknown, type Behaviour, type Value } from '../interpreter/values.js';
import { appRoot } from './builtins/app-root.js';
import { convict, envalid, milliseconds, schemaLibrary } from './builtins/configuration.js';
import { emitterClass } from './builtins/events.js';
import { filePromises, fileSystem } from './builtins/files.js';
import { flowLibrary } from './builtins/flow.js';
import { awilix } from './containers/awilix.js';
import { inversify } from './containers/inversify.js';
import { tsyringe } from './containers/tsyringe.js';
import { libraryModule } from './steps/exports.js';
import { furnish, inert, namespace } from './builtins/natives.js';
import { setPrototype, wrapper } from './builtins/objects.js';
import { callPromisified } from './builtins/promise.js';
import { TIMER_FUNCTIONS, performanceObject, promisedTimeout, timersPromises } from './builtins/timers.js';
import { bluebird } from './builtins/bluebird.js';
import { httpRequest } from './builtins/http-client.js';
import { ASYNC_HOOKS, DIAGNOSTICS, CHANNELS, UTIL } from './scripts/messages.js';
import { withScript, exportOf } from './scripts/script.js';
import { STREAMS, WEB_STREAMS } from './scripts/streams.js';
import { streamConsumers } from './builtins/consumers.js';

const promisify: Behaviour = ({ args: [original] }) => {
  if (original instanceof Native && original.behaviour === TIMER_FUNCTIONS.setTimeout)
    return new Native(promisedTimeout);
  if (!(original instanceof Callable)) return original;
  return wrapper(original, ({ machine, self, args }) => callPromisified(machine, original, self, args));
};

const once: Behaviour = ({ args: [original] }) => {
  const memory = new Thing();
  return wrapper(original, ({ machine, self, args }) => {
    if (memory.has('result')) return memory.slots.get('result') as Value;
    machine.journal.put(memory.slots, 'result', undefined);
    const result = callValue(machine, original, self, args);
    if (!isThrow(result)) machine.journal.put(memory.slots, 'result', result as Value);
    return result;
  });
};

function callable(behaviour: Behaviour): Native {
  return furnish(new Native(behaviour), {});
}

function httpModule(machine: Machine, name: string): Thing {
  const module = libraryModule(machine, name) as Thing;
  for (const method of ['request', 'get']) module.slots.set(method, new Native(httpRequest));
  return module;
}

const lodash = (): Thing => namespace({ once, noop: () => undefined });

const MODULES: Readonly<Record<string, (machine: Machine) => Value>> = {
  'node:process': (machine) => machine.host.global(machine, 'process'),
  'node:console': (machine) => machine.host.global(machine, 'console'),
  'node:events': () => emitterClass('EventEmitter'),
  eventemitter2: () => emitterClass('EventEmitter'),
  eventemitter3: () => emitterClass('EventEmitter'),
  'node:timers': () => namespace(TIMER_FUNCTIONS, { promises: timersPromises() }),
  'node:timers/promises': timersPromises,
  'node:perf_hooks': () => namespace({}, { performance: performanceObject() }),
  'node:stream': (machine) => withScript(machine, new Unknown({ isForeign: true }), STREAMS),
  'node:stream/promises': (machine) => exportOf(machine, STREAMS, 'promises'),
  'node:stream/consumers': streamConsumers,
  'node:stream/web': (machine) => withScript(machine, new Unknown({ isForeign: true }), WEB_STREAMS),
  'on-finished': (machine) => exportOf(machine, STREAMS, 'finished'),
  'node:async_hooks': (machine) => withScript(machine, inert(), ASYNC_HOOKS),
  'node:diagnostics_channel': (machine) => withScript(machine, inert(), DIAGNOSTICS),
  'node:http': (machine) => httpModule(machine, 'node:http'),
  'node:https': (machine) => httpModule(machine, 'node:https'),
  'node:worker_threads': (machine) =>
    withScript(machine, libraryModule(machine, 'node:worker_threads') as Thing, CHANNELS),
  'node:fs': fileSystem,
  'node:fs/promises': filePromises,
  'fs-extra': fileSystem,
  'node:util': (machine) =>
    withScript(
      machine,
      namespace({
        promisify,
        inherits: ({ machine, args: [child, parent] }) =>
          setPrototype(machine, getProperty(machine, child, 'prototype'), getProperty(machine, parent, 'prototype')),
      }),
      UTIL,
    ),
  ms: () => callable(({ args }) => milliseconds(args[0])),
  zod: schemaLibrary,
  'zod/v3': schemaLibrary,
  'zod/v4': schemaLibrary,
  joi: schemaLibrary,
  async: flowLibrary,
  bluebird: (machine) => bluebird(machine, promisify),
  'app-root-path': appRoot,
  envalid,
  convict,
  awilix,
  inversify,
  tsyringe,
  lodash,
  'lodash-es': lodash,
  'es-toolkit': lodash,
  ...Object.fromEntries(
    ['once', 'onetime', 'lodash/once', 'lodash/once.js', 'lodash.once'].map((name) => [name, () => callable(once)]),
  ),
  debug: () => callable(() => callable(({ machine, args }) => noteLog(machine, args))),
};

/** Node's modules through which a shutdown can wait for something outside. */
const MAY_BLOCK = /^node:(stream|dgram|child_process|cluster|worker_threads|inspector)/;

export function isModelled(name: string): boolean {
  return Object.hasOwn(MODULES, name);
}

export function canonical(specifier: string): string {
  // Deno names packages with a scheme and a version.
  const name = specifier.replace(/^(npm:|jsr:|https:\/\/deno\.land\/x\/)(@?[^@]+)(@[^/]*)?(\/mod\.ts)?/, '$2');
  return isBuiltin(name) && !name.startsWith('node:') ? `node:${name}` : name;
}

export function moduleNamed(machine: Machine, specifier: string, from: string): Value {
  const name = canonical(machine.program.unaliased(specifier, from));
  return machine.singleton(`module:${name}`, () => {
    const known = Object.hasOwn(MODULES, name) ? MODULES[name]?.(machine) : libraryModule(machine, name);
    if (known) return known;
    if (name.startsWith('node:') && !MAY_BLOCK.test(name)) return inert();
    // An alias that leads nowhere still names the project's own code.
    const isAlias = /^([~#$]|@\/|src\/)/.test(name) && machine.program.versionOf(name, from) === undefined;
    return new Unknown({
      isForeign: !isAlias,
      source: isAlias || isBuiltin(name) ? undefined : { specifier: name, from },
    });
  });
}
