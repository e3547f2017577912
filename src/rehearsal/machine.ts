import type { TS } from '../source/compiler.js';
import type { Gap } from '../source/place.js';
import { placeOf, type Site } from '../source/site.js';
import type { Firing, Handler, Intake, Listener } from '../timeline/timeline.js';
import { STARTUP, type Context } from './context.js';
import type { Scheduled } from './event-loop.js';
import { Journal } from './journal.js';
import { LIMITS } from './limits.js';
import type { Host, Program } from './program.js';
import type { Run } from './runs/run.js';
import type { Module } from './scope.js';
import { Thing, type ClassValue, type PromiseObject, type Value } from './values.js';
import type { IntakeState } from './work/intake.js';
import { Meetings } from './work/meetings.js';
import type { RestingLoop } from './work/pulling-loops.js';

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
  get shutdownRun(): Run | undefined {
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
