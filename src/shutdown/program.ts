/** What the shutdown analysis has to be told about a program, besides its files. */

import type { Settings } from '../settings/settings.js';
import type { TS } from '../source/compiler.js';
import type { Configuration } from './configurations.js';

/** Where a piece of start-up leads. Of two branches, the higher is taken. */
export const LEADS = { nowhere: 0, toHandler: 1, toTarget: 2 } as const;

/** An entry of a module's `providers` or `controllers`. */
export interface Provider {
  /** Its class, if that may matter to a shutdown. */
  readonly type: TS.ClassLikeDeclaration | undefined;
  /** Set for a custom provider: `{ provide, … }`. */
  readonly literal: TS.ObjectLiteralExpression | undefined;
}

export interface WiredModule {
  readonly node: TS.ClassLikeDeclaration;
  readonly providers: Provider[];
  /** The length of the longest chain of imports from the root module. */
  distance: number;
  isGlobal: boolean;
}

/** How a framework puts an application together. */
export interface Wiring {
  /** In the order in which the framework comes upon them. */
  readonly modules: readonly WiredModule[];
  /** Higher for a class than for all that it has injected. */
  levelOf(type: TS.ClassLikeDeclaration): number;
  /** Whether a module uses the package's module of this name. */
  mentions(name: string): boolean;
  /** Whether requests run nothing of the project's but the controllers that are given. */
  hasOnlyControllers(): boolean;
}

declare module '../interpreter/program.js' {
  interface Program {
    readonly settings: Settings;
    /** The folder of the entry's package. */
    readonly home: string;
    /** The variables that the deployment sets. A value that the repository does not show is undefined. */
    readonly env: ReadonlyMap<string, string | undefined>;
    /** Node is process 1 wherever it is deployed, so a signal that it has no listener for does not end it. */
    readonly isProcessOne: boolean;
    /** Start-up is left at the first step that it waits for once it has a handler. */
    readonly isInterrupted: boolean;
    /** Start-up is steered towards one registration. */
    readonly isSteered: boolean;
    /** What is assumed of the values that nothing gives. */
    readonly configuration: Configuration;
    /** The file and name of each function that starts the shutdown. Before the signal, nothing may call one. */
    readonly stopFunctions: ReadonlySet<string>;
    /** The release of a package that is locked or installed, or else the lowest that package.json allows, unless `isExact`. */
    versionOf(packageName: string, from: string, isExact?: boolean): string | undefined;
    /** The specifier itself or, for a package that is installed under an alias, that with its real name. */
    unaliased(specifier: string, from: string): string;
    isInstalled(packageName: string, from: string): boolean;
    /** Where running the code leads, as one of `LEADS`. */
    leadOf(node: TS.Node): number;
    /** Whether the code after an `await`, or in a `then`, goes on to start intake or register a handler. */
    startsMoreAfter(node: TS.Node): boolean;
    /** Whether a function goes on from one of its own statements to start intake. */
    startsIntakeAfter(node: TS.Node): boolean;
    /** Whether code is in a method that nothing in this program names, and that no framework would call. */
    isDead(node: TS.Node): boolean;
    /** Whether any file may set a global, or a property of some object, of this name. */
    maySet(name: string, as: 'global' | 'property'): boolean;
    /** Whether running the code may start intake, going by its text and that of what it calls. */
    mayStartIntake(node: TS.Node): boolean;
    /** Where this program's routes keep a response or socket open. */
    endlessResponses(): readonly TS.Node[];
    /** The classes of this program that have a method of this name, which a framework calls. */
    classesWith(method: string): readonly TS.ClassLikeDeclaration[];
    /** The classes of this program that extend one, however indirectly. */
    subclassesOf(type: TS.ClassLikeDeclaration): readonly TS.ClassLikeDeclaration[];
    /** The application that has this root module. */
    wiringOf(root: TS.ClassLikeDeclaration): Wiring;
  }
}
