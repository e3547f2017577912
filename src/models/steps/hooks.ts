// The steps in which a library calls the project's functions.
import { at } from '../../interpreter/context.js';
import { callValue } from '../../interpreter/evaluate/calls.js';
import { awaiting, newPromise, resolve, resolversOf, startAsync } from '../../interpreter/evaluate/promises.js';
import { getProperty } from '../../interpreter/evaluate/properties.js';
import type { Machine } from '../../interpreter/machine.js';
import { Abrupt, bind, each, throwing, type Outcome } from '../../interpreter/outcome.js';
import { isNullish, likely, List, Native, PromiseObject, Unknown, type Value } from '../../interpreter/values.js';
import { closureOf } from '../../shutdown/handlers.js';
import { noting } from '../../shutdown/notes.js';
import { outsideWait } from '../../shutdown/waits.js';
import { all, callPromisified } from '../builtins/promise.js';
import type { Step, Waits } from '../libraries/library.js';
import { type StepFrame } from './calls.js';
import { objectBehind } from './objects.js';
import { classHooksOf, type ClassHook } from './providers.js';
import { valueOf } from './refs.js';

type Calling = Omit<Extract<Step, { call: unknown }>, 'call'>;

export function waitForUnseen(machine: Machine, gap: string, call: { name: string; isOpaque: boolean }): Outcome {
  machine.run?.note({ kind: 'unseen', ...call });
  machine.gap(machine.site.node, gap);
  return awaiting(machine, outsideWait(machine, { kind: 'call', by: 'unknown', isUncertain: true }));
}

/** The promise that a function returns or, if it returns none, one for the callback that it is given. */
function callEitherWay(machine: Machine, callback: Value, self: Value, args: readonly Value[]): Value | Abrupt {
  const called = newPromise(machine);
  const call = { hasReturned: false };
  const done = new Native(({ args: [error] }) => {
    if (call.hasReturned) resolve(machine, called, isNullish(error) ? undefined : throwing(error));
    return undefined;
  });
  const isNamed = (closureOf(callback)?.node.parameters.length ?? 0) > args.length;
  if (isNamed) done.settles = resolversOf(called)[0].settles;
  const result = machine.within(noting(machine.context, isNamed ? { executor: called } : {}), () =>
    callValue(machine, callback, self, [...args, done]),
  );
  const isOwn = result instanceof PromiseObject || result instanceof Unknown || result instanceof Abrupt;
  machine.journal.set(call, 'hasReturned', !isOwn);
  return isOwn ? result : called;
}

function callAsTold(
  machine: Machine,
  waits: Waits,
  callback: Value,
  self: Value,
  args: readonly Value[],
): Value | Abrupt {
  if (waits === 'either') return callEitherWay(machine, callback, self, args);
  const takesCallback =
    waits === 'callback' || (waits === 'arity' && (closureOf(callback)?.node.parameters.length ?? 0) > args.length);
  return takesCallback
    ? callPromisified(machine, callback, self, args, false)
    : callValue(machine, callback, self, args);
}

/** The library calls a function of the project's, and waits for it as the step says. */
export function callHook(frame: StepFrame, target: Value, step: Calling, receiver?: Value): Outcome<unknown> {
  const { machine } = frame;
  const { method, waits = 'promise' } = step;
  if (isNullish(likely(target))) return undefined;
  if (target instanceof List) return each(target.items, (item) => callHook(frame, item, step));
  const callback = method ? getProperty(machine, target, method) : target;
  if (callback instanceof Unknown) {
    if (!machine.isShuttingDown || waits === 'never') return undefined;
    const gap = `${frame.library.name} calls a function that cannot be seen.`;
    return waitForUnseen(machine, gap, { name: method ?? '', isOpaque: !callback.facts.isForeign });
  }
  if (isNullish(callback)) return undefined;
  const args = (step.with ?? []).map((ref) => valueOf(frame, ref));
  const result = callAsTold(machine, waits, callback, method ? target : receiver, args);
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
