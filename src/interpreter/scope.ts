import { type TS } from '../source/compiler.js';
import { declarationsOf } from '../source/declarations.js';
import type { Machine } from './machine.js';
import { Holder, type Closure, type ClassValue, type Thing, type Value } from './values.js';

export interface Module {
  readonly source: TS.SourceFile;
  readonly scope: Scope;
  /** What CommonJS code knows as `module`. */
  readonly record: Thing;
}

/** What a function's body knows about its call. Arrow functions share that of the code around them. */
export interface Frame {
  readonly self: Value;
  readonly args: readonly Value[];
  readonly callee: Closure | undefined;
  readonly home: ClassValue | undefined;
}

const NONE: readonly never[] = [];

/**
 * The variables of one block. Nothing is hoisted: a name that has no slot yet is looked up among the block's
 * declarations and made on demand, so a scope also serves for code that was never reached.
 */
export class Scope extends Holder {
  /** What `using` declarations in this block have to dispose of. */
  disposables: readonly { readonly value: Value; readonly node: TS.Node; readonly isAsync: boolean }[] = NONE;
  /** The parameters for which the call that made it is written with no argument. */
  omitted: readonly TS.ParameterDeclaration[] = NONE;
  #declared: ReadonlyMap<string, TS.Node> | undefined;

  constructor(
    readonly machine: Machine,
    readonly node: TS.Node,
    readonly parent: Scope | undefined,
    readonly frame: Frame,
  ) {
    super();
  }

  child(node: TS.Node, frame = this.frame): Scope {
    return new Scope(this.machine, node, this, frame);
  }

  /** The scope that declares a name. */
  owner(name: string): Scope | undefined {
    if (this.has(name) || (this.#declared ??= declarationsOf(this.node)).has(name)) return this;
    return this.parent?.owner(name);
  }
}

/** A scope in which `node` can be evaluated though its function is not running. It shares all it can with `near`. */
export function scopeAround(node: TS.Node, near: Scope, self: Value = near.frame.self): Scope {
  const live = new Map<TS.Node, Scope>();
  for (let scope: Scope | undefined = near; scope; scope = scope.parent)
    if (!live.has(scope.node)) live.set(scope.node, scope);
  const missing: TS.Node[] = [];
  let outer = node.parent;
  for (; outer.parent && !live.has(outer); outer = outer.parent) missing.unshift(outer);
  const frame = { self, args: [], callee: undefined, home: undefined };
  return missing.reduce((scope, inner) => scope.child(inner, frame), live.get(outer) ?? near);
}
