/** What the shutdown analysis notes on the interpreter's objects. The interpreter compiles without this file. */

import { at, type Context, type Notes } from '../interpreter/context.js';
import type { Scope } from '../interpreter/scope.js';
import type { PromiseObject } from '../interpreter/values.js';
import type { TS } from '../source/compiler.js';
import type { Site } from '../source/site.js';
import type { Firing, Handler, Intake, Listener, Moment, Timer, Wait } from '../timeline/timeline.js';
import type { Job } from './work/jobs.js';
import type { WorkWait } from './work/piece.js';

declare module '../interpreter/context.js' {
  interface Notes {
    readonly phase: 'startup' | 'work' | 'shutdown';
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
    readonly atExit: boolean;
  }
}

declare module '../interpreter/event-loop.js' {
  interface Scheduled {
    /** Set for a timer of the shutdown. Anything else only inherits a cause. */
    readonly timer?: Timer;
    readonly cause?: Firing;
    /** Set for the next tick of an intake, which comes only when it is tried on purpose. */
    readonly intake?: Intake;
    /** Set for a timer of start-up. */
    readonly site?: Site;
    /** It ends a step that start-up waits for. */
    readonly isStep?: boolean;
    readonly pollKey?: string;
    /** Set for the end of a wait of work. */
    readonly wait?: WorkWait;
  }
}

declare module '../interpreter/values.js' {
  interface PromiseObject {
    dependencies?: readonly Dependency[];
    /** When it settled, if that was after the signal. */
    settled?: Moment;
    /** The timer of start-up that settled it. */
    settledEarlyBy?: Site;
    /** The wait that ends when it settles. */
    wait?: Wait;
    /** It was handed to code that cannot be seen. */
    hasEscaped?: boolean;
    /** If that code is a package's, a clause that says why it cannot be seen. */
    handedTo?: string;
  }

  interface Thing {
    /** For a library's consumer: does what the library does as each job ends. */
    onFinish?: () => void;
  }

  interface Unknown {
    /** The promise that it became when it was first awaited. */
    promise?: PromiseObject;
  }

  interface UnknownFacts {
    /** The call that returned it. */
    readonly call?: { readonly site: Site; readonly name: string; readonly mayBeBounded: boolean };
    /** It is the result of a call that start-up did not follow. */
    readonly skipped?: { readonly node: TS.Expression; readonly scope: Scope };
  }
}

/** A promise that cannot settle before another has. */
export interface Dependency {
  readonly dependant: PromiseObject;
  readonly context: Context;
  readonly isAwait: boolean;
  readonly order: number;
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
  site: undefined,
  inLibrary: false,
  notes: {
    phase: 'startup',
    listener: undefined,
    handler: undefined,
    job: undefined,
    executor: undefined,
    loop: undefined,
    timers: undefined,
    atExit: false,
  },
};

/** A copy of the context with other notes. */
export function noting({ site, inLibrary, notes }: Context, changes: Partial<Notes>): Context {
  return { site, inLibrary, notes: { ...notes, ...changes } };
}

/** Work that belongs to no job in particular. */
export const WORK: Context = noting(STARTUP, { phase: 'work' });

export function shutdownOf(listener: Listener, site: Site | undefined): Context {
  return noting(at(STARTUP, site), { phase: 'shutdown', listener, handler: listener.handler });
}
