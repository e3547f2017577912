/** All that the interpreter asks of the code that drives it, and all that it tells that code. */

import type { TS } from '../source/compiler.js';
import type { Context, Notes } from './context.js';
import type { CallSyntax } from './evaluate/call-syntax.js';
import type { Machine } from './machine.js';
import type { Abrupt, Outcome } from './outcome.js';
import type { Scope } from './scope.js';
import {
  ABSENT,
  type Closure,
  type Holder,
  type List,
  type PromiseObject,
  type Stored,
  type Table,
  type Thing,
  type Unknown,
  type Value,
} from './values.js';

/** What the language, Node and the libraries provide. The interpreter knows none of them by name. */
export interface Host {
  global(machine: Machine, name: string): Value;
  /** A module of Node's or a package, as an import or `require` sees it. */
  module(machine: Machine, specifier: string, from: string): Value;
  /** An export, known by its name, of code that is generated and is not in the repository. */
  generated(machine: Machine, name: string): Value;
  /** A member that every value of its sort has, such as an array's `map`. */
  member(machine: Machine, value: Value, name: string): Stored | typeof ABSENT;
  /** The object that a parameter holds whose type is imported from a package. */
  instanceOf(machine: Machine, specifier: string, typeName: string, at: TS.Node): Thing | undefined;
  /** What a framework's container is seen to give for a parameter or field, or for a token as it is written. */
  provided(machine: Machine, asker: TS.ParameterDeclaration | TS.PropertyDeclaration | TS.Expression): Value;
  /** Stands in for a call of a function that the host knows better than its code. */
  declaredCall(scope: Scope, callee: TS.Expression): Value;
}

/** A place where the code goes one of two ways. */
export type Choice = Branch | { readonly loop: TS.IterationStatement; readonly turn: number };

export interface Branch {
  readonly whenTrue: TS.Node;
  readonly whenFalse: TS.Node | undefined;
}

/** An unknown part of a condition. `isNegated` is set under an odd number of `!`. */
export interface Question {
  readonly value: Unknown;
  readonly node: TS.Node;
  readonly choice: Choice;
  readonly isNegated: boolean;
}

/** One turn of a loop. It gives whether there is another. */
export type Turn = (index: number) => Outcome<boolean>;

export interface Loop {
  readonly node: TS.IterationStatement;
  readonly turn: Turn;
  /** What it goes by: its condition, the items of a collection, or an iterator that may never end. */
  readonly over: 'condition' | 'items' | 'iterator';
}

/** A call is to be interpreted as it is written. */
export const FOLLOW = Symbol('follow');

/** Decides what the language leaves open: how far code is followed, and what unknown values do. */
export interface Phase {
  /** Whether `throw` throws. If not, it returns from its function. */
  readonly throws: boolean;
  /** The result of a call that is not even looked up. */
  standIn(call: CallSyntax, scope: Scope): Outcome | typeof FOLLOW;
  /** Gives what stands for an argument that need not be evaluated, if a call may have any. */
  needless(
    call: CallSyntax,
    callee: Value,
    scope: Scope,
  ): ((argument: TS.Expression) => Unknown | undefined) | undefined;
  /** Whether a call that has been looked up is made. */
  enters(machine: Machine, callee: Value, args: readonly Value[]): boolean;
  /** Calls one of the program's functions, by way of `enter`. */
  call(machine: Machine, closure: Closure, enter: () => Value | Abrupt): Value | Abrupt;
  callUnknown(machine: Machine, callee: Value, args: readonly Value[]): Value | Abrupt;
  answer(machine: Machine, question: Question): boolean;
  /** Which arm is taken, given what the condition came to. */
  branch(machine: Machine, branch: Branch, holds: boolean): boolean;
  /** Which of a table's entries an unknown key picks, if any is to be tried. */
  entry(machine: Machine, lookup: TS.Node, entries: readonly Value[]): Value;
  /** The clause that a `switch` on an unknown starts at. Undefined leaves that to the unknown's default. */
  clause(machine: Machine, value: Unknown, clauses: readonly TS.Node[]): number | undefined;
  loop(machine: Machine, loop: Loop): Outcome<undefined>;
  /** The context for the next item of a collection whose loop began in `entry`. */
  nextItem(machine: Machine, entry: Context): Context;
  /** What a read gives. `by` is the scope that reads a variable, or the code that reads a property. */
  read(machine: Machine, holder: Holder, name: string, stored: Value, by: Scope | TS.Node | undefined): Value;
  /** The error of a read from `null` or `undefined`. Without one, the read gives an unknown. */
  readOfNothing(machine: Machine, access: TS.Node, scope: Scope): Abrupt | undefined;
  /** The error of reading a name, if that is sure to fail. */
  readOfName?(name: TS.Identifier, scope: Scope): Abrupt | undefined;
  /** The error of calling `undefined`. Without one, the call is one of unseen code. */
  callOfNothing?(call: CallSyntax, self: Value, scope: Scope): Abrupt | undefined;
  ignoresWrite(machine: Machine, target: Value, name: string | undefined): boolean;
  /** The promise that an unknown is taken to be, if any. `isAwaited` is false where it is merely returned. */
  promiseOf(machine: Machine, value: Unknown, isAwaited: boolean): PromiseObject | undefined;
  /** The context in which paused code goes on, now that the running code has woken it. */
  resume(machine: Machine, paused: Context): Context;
  mayRun(machine: Machine, task: Context): boolean;
  /** Runs the top level of a file, by way of `start`. */
  load(machine: Machine, source: TS.SourceFile, start: () => void): void;
  /** Runs code whose turn has passed, such as a declaration that nothing had needed. */
  catchUp(machine: Machine, act: () => void, context?: Context): void;
}

export type Notice =
  | { readonly kind: 'throw'; readonly node: TS.Node; readonly error: Value }
  /** A failure is caught, or a `finally` runs while it is on its way through. */
  | { readonly kind: 'caught' | 'unwinding' }
  | { readonly kind: 'compared'; readonly node: TS.Node; readonly distance: number }
  /** A declaration is evaluated, because its name is needed. */
  | { readonly kind: 'needed'; readonly scope: Scope; readonly name: string }
  | { readonly kind: 'not-followed'; readonly node: TS.Node; readonly reason: string };

/** Is told what happens, and has no say in it. */
export interface Observer {
  /** A variable or property is about to be written. */
  writes(machine: Machine, holder: Holder, name: string, value: Value, assignment: TS.Node | undefined): void;
  /** A collection is about to change. If it grows, `added` holds its newest element. */
  changes(machine: Machine, collection: List | Table, added?: { readonly value: Value }): void;
  /** `dependant` cannot settle before `source`, which is pending. */
  subscribed(machine: Machine, source: PromiseObject, dependant: PromiseObject, isAwait: boolean): void;
  settled(machine: Machine, promise: PromiseObject): void;
  saw(machine: Machine, notice: Notice): void;
}

export interface Driver {
  readonly host: Host;
  readonly observer: Observer;
  /** The context in which the program starts. */
  readonly start: Context;
  phaseOf(notes: Notes): Phase;
}
