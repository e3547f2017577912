import type { Site } from '../source/site.js';
import type { Handler, Intake, Listener, Wait } from '../timeline/timeline.js';
import { nextSerial, type PromiseObject } from './values.js';
import type { TS } from '../source/compiler.js';

/** On whose behalf code runs. Timers and promise reactions inherit it from the code that set them up. */
export interface Context {
  readonly phase: 'startup' | 'work' | 'shutdown';
  readonly site: Site | undefined;
  readonly listener: Listener | undefined;
  readonly handler: Handler | undefined;
  /** The request, job or turn that this work belongs to. */
  readonly job: Job | undefined;
  /** The promise whose executor started this code. It is taken to depend on whatever the code waits for. */
  readonly executor: PromiseObject | undefined;
  /** The innermost loop of the shutdown that runs until a condition holds. */
  readonly loop: WaitingLoop | undefined;
  /** The timers that fired on the way here, latest first. One that shows up again recurs. */
  readonly timers: TimerChain | undefined;
  /** Set inside a library's own steps, and unset again in the project's functions that they call. */
  readonly inLibrary: boolean;
  readonly atExit: boolean;
}

export interface Job {
  readonly intake: Intake;
  readonly born: number;
  /** The file in which it begins. */
  readonly home: TS.SourceFile;
  /** How many of the project's functions it has entered. */
  calls: number;
  /** How often it has entered each asynchronous one. */
  readonly repeats: Map<TS.Node, number>;
}

export function newJob(intake: Intake, site: Site | undefined): Job {
  return { intake, born: nextSerial(), calls: 0, repeats: new Map(), home: (site ?? intake.site).node.getSourceFile() };
}

export interface WaitingLoop {
  readonly site: Site;
  readonly born: number;
  /** The promise whose executor the loop runs in. */
  readonly executor: PromiseObject | undefined;
  wait?: Wait;
}

export interface TimerChain {
  readonly key: string;
  readonly site: Site;
  readonly isSleep: boolean;
  readonly earlier: TimerChain | undefined;
}

export const STARTUP: Context = {
  phase: 'startup',
  site: undefined,
  listener: undefined,
  handler: undefined,
  job: undefined,
  executor: undefined,
  loop: undefined,
  timers: undefined,
  inLibrary: false,
  atExit: false,
};

/** A copy of the context in which `site` is the innermost call. Written out because every call makes one. */
export function at(context: Context, site: Site | undefined, inLibrary = context.inLibrary): Context {
  const { phase, listener, handler, job, executor, loop, timers, atExit } = context;
  return { phase, site, listener, handler, job, executor, loop, timers, inLibrary, atExit };
}

export function shutdownOf(listener: Listener, site: Site | undefined): Context {
  return { ...STARTUP, phase: 'shutdown', site, listener, handler: listener.handler };
}
