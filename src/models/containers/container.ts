/** What the containers that are filled by calls have in common: bindings, lifetimes and injection. */
import { callValue } from '../../interpreter/evaluate/calls.js';
import { startAsync } from '../../interpreter/evaluate/promises.js';
import { Abrupt, type Outcome } from '../../interpreter/outcome.js';
import { all } from '../builtins/promise.js';
import { allocate } from '../../interpreter/evaluate/classes.js';
import { inject, type Injected } from '../../interpreter/evaluate/declared-types.js';
import { valueNow } from '../../interpreter/evaluate/variables.js';
import type { Machine } from '../../interpreter/machine.js';
import type { Scope } from '../../interpreter/scope.js';
import {
  ClassValue,
  likely,
  List,
  Native,
  Thing,
  Unknown,
  type Behaviour,
  type PromiseObject,
  type Value,
} from '../../interpreter/values.js';
import { LIMITS } from '../../shutdown/limits.js';
import { loadSkipped } from '../../shutdown/phases/skipped-calls.js';
import { ts, type TS } from '../../source/compiler.js';
import { asksForAll, tokenOf } from './tokens.js';

/** One object for the container that holds the binding, one for each that is asked, or a new one each time. */
export type Lifetime = 'singleton' | 'scoped' | 'transient';

export interface Binding {
  readonly token: Value;
  readonly make: (asked: Container) => Value;
  readonly lifetime: Lifetime;
  /** The project's function that is given the object when the container ends. */
  readonly dispose?: Value;
}

/** A call that only stores its arguments, so that an import among them is not loaded until something asks for it. */
export function storing(behaviour: Behaviour): Native {
  return Object.assign(new Native(behaviour), { ignoresImports: true });
}

/** How the call that is being made writes its first argument. */
export function writtenToken({ site: { node } }: Machine): TS.Node | undefined {
  return ts.isCallExpression(node) ? node.arguments[0] : undefined;
}

export abstract class Container extends Thing {
  readonly bindings: readonly Binding[] = [];
  /** What it has made and kept, in the order in which each was finished. */
  readonly kept = new Map<Binding, Value>();
  readonly #unfinished = new Set<Binding>();

  constructor(
    readonly machine: Machine,
    readonly parent: Container | undefined,
  ) {
    super();
    this.isOpen = true;
  }

  add(binding: Binding): void {
    this.machine.journal.append(this as Container, 'bindings', binding);
  }

  remove(bindings: readonly Binding[]): void {
    const { journal } = this.machine;
    journal.set(
      this as Container,
      'bindings',
      this.bindings.filter((binding) => !bindings.includes(binding)),
    );
    for (const binding of bindings) journal.remove(this.kept, binding);
  }

  /** A token that is an import which has not been loaded is known by its name. */
  bindingsOf(token: Value, written?: TS.Node): readonly Binding[] {
    const names = [written?.getText(), token instanceof ClassValue && token.node.name?.text];
    const own = this.bindings.filter(({ token: bound }) => {
      const name = bound instanceof Unknown && bound.facts.skipped?.node.getText();
      return (name && names.includes(name)) || likely(bound) === likely(token);
    });
    return own.length > 0 ? own : (this.parent?.bindingsOf(token, written) ?? []);
  }

  /** Undefined if no binding is seen. */
  get(token: Value, written?: TS.Node): Value {
    const binding = this.bindingsOf(token, written).at(-1);
    if (binding) return this.#valueOf(binding);
    return token instanceof ClassValue ? this.unbound(token) : undefined;
  }

  getAll(token: Value, written?: TS.Node): Value {
    const bindings = this.bindingsOf(token, written);
    return bindings.length > 0 ? new List(bindings.map((binding) => this.#valueOf(binding))) : undefined;
  }

  /** What it gives for a class that it has no binding for. */
  protected unbound(_type: ClassValue): Value {
    return undefined;
  }

  /** Builds a class whose parameters and fields name their tokens, by a decorator or by their type. */
  build(given: Value): Value {
    const { machine } = this;
    const type = loadSkipped(machine, given);
    if (!(type instanceof ClassValue))
      return new Unknown({ isForeign: !(type instanceof Unknown) || type.facts.isForeign });
    const supply = (declaration: Injected, scope: Scope): Value => {
      const written = tokenOf(declaration);
      const token = written && valueNow(written, scope);
      return written && (asksForAll(declaration) ? this.getAll(token, written) : this.get(token, written));
    };
    // Building all that a large program injects would load each of its files.
    return inject(type, allocate(machine, type), supply, machine.modules.size < LIMITS.startupFiles / 2);
  }

  #holderOf(binding: Binding): Container {
    return this.parent && !this.bindings.includes(binding) ? this.parent.#holderOf(binding) : this;
  }

  #valueOf(binding: Binding): Value {
    const { kept } = binding.lifetime === 'singleton' ? this.#holderOf(binding) : this;
    if (kept.has(binding)) return kept.get(binding);
    if (this.#unfinished.has(binding)) return new Unknown();
    this.#unfinished.add(binding);
    try {
      const value = binding.make(this);
      if (binding.lifetime !== 'transient') this.machine.journal.put(kept, binding, value);
      return value;
    } finally {
      this.#unfinished.delete(binding);
    }
  }
}

/** Calls a function of the project's that a container was given. A failure there is a wrong guess of ours. */
export function callFactory(machine: Machine, factory: Value, args: readonly Value[]): Value {
  const result = callValue(machine, loadSkipped(machine, factory), undefined, args);
  return result instanceof Abrupt ? new Unknown() : result;
}

/** Starts each call, and gives a promise for them all. */
export function callAll(machine: Machine, calls: readonly (() => Outcome)[]): PromiseObject {
  return all(
    machine,
    calls.map((call) => startAsync(machine, call)),
  );
}
