/** How a piece of code ends or pauses, and the ways to chain such pieces. */
import type { Context } from './context.js';
import type { Value } from './values.js';

abstract class Control {
  declare private readonly control: never;
}

/** Code ended other than by running to its end. `skip` is an optional chain that met nothing. */
export class Abrupt extends Control {
  constructor(
    readonly kind: 'return' | 'throw' | 'break' | 'continue' | 'skip',
    readonly value?: Value,
  ) {
    super();
  }
}

/**
 * Code stopped at an `await` or a `yield`. `resume` holds no state of its own and may be called any number of times:
 * that is what lets several futures be tried from one state.
 */
export class Suspension<Result = Value> extends Control {
  constructor(
    readonly pause: Pause,
    readonly resume: (input: Value | Abrupt) => Outcome<Result>,
  ) {
    super();
  }
}

export interface Pause {
  readonly kind: 'await' | 'yield';
  readonly value: Value;
  readonly context: Context;
}

export type Outcome<Result = Value> = Result | Abrupt | Suspension<Result>;

export function isControl<Result>(outcome: Outcome<Result>): outcome is Abrupt | Suspension<Result> {
  return outcome instanceof Control;
}

export function throwing(value: Value): Abrupt {
  return new Abrupt('throw', value);
}

export function isThrow(outcome: unknown): outcome is Abrupt & { readonly kind: 'throw' } {
  return outcome instanceof Abrupt && outcome.kind === 'throw';
}

export function suspend(kind: Pause['kind'], value: Value, context: Context): Suspension {
  return new Suspension({ kind, value, context }, (input) => input);
}

/** Goes on with `next` once `outcome` has a result. */
export function bind<From, To>(outcome: Outcome<From>, next: (result: From) => Outcome<To>): Outcome<To> {
  if (!isControl(outcome)) return next(outcome);
  if (outcome instanceof Abrupt) return outcome;
  return new Suspension(outcome.pause, (input) => bind(outcome.resume(input), next));
}

/** Goes on with `next` however `outcome` ends. */
export function after<From, To>(outcome: Outcome<From>, next: (ending: From | Abrupt) => Outcome<To>): Outcome<To> {
  if (!(outcome instanceof Suspension)) return next(outcome);
  return new Suspension(outcome.pause, (input) => after(outcome.resume(input) as Outcome<From>, next));
}

/** Takes turns for as long as each gives true. */
export function repeat(turn: (index: number) => Outcome<boolean>, from = 0): Outcome<undefined> {
  for (let index = from; ; index++) {
    const again = turn(index);
    if (again !== true) return bind(again, (goesOn) => (goesOn ? repeat(turn, index + 1) : undefined));
  }
}

export function each<Item>(
  items: readonly Item[],
  act: (item: Item, index: number) => Outcome<unknown>,
  from = 0,
): Outcome<undefined> {
  for (let index = from; index < items.length; index++) {
    const outcome = act(items[index] as Item, index);
    if (isControl(outcome)) return bind(outcome, () => each(items, act, index + 1));
  }
  return undefined;
}

export function collect<Item, Result>(
  items: readonly Item[],
  act: (item: Item, index: number) => Outcome<Result>,
  results: Result[] = [],
): Outcome<Result[]> {
  while (results.length < items.length) {
    const outcome = act(items[results.length] as Item, results.length);
    if (isControl(outcome)) return bind(outcome, (result) => collect(items, act, [...results, result]));
    results.push(outcome);
  }
  return results;
}
