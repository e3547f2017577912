// The steps in which a library calls the project's functions.
import { at } from '../../interpreter/context.js';
import { callValue } from '../../interpreter/evaluate/calls.js';
import { classDeclaredBy } from '../../interpreter/evaluate/classes.js';
import { injectedInstance } from '../../interpreter/evaluate/declared-types.js';
import { loadModule } from '../../interpreter/evaluate/modules.js';
import { awaiting, startAsync } from '../../interpreter/evaluate/promises.js';
import { getProperty } from '../../interpreter/evaluate/properties.js';
import type { Machine } from '../../interpreter/machine.js';
import { bind, each, type Outcome } from '../../interpreter/outcome.js';
import { scopeAround } from '../../interpreter/scope.js';
import { Closure, isNullish, likely, List, Native, Thing, Unknown, type Value } from '../../interpreter/values.js';
import { closureOf } from '../../shutdown/handlers.js';
import { noting, STARTUP } from '../../shutdown/notes.js';
import { outsideWait } from '../../shutdown/waits.js';
import { tryOut } from '../../shutdown/work/deliveries.js';
import type { TS } from '../../source/compiler.js';
import { all, callPromisified } from '../builtins/promise.js';
import { CATALOGUE } from '../libraries/catalogue.js';
import type { Library, Step } from '../libraries/library.js';
import { newFrame, startSteps, type StepFrame } from './calls.js';
import { objectBehind, type Hook } from './objects.js';
import { valueOf } from './refs.js';

type Calling = Omit<Extract<Step, { call: unknown }>, 'call'>;

/** How far one start hook is followed: far enough to see what intake it starts. */
const START_HOOK_STEPS = 20_000;
const START_HOOK_FILES = 12;

/** The library calls a function of the project's, and waits for it as the step says. */
export function callHook(frame: StepFrame, target: Value, step: Calling, receiver?: Value): Outcome<unknown> {
  const { machine } = frame;
  const { method, waits = 'promise' } = step;
  if (isNullish(likely(target))) return undefined;
  if (target instanceof List) return each(target.items, (item) => callHook(frame, item, step));
  const callback = method ? getProperty(machine, target, method) : target;
  if (callback instanceof Unknown) {
    if (!machine.isShuttingDown || waits === 'never') return undefined;
    machine.run?.note({ kind: 'unseen', name: method ?? '', isOpaque: !callback.facts.isForeign });
    machine.gap(machine.site.node, `${frame.library.name} calls a function that cannot be seen.`);
    return awaiting(machine, outsideWait(machine, { kind: 'call', by: 'unknown', isUncertain: true }));
  }
  if (isNullish(callback)) return undefined;
  const args = (step.with ?? []).map((ref) => valueOf(frame, ref));
  const self = method ? target : receiver;
  const takesCallback =
    waits === 'callback' || (waits === 'arity' && (closureOf(callback)?.node.parameters.length ?? 0) > args.length);
  const result = takesCallback
    ? callPromisified(machine, callback, self, args, false)
    : callValue(machine, callback, self, args);
  if (waits === 'never') return result;
  // Awaiting what the project's function returns is the project's own wait.
  return bind(result, (value) =>
    machine.within(at(machine.context, machine.site, false), () =>
      awaiting(
        machine,
        startAsync(machine, () => value),
      ),
    ),
  );
}

export function addHook(frame: StepFrame, step: Extract<Step, { addHook: unknown }>): void {
  const { machine, library } = frame;
  const { site } = machine;
  const owner = objectBehind(valueOf(frame, step.of ?? 'this'));
  const callback = valueOf(frame, step.fn);
  const handler =
    step.handler && !machine.run ? machine.signals.handlerAt(site.node, callback, library.name) : undefined;
  if (!owner) return;
  const earlier = owner.hooks.get(step.addHook) ?? [];
  machine.journal.put(owner.hooks, step.addHook, [...earlier, { callback, site, handler }]);
}

function classHooks({ machine, library }: StepFrame, name: string): (Hook & { readonly self: Value })[] {
  const instances = machine.singletons.get(`providers:${library.name}`);
  if (!(instances instanceof List) || !machine.isShuttingDown || !library.classHooks?.stop.includes(name)) return [];
  const own = instances.items.flatMap((self) => {
    const callback = getProperty(machine, self, name);
    if (!(callback instanceof Closure)) return [];
    const site = { node: callback.node, caller: machine.site };
    return [{ callback, self, site, handler: machine.signals.handlerAt(callback.node, callback, library.name) }];
  });
  // The order within one phase cannot be seen, so what a library does in it counts only where the project does nothing.
  return own.length > 0 ? own : inheritedHooks(machine, name);
}

function inheritedHooks(machine: Machine, name: string): (Hook & { readonly self: Value })[] {
  const heirs = machine.singletons.get('heirs');
  return (heirs instanceof List ? heirs.items : []).flatMap((self) => {
    const callback = getProperty(machine, self, name);
    return callback instanceof Native ? [{ callback, self, site: machine.site, handler: undefined }] : [];
  });
}

function instanceOf(machine: Machine, node: TS.ClassLikeDeclaration): Value {
  const module = loadModule(machine, node.getSourceFile().fileName);
  const type = module && classDeclaredBy(node, scopeAround(node, module.scope));
  return type && injectedInstance(type);
}

export function runHooks(frame: StepFrame, step: Extract<Step, { hooks: unknown }>): Outcome<unknown> {
  const { machine } = frame;
  const added = objectBehind(valueOf(frame, step.of ?? 'this'))?.hooks.get(step.hooks) ?? [];
  const hooks: (Hook & { readonly self?: Value })[] = [...added, ...classHooks(frame, step.hooks)];
  function run({ callback, site, handler, self }: (typeof hooks)[number]): Value {
    if (machine.run) handler?.signals.add(machine.run.scenario.signal);
    const context = noting(at(machine.context, { node: site.node, caller: machine.site }), {
      handler: handler ?? machine.notes.handler,
    });
    return machine.within(context, () => {
      if (handler) machine.run?.note({ kind: 'enter' });
      return startAsync(machine, () => bind(callHook(frame, callback, step, self), () => undefined));
    });
  }
  if (step.order === 'together') return awaiting(machine, all(machine, hooks.map(run)));
  return each(step.order === 'reversed' ? hooks.toReversed() : hooks, (hook) => awaiting(machine, run(hook)));
}

function makeProviders(machine: Machine, { classHooks: hooks }: Library): Value[] {
  const instances: Value[] = [];
  for (const node of new Set(hooks?.stop.flatMap((name) => machine.program.classesWith(name)))) {
    const self = instanceOf(machine, node);
    if (!(self instanceof Thing)) continue;
    instances.push(self);
    for (const name of hooks?.start ?? []) {
      const hook = getProperty(machine, self, name);
      if (!(hook instanceof Closure)) continue;
      const context = at(STARTUP, { node: hook.node, caller: undefined });
      tryOut(machine, context, () => callValue(machine, hook, self, []), START_HOOK_STEPS, START_HOOK_FILES);
    }
  }
  return instances;
}

/**
 * Makes and starts the objects whose methods a framework calls. With `isStandalone`, the code that starts the
 * application is out of sight, so the framework's usual listener is installed in its place.
 */
export function startProviders(machine: Machine, isStandalone: boolean): void {
  for (const library of CATALOGUE) {
    const isInUse = isStandalone || library.packages.some((name) => machine.singletons.has(`module:${name}`));
    if (!library.classHooks || !isInUse) continue;
    const providers = machine.singleton(`providers:${library.name}`, () => new List(makeProviders(machine, library)));
    machine.singleton('heirs', () => new List(machine.program.heirs().map((node) => instanceOf(machine, node))));
    if (isStandalone && providers.items.length > 0)
      startSteps(newFrame(machine, library, undefined, []), library.classHooks.standalone);
  }
}
