/** The values of the interpreted program. */
import type { TS } from '../source/compiler.js';
import type { FunctionNode } from '../source/syntax.js';
import type { Context } from './context.js';
import type { Machine } from './machine.js';
import type { Abrupt, Outcome } from './outcome.js';
import type { Scope } from './scope.js';

/** A symbol is a string that starts with `@@`. */
export type Primitive = undefined | null | boolean | number | string;
export type Value = Primitive | Thing | Unknown;

/** What a variable or property can hold. */
export type Stored = Value | Lazy | Accessor;

let serial = 0;

/** A number above all that were given before. It tells which of two things came first. */
export function nextSerial(): number {
  return ++serial;
}

let isBackdating = false;

/** Whatever `act` makes counts as older than all that was made in its turn. */
export function backdated(act: () => void): void {
  const outer = isBackdating;
  isBackdating = true;
  try {
    act();
  } finally {
    isBackdating = outer;
  }
}

/** A value that is worked out when it is read, so that an import that nothing uses is never parsed. */
export class Lazy {
  constructor(readonly compute: () => Value) {}
}

export class Accessor {
  constructor(
    readonly get: Value,
    readonly set: Value,
  ) {}
}

/** Anything with variables or properties. */
export abstract class Holder {
  readonly born = isBackdating ? -nextSerial() : nextSerial();
  private own: Map<string, Stored> | undefined = undefined;

  /** Made on first use, as most values never get a property. */
  get slots(): Map<string, Stored> {
    return (this.own ??= new Map());
  }

  has(name: string): boolean {
    return this.own?.has(name) ?? false;
  }
}

/** An import that is not followed, or an object that has come of one. */
export interface UnknownSource {
  readonly specifier: string;
  /** The file that imported it. */
  readonly from: string;
}

export interface UnknownFacts {
  /** The value if nobody configures anything, as for an environment variable with a fallback. */
  readonly likely?: { readonly value: Value };
  /** If it is anything, it is a string, as an environment variable is. */
  readonly isText?: boolean;
  /** It is a test of an environment variable that nothing is seen to set, and that a deployment may well set. */
  readonly isSwitchedOff?: boolean;
  /** The deployment gives it, so its likely value is its value. */
  readonly isGiven?: boolean;
  /** The deployment sets it to a value that is not shown, so no fallback is taken. */
  readonly isHidden?: boolean;
  /** It comes from a package, or from Node, and not from code of the project's that is out of sight. */
  readonly isForeign?: boolean;

  /** The package that it comes from, as do its members. */
  readonly source?: UnknownSource;

  /** Awaiting it takes no time: it has been awaited, or comes from something that does not block. */
  readonly isSettled?: boolean;
  /** Nothing that is reached through it blocks, as with the calls of a local file API. */
  readonly neverBlocks?: boolean;
  /** Is told of each call of it, or of anything that is reached through it without a wait. */
  readonly onUse?: () => void;

  /** It is a promise that has yet to settle. */
  readonly isPending?: boolean;
}

export class Unknown extends Holder {
  /** What a condition took it for. Later conditions agree. */
  assumed: boolean | undefined;

  constructor(readonly facts: UnknownFacts = {}) {
    super();
  }
}

export interface EventListener {
  readonly event: string;
  readonly callback: Value;
  readonly once: boolean;
  readonly context: Context;
}

/** An object of the interpreted program. */
export class Thing extends Holder {
  prototype: Thing | undefined;
  /** It may have properties that we have not seen. */
  isOpen = false;
  /** Is passed on to the properties that we have not seen. */
  declare onUse?: () => void;
  /** Defined for an event emitter. */
  listeners: readonly EventListener[] | undefined;
  /** Supplies the members that it has no slot for. Returns `ABSENT` for the rest. */
  inherited: ((name: string, self: Thing) => Stored | typeof ABSENT) | undefined;
  /** The names of those members that `Object.keys` lists. */
  inheritedKeys: readonly string[] | undefined;
  /** The literal or class that made it. */
  origin: TS.Node | undefined;
}

export const ABSENT = Symbol('absent');

export function record(fields: Readonly<Record<string, Stored>>): Thing {
  const thing = new Thing();
  for (const [name, value] of Object.entries(fields)) thing.slots.set(name, value);
  return thing;
}

/** An object of which only these properties are known. */
export function openRecord(fields: Readonly<Record<string, Stored>>): Thing {
  return Object.assign(record(fields), { isOpen: true });
}

export class List extends Thing {
  constructor(public items: readonly Value[]) {
    super();
  }
}

/** A Map, or a Set whose keys are its values. */
export class Table extends Thing {
  entries: ReadonlyMap<Value, Value> = new Map();

  constructor(readonly isSet: boolean) {
    super();
  }
}

/** A list's items, or a table's keys. */
export function membersOf(collection: List | Table): readonly Value[] {
  return collection instanceof List ? collection.items : [...collection.entries.keys()];
}

export abstract class Callable extends Thing {}

export class Closure extends Callable {
  /** The class that it is a member of, for `super`. */
  home: ClassValue | undefined;

  constructor(
    readonly node: FunctionNode,
    readonly scope: Scope,
  ) {
    super();
  }
}

export class ClassValue extends Callable {
  readonly instancePrototype = new Thing();

  constructor(
    readonly node: TS.ClassLikeDeclaration,
    readonly scope: Scope,
    readonly parent: Value,
  ) {
    super();
  }
}

export interface Invocation {
  readonly machine: Machine;
  /** The receiver or, under `super(…)`, the object being built. */
  readonly self: Value;
  readonly args: readonly Value[];
  readonly isSuper?: boolean;
}

export type Behaviour = (invocation: Invocation) => Value | Abrupt;

export class Native extends Callable {
  /** The promise that calling it settles. */
  settles: { readonly promise: PromiseObject; readonly rejects: boolean } | undefined;
  /** The function that it passes its calls on to. */
  wraps: Value;
  /** Its arguments matter so little that imports among them need not be loaded. */
  ignoresImports = false;

  constructor(readonly behaviour: Behaviour) {
    super();
  }
}

export interface Reaction {
  readonly context: Context;
  readonly run: (ending: Value | Abrupt) => void;
}

export class PromiseObject extends Thing {
  state: 'pending' | 'fulfilled' | 'rejected' = 'pending';
  value: Value;
  /** It follows another promise, and ignores its own resolvers. */
  isLocked = false;
  isHandled = false;
  reactions: readonly Reaction[] = [];

  constructor(readonly context: Context) {
    super();
  }
}

export class Generator extends Thing {
  constructor(
    public resume: ((input: Value | Abrupt) => Outcome) | undefined,
    readonly isAsync: boolean,
  ) {
    super();
  }
}

export function isPrimitive(value: Stored): value is Primitive {
  return value === null || typeof value !== 'object';
}

export function isNullish(value: Stored): value is null | undefined {
  return value === null || value === undefined;
}

/** The value itself or, for an unknown with a default, that default. */
export function likely(value: Value): Value {
  return value instanceof Unknown && value.facts.likely ? value.facts.likely.value : value;
}

/** `source` is the unknown that it was worked out from. */
export function probably(value: Value, source?: Value): Unknown {
  const isGiven = source instanceof Unknown && source.facts.isGiven;
  return new Unknown({ likely: { value: likely(value) }, isSettled: true, isGiven });
}

export function isHidden(value: Value): boolean {
  return value instanceof Unknown && value.facts.isHidden === true;
}

export function onUseOf(value: Value): (() => void) | undefined {
  if (isPrimitive(value)) return undefined;
  return value instanceof Unknown ? value.facts.onUse : value.onUse;
}

export function settledUnknown(): Unknown {
  return new Unknown({ isSettled: true, isForeign: true });
}

export function makeError(message: string, name = 'Error', code?: string): Thing {
  return record({ name, message, stack: `${name}: ${message}`, ...(code && { code }), '@@error': true });
}
