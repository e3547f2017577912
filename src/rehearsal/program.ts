/** What the rehearsal is given from outside: the program's files, and the world that it runs in. */
import type { Settings } from '../settings/settings.js';
import type { TS } from '../source/compiler.js';
import type { Parsed } from '../source/parse.js';
import type { Machine } from './machine.js';
import type { ABSENT, Stored, Thing, Value } from './values.js';

/** Where a piece of start-up leads. Of two branches, the higher is taken. */
export const LEADS = { nowhere: 0, toHandler: 1, toTarget: 2 } as const;

/** What the language, Node and the libraries provide. The rehearsal knows none of them by name. */
export interface Host {
  global(machine: Machine, name: string): Value;
  /** A module of Node's or a package, as an import or `require` sees it. */
  module(machine: Machine, specifier: string, from: string): Value;
  /** A member that every value of its sort has, such as an array's `map`. */
  member(machine: Machine, value: Value, name: string): Stored | typeof ABSENT;
  /** The object that a parameter holds whose type is imported from a package. */
  instanceOf(machine: Machine, specifier: string, typeName: string, at: TS.Node): Thing | undefined;
  /** Stands in for a call of a function that the settings describe. */
  declaredCall(machine: Machine, callee: TS.Expression): Value;
}

/** The program to rehearse, and how to find the way to its handlers. */
export interface Program {
  readonly entry: string;
  readonly settings: Settings;
  /** The variables that the deployment sets. */
  readonly env: ReadonlyMap<string, string>;
  /** The file and name of each function that starts the shutdown. Before the signal, nothing may call one. */
  readonly stopFunctions: ReadonlySet<string>;
  parse(file: string): Parsed;
  read(file: string): string | undefined;
  readJson(file: string): unknown;
  resolve(specifier: string, from: string): string | undefined;
  /** The lowest version of a package that the nearest package.json allows. */
  versionOf(packageName: string, from: string): string | undefined;
  /** A text test that spares the parsing of most files behind an `export *`. */
  mayExport(file: string, name: string): boolean;
  /** Whether loading the file may register a handler or start intake, so that its import cannot be put off. */
  isEager(file: string): boolean;
  /** Whether a top-level declaration may do either, so that it has to run in its turn. */
  hasEffects(initializer: TS.Expression): boolean;
  /** Where running the code leads, as one of `LEADS`. */
  leadOf(node: TS.Node): number;
  /** Whether the code after an `await`, or in a `then`, goes on to start intake or register a handler. */
  startsMoreAfter(node: TS.Node): boolean;
  /** Whether a function goes on from one of its own statements to start intake. */
  startsIntakeAfter(node: TS.Node): boolean;
  /** Where this program's routes keep a response or socket open. */
  endlessResponses(): readonly TS.Node[];
  /** The classes of this program that have a method of this name, which a framework calls. */
  classesWith(method: string): readonly TS.ClassLikeDeclaration[];
  /** The classes of this program that inherit such a method from a library. */
  heirs(): readonly TS.ClassLikeDeclaration[];
}
