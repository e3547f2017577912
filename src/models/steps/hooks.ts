// The steps in which a library calls the project's functions.
import { at } from '../../interpreter/context.js';
import { callValue } from '../../interpreter/evaluate/calls.js';
import { awaiting, startAsync } from '../../interpreter/evaluate/promises.js';
import { getProperty } from '../../interpreter/evaluate/properties.js';
import { bind, each, type Outcome } from '../../interpreter/outcome.js';
import { isNullish, likely, List, Unknown, type Value } from '../../interpreter/values.js';
import { closureOf } from '../../shutdown/handlers.js';
import { noting } from '../../shutdown/notes.js';
import { outsideWait } from '../../shutdown/waits.js';
import { all, callPromisified } from '../builtins/promise.js';
import type { Step } from '../libraries/library.js';
import { type StepFrame } from './calls.js';
import { objectBehind } from './objects.js';
import { classHooksOf, type ClassHook } from './providers.js';
import { valueOf } from './refs.js';

type Calling = Omit<Extract<Step, { call: unknown }>, 'call'>;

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

export function runHooks(frame: StepFrame, step: Extract<Step, { hooks: unknown }>): Outcome<unknown> {
  const { machine } = frame;
  const added = objectBehind(valueOf(frame, step.of ?? 'this'))?.hooks.get(step.hooks) ?? [];
  function run({ callback, site, handler, self }: ClassHook): Value {
    if (machine.run) handler?.signals.add(machine.run.scenario.signal);
    const context = noting(at(machine.context, { node: site.node, caller: machine.site }), {
      handler: handler ?? machine.notes.handler,
    });
    return machine.within(context, () => {
      if (handler) machine.run?.note({ kind: 'enter' });
      return startAsync(machine, () => bind(callHook(frame, callback, step, self), () => undefined));
    });
  }
  const together = (turn: readonly ClassHook[]): Outcome => awaiting(machine, all(machine, turn.map(run)));
  if (step.order === 'together') return together(added);
  if (step.order === 'modules') {
    const lists = classHooksOf(frame, step.hooks);
    return awaiting(
      machine,
      all(
        machine,
        lists.map((turns) => startAsync(machine, () => each(turns, together))),
      ),
    );
  }
  return each(step.order === 'reversed' ? added.toReversed() : added, (hook) => awaiting(machine, run(hook)));
}
