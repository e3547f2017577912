// The callback forms of the `async` package, with which older services order their shutdown.
// Start-up leaves them unseen: one step that never called back there would keep it from the handler.
import { callValue } from '../../interpreter/evaluate/calls.js';
import { seemsTrue } from '../../interpreter/evaluate/conditions.js';
import { itemsOf } from '../../interpreter/evaluate/iteration.js';
import type { Machine } from '../../interpreter/machine.js';
import { each, type Abrupt } from '../../interpreter/outcome.js';
import { callUnknown } from '../../shutdown/unknown-calls.js';
import {
  Callable,
  Closure,
  List,
  Native,
  Unknown,
  settledUnknown,
  type Behaviour,
  type Thing,
  type Value,
} from '../../interpreter/values.js';
import { isAsync } from '../../source/syntax.js';
import { natives, uniformLibrary } from './natives.js';

type Result = Value | Abrupt;
/** Starts one step, given the callback that ends it and what the step before gave. */
type Step = (done: Native, earlier: readonly Value[]) => Result;
type Order = (machine: Machine, steps: readonly Step[], finish: (args: readonly Value[]) => Result) => Result;

const inSeries: Order = (_, steps, finish) => {
  function from(index: number, earlier: readonly Value[]): Result {
    const step = steps[index];
    if (!step) return finish([null, ...earlier]);
    const done = new Native(({ args: [error, ...given] }) =>
      seemsTrue(error) ? finish([error]) : from(index + 1, given),
    );
    return step(done, earlier);
  }
  return from(0, []);
};

const inParallel: Order = (machine, steps, finish) => {
  const state = { left: steps.length };
  const done = new Native(({ args: [error] }) => {
    if (state.left === 0) return undefined;
    const hasFailed = seemsTrue(error);
    machine.journal.set(state, 'left', hasFailed ? 0 : state.left - 1);
    return state.left === 0 ? finish([hasFailed ? error : null]) : undefined;
  });
  return steps.length === 0 ? finish([null]) : (each(steps, (step) => step(done, [])) as Abrupt | undefined);
};

function takesCallback(value: Value): boolean {
  return value instanceof Callable && !(value instanceof Closure && isAsync(value.node));
}

function unseen(): Unknown {
  return new Unknown({ isForeign: true });
}

/** What a task is given ahead of its callback. Unseen code calls back without the results that it would really pass. */
function resultsFor(task: Value, earlier: readonly Value[]): readonly Value[] {
  const missing = task instanceof Closure ? task.node.parameters.length - 1 - earlier.length : 0;
  return [...earlier, ...Array.from({ length: Math.max(0, missing) }, unseen)];
}

/** A call that is given a list of tasks and a last callback. Its other forms stay unseen. */
function ofTasks(order: Order, passesResults = false): Behaviour {
  return ({ machine, args }) => {
    const [tasks, last] = args;
    if (
      !machine.isShuttingDown ||
      !(tasks instanceof List) ||
      !tasks.items.every(takesCallback) ||
      !(last instanceof Callable)
    )
      return callUnknown(machine, unseen(), args);
    const steps = tasks.items.map(
      (task): Step =>
        (done, earlier) =>
          callValue(machine, task, undefined, passesResults ? [...resultsFor(task, earlier), done] : [done]) as Result,
    );
    return order(
      machine,
      steps,
      (given) => callValue(machine, last, undefined, passesResults ? given : [given[0], settledUnknown()]) as Result,
    );
  };
}

/** A call that is given a list of items, a function to run on each, and a last callback. */
function ofItems(order: Order): Behaviour {
  return ({ machine, args }) => {
    const [items, visit, last] = args;
    if (
      !machine.isShuttingDown ||
      !(items instanceof List || items instanceof Unknown) ||
      !takesCallback(visit) ||
      !(last instanceof Callable)
    )
      return callUnknown(machine, unseen(), args);
    const steps = itemsOf(machine, items).map(
      (item): Step =>
        (done) =>
          callValue(machine, visit, undefined, [item, done]) as Result,
    );
    return order(machine, steps, ([error]) => callValue(machine, last, undefined, [error]) as Result);
  };
}

export function flowLibrary(): Thing {
  const members = natives({
    series: ofTasks(inSeries),
    waterfall: ofTasks(inSeries, true),
    parallel: ofTasks(inParallel),
    each: ofItems(inParallel),
    forEach: ofItems(inParallel),
    eachSeries: ofItems(inSeries),
  });
  return uniformLibrary(['default'], (name) => members.get(name) ?? unseen());
}
