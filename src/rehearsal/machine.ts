import type { Settings } from '../settings/settings.js';
import type { TS } from '../source/compiler.js';
import type { Parsed } from '../source/parse.js';
import type { Gap } from '../source/place.js';
import { placeOf, type Site } from '../source/site.js';
import type { Firing, Handler, Intake, Listener } from '../timeline/timeline.js';
import { Meetings } from './meetings.js';
import { STARTUP, type Context } from './context.js';
import type { Scheduled } from './event-loop.js';
import type { IntakeState } from './intake.js';
import { Journal } from './journal.js';
import { LIMITS } from './limits.js';
import type { RestingLoop } from './pulling-loops.js';
import type { Run } from './run.js';
import type { Module } from './scope.js';
import { Thing, type ABSENT, type ClassValue, type PromiseObject, type Stored, type Value } from './values.js';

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
  /** 2 if running the code leads to the handler that is sought, 1 if to another, else 0. */
  pull(node: TS.Node): number;
  /** Whether the code after an `await`, or in a `then`, goes on to start intake or register a handler. */
  startsMoreAfter(node: TS.Node): boolean;
  /** Whether a function goes on from one of its own statements to start intake. */
  startsIntakeAfter(node: TS.Node): boolean;
  /** Where this program's routes keep a response or socket open. */
  endlessResponses(): readonly TS.Node[];
  /** The classes of this program that have a method of this name, which a framework calls. */
  classesWith(method: string): readonly TS.ClassLikeDeclaration[];
}

export interface SignalListener {
  readonly signal: string;
  readonly callback: Value;
  readonly once: boolean;
  readonly site: Site;
  readonly handler: Handler | undefined;
}

export interface Microtask {
  readonly context: Context;
  readonly run: () => void;
}

/** Thrown through the evaluator to end the task that is running. */
export class Halt extends Error {
  constructor(readonly reason: 'exit' | 'steps') {
    super(reason);
  }
}

export const OUT_OF_STEPS = new Halt('steps');

/** The state of one rehearsed process. Whatever outlives a run is changed through the journal. */
export class Machine {
  readonly journal = new Journal();
  readonly modules = new Map<string, Module>();
  /** Globals, packages and other things of which a process has one. */
  readonly singletons = new Map<string | ClassValue, Value>();
  readonly intakes = new Map<Intake, IntakeState>();
  readonly process = Object.assign(new Thing(), { listeners: [], isOpen: true }) as Thing;
  signalListeners: readonly SignalListener[] = [];
  removedListeners: readonly SignalListener[] = [];
  scheduled: readonly Scheduled[] = [];
  /** The promises that start-up has to get past. Some of them only unseen code could settle. */
  startupAwaits: readonly PromiseObject[] = [];
  /** Loops that take work and rest until the shutdown changes something. */
  restingLoops: readonly RestingLoop[] = [];
  /** Milliseconds since the signal. */
  now = 0;

  context: Context = STARTUP;
  microtasks: Microtask[] = [];
  cause: Firing | undefined;
  /** The timer of start-up that is firing. */
  startupTimer: Site | undefined;
  depth = 0;
  steps = 0;
  /** How many conditions have been decided with nothing to go on. */
  guesses = 0;
  stepLimit: number = LIMITS.startupSteps;
  /** How many more files may be loaded. */
  fileAllowance = Infinity;
  /** Start-up is over, and what is still run of it is what the shutdown needs. */
  isStarted = false;
  /** Undefined until the signal arrives. */
  run: Run | undefined;
  /** Set when code tried to stop the process or its intake before the signal. */
  triedToStop = false;

  readonly handlers = new Map<unknown, Handler>();
  /** The registering calls that have run, whatever they listen for. */
  readonly reached = new Set<TS.Node>();
  /** Assignments that the shutdown makes itself, and which therefore say nothing about the state before it. */
  readonly shutdownAssignments = new Set<TS.Node>();
  /** By file, the top-level names that the shutdown was the first to need. */
  readonly neededLate = new Map<string, Set<string>>();
  /** Likewise, the results of calls that start-up skipped. */
  readonly resultsNeededLate = new Set<Value>();
  /** How often each asynchronous function has been called outside a job. */
  readonly repeats = new Map<TS.Node, number>();
  readonly meetings = new Meetings();
  readonly gaps = new Map<string, Gap>();

  constructor(
    readonly program: Program,
    readonly host: Host,
  ) {}

  get site(): Site {
    return this.context.site ?? { node: (this.modules.values().next().value as Module).source, caller: undefined };
  }

  get isShuttingDown(): boolean {
    return this.context.phase === 'shutdown';
  }

  /** The run that the code belongs to, if it is on the shutdown path. */
  get shutdown(): Run | undefined {
    return this.isShuttingDown ? this.run : undefined;
  }

  step(): void {
    if (++this.steps > this.stepLimit) throw OUT_OF_STEPS;
  }

  singleton<Made extends Value>(key: string | ClassValue, make: () => Made): Made {
    if (!this.singletons.has(key)) this.journal.put(this.singletons, key, make());
    return this.singletons.get(key) as Made;
  }

  within<Result>(context: Context, act: () => Result): Result {
    const outer = this.context;
    this.context = context;
    try {
      return act();
    } finally {
      this.context = outer;
    }
  }

  hasExited(listener: Listener | undefined): boolean {
    return listener !== undefined && (this.run?.exited.has(listener) ?? false);
  }

  gap(node: TS.Node, reason: string, setting?: string): void {
    const { file, line } = placeOf(node);
    this.addGap({ file, line, reason, ...(setting && { setting }) });
  }

  addGap(gap: Gap): void {
    this.gaps.set(`${gap.file}:${gap.line}:${gap.reason}`, gap);
  }
}
