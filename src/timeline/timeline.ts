import type { TS } from '../source/compiler.js';
import type { Site } from '../source/site.js';
import type { Account, Pause, Unfinished } from './work.js';

/** Code that runs because the process was told to stop. Registrations that run the same function are one handler. */
export interface Handler {
  readonly registrations: TS.Node[];
  readonly signals: Set<string>;
  /** The function that is registered, where it is the project's own. */
  readonly entry: TS.Node | undefined;
  /** The library that calls it, if one does. */
  readonly library: string | undefined;
  /** It is the library's own listener, which no registration in the project's code asks for. */
  readonly isUnasked?: boolean;
  /** It is a framework's listener, whose own steps come between the project's hooks. */
  readonly runsHooks?: boolean;
  /** For a framework's hook: its turn among the other hooks is known. */
  isInOrder?: boolean;
}

/** One call of one signal listener. A library's listener may have no handler of its own and run several hooks. */
export interface Listener {
  readonly handler: Handler | undefined;
  readonly registration: Site;
  /** Whether it was called for a second signal. */
  readonly isRepeat: boolean;
}

/** A source of new work. */
export interface Intake {
  /** A `loop` and a `timer` are the project's own pullers; a `queue` only holds what it was given. */
  readonly kind: 'server' | 'puller' | 'queue' | 'loop' | 'timer';
  /** Where it was started or, failing that, made. */
  site: Site;
  readonly isScheduler?: boolean;
  /** It is a listener of a client, whose end is not followed. */
  readonly isFeed?: boolean;
  readonly periodMs?: number;
  /** The name of the call that stops it, where a library has one. */
  readonly stopCall?: string;
  /** For a server inside a framework's object: the name of that object's call that drains it. */
  readonly ownersStop?: string;
  /** It is one of Node's servers, whose `close` gives no promise. */
  readonly stopsByCallback?: boolean;
  /** Where a library's object was made. */
  readonly made?: Site;
  /** Set once all that its requests or jobs run has been seen. */
  isWorkSeen?: boolean;
  /** It only answers probes, or looks after the process. */
  isAuxiliary?: boolean;
  /** If it was handed to a package, a clause that says why the package's code cannot be seen. */
  handedTo?: string;
  /** Start-up was not seen to start it. It may be another intake under a second name. */
  isAssumed?: boolean;
}

/** A pool, client or channel that work may depend on. */
export interface Resource {
  readonly site: Site;

  /** It is of the project's own writing, and is known for a resource only by work that uses it once it is closed. */
  readonly isProjects?: boolean;
}

/** Something that keeps the process alive until it is closed. */
export interface Handle {
  /** A `timer` is an interval, a timer that sets itself again, or a loop that sleeps. A `child` is a process or thread. */
  readonly kind: 'server' | 'puller' | 'timer' | 'client' | 'child';
  readonly site: Site;
  readonly intake?: Intake;
}

/** When and where something happened, and on whose behalf. */
export interface Moment {
  /** Orders everything in one run. */
  readonly order: number;
  /** Milliseconds since the signal. */
  readonly at: number;
  /** Numbers the turns of the event loop. */
  readonly tick: number;
  readonly site: Site;
  /** Undefined for what in-flight work does. */
  readonly listener: Listener | undefined;
  readonly handler: Handler | undefined;
  /** The latest timer of the shutdown that had to fire for this to happen. */
  readonly cause: Firing | undefined;
}

export interface Timer {
  readonly armed: Moment;
  readonly delayMs: number;
  /** The delay as the code gave it. Node takes one that is NaN, or out of its range, for 1 ms. */
  readonly givenMs: number | undefined;
  /** The real delay could not be worked out. */
  readonly isAssumed: boolean;
  /** It only settles a promise, as a sleep or the losing side of a race does. */
  readonly isSleep: boolean;
  /** It is a library's built-in deadline or delay. */
  readonly byLibrary: boolean;
  readonly repeats: boolean;
  /** It paces a polling loop. */
  polls: boolean;
  holdsProcess: boolean;
  cleared?: Moment;
  fired?: Firing;
}

export interface Firing {
  readonly timer: Timer;
  readonly order: number;
  readonly at: number;
  readonly tick: number;
}

export interface Wait {
  /** The same in every run. */
  readonly key: string;
  readonly begin: Moment;
  /** A `drain` waits for in-flight work. A `call` waits for code that cannot be seen. */
  readonly kind: 'drain' | 'close' | 'flush' | 'call';
  /** How it waits. `woken` is for code that goes on by itself once the listener has set a flag. */
  readonly by: 'library' | 'unknown' | 'promise' | 'polling' | 'woken';
  readonly intake?: Intake;
  readonly resource?: Resource;
  /** Whether the project's code awaits it or gave it a callback. */
  isAwaited: boolean;
  /** The library's call takes a callback and gives no promise, so `await` does nothing. */
  readonly needsCallback?: boolean;
  /** Unseen code may bound it. */
  isUncertain: boolean;
  /** If that code is a package's, a clause that says why it cannot be seen. */
  handedTo?: string;
  /** Asynchronous work in an `exit` listener. */
  readonly isAtExit: boolean;
  end?: Moment & { readonly how: 'finished' | 'failed' | 'cut' };
  /** When the path went on without it. */
  left?: Moment;
  /** Where the path came back to wait for it again, after it had left. */
  rejoined?: Site;
  /** The intakes that still added to the work being drained when the drain began. */
  feeders: readonly Intake[];
  /** The long-lived clients that were still connected when the drain began. */
  streams: readonly Site[];
}

/** How a budget that was spent before its wait began behaves. */
export type SpentBudget = 'ends-at-once' | 'never-fires' | 'started-early';

export type Happening =
  | { readonly kind: 'log'; readonly text: string; readonly level: string; readonly isDetailed: boolean }
  | { readonly kind: 'metric' }
  /** Work logs something because a timer of the shutdown has fired, as it does when it is cancelled. */
  | { readonly kind: 'work-log' }
  /** A listener or hook is called. */
  | { readonly kind: 'enter' }
  /** A call of code that cannot be seen. `isOpaque` marks the project's own, which may do anything. */
  | {
      readonly kind: 'unseen';
      readonly name: string;
      readonly isOpaque: boolean;
      readonly mayExit?: boolean;
    }
  | { readonly kind: 'stop'; readonly intake: Intake }
  /** `ended` has the places where the long-lived clients that it reaches were accepted. */
  | { readonly kind: 'end-streams'; readonly intake: Intake; readonly ended: readonly Site[] }
  /** A call that is only guessed to end such clients. */
  | { readonly kind: 'may-end-streams' }
  | {
      readonly kind: 'cut';
      readonly intake: Intake;
      readonly ended: readonly Site[];
      readonly unfinished?: Unfinished;
      /** What the user can do about a library's cut. */
      readonly remark?: string;
    }
  /** The shutdown aborts an outside call of work that was already in hand. */
  | { readonly kind: 'cancel'; readonly unfinished: Unfinished }
  /** Held work needs what the shutdown has closed. */
  | { readonly kind: 'robbed'; readonly resource: Resource }
  | { readonly kind: 'close'; readonly resource: Resource }
  /** `mistake` is set where the code is sure to fail, and says why, as a clause. */
  | { readonly kind: 'throw' | 'uncaught'; readonly text: string; readonly mistake?: string }
  /** Data has been written to a file. */
  | { readonly kind: 'write' }
  | { readonly kind: 'caught' }
  /** A `finally` runs while a failure is on its way through. */
  | { readonly kind: 'unwinding' }
  /** A polling loop saw work in flight and did not wait at all. */
  | { readonly kind: 'skipped-wait' }
  /** Start-up code or work went on because of something that the listener set. */
  | { readonly kind: 'woken' }
  | { readonly kind: 'spent-budget'; readonly how: SpentBudget; readonly origin: Site | undefined }
  | {
      readonly kind: 'exit';
      /** Undefined if it cannot be worked out. */
      readonly status: number | undefined;
      readonly by: 'project' | 'library' | 'crash' | 'empty-loop';
      /** What the user can do about a library's exit. */
      readonly remark?: string;
      /** In a run with held work, what is left of that work. */
      readonly unfinished?: Unfinished;
    };

export type Event = Moment & Happening;
export type EventOf<Kind extends Event['kind']> = Event & { readonly kind: Kind };

/** One run of the shutdown under one set of assumptions. */
export interface Timeline {
  readonly listeners: readonly Listener[];
  readonly events: readonly Event[];
  readonly waits: readonly Wait[];
  readonly timers: readonly Timer[];
  /** The intakes that still take work when the run ends. */
  readonly liveIntakes: readonly Intake[];
  /** What is still open then. Looked for only in the clean runs. */
  readonly handles: readonly Handle[];
  /** The status that the process would end with if its loop emptied. */
  readonly exitCode: number | undefined;
  /** A polling loop gave up at a time that could not be worked out. */
  readonly hasAssumedTime: boolean;
  /** With the work done, the run went on only because a promise that nothing was seen to settle was settled for it. */
  readonly forced?: Wait;
  /** False if a limit ended the run early. Nothing may be concluded from what it lacks. */
  readonly isComplete: boolean;
}

/** A run in which the signal comes while start-up waits for its first step, and start-up then goes on. */
export interface EarlyRun {
  readonly step: Site;
  readonly timeline: Timeline;
}

/** Every run of one process's shutdown for one signal. */
export interface Runs {
  readonly signal: string;
  /** The intakes that start-up visibly began, without health servers and housekeeping timers. */
  readonly intakes: readonly Intake[];
  readonly accounts: readonly Account[];
  /** What the rehearsal took, in evaluation steps. */
  readonly steps: number;
  readonly pauses: readonly Pause[];
  /** The loops whose turns wait for nothing but a sleep. */
  readonly idleLoops: readonly Intake[];
  /** False if the handlers had to be reached without the program's real start-up. */
  readonly sawStartup: boolean;
  /** The platform holds the signal until no request is in flight, or runs a hook, at this place, that may drain anything. */
  readonly beforeSignal?: { readonly drainsRequests?: true; readonly mayDrain?: string };
  /** Every wait finishes promptly. */
  readonly clean: Timeline;
  /** The same, where the handles that it leaves open keep the process alive for its unref'd timers. */
  readonly lingering: Timeline;
  /** The clean run as it would be without the code's mistakes. */
  readonly mended: Timeline;
  /** In-flight work never finishes. */
  readonly stuckWork: Timeline;
  /** The project's own jobs never finish, while every library's drain does. Run only where one drain may hide another. */
  readonly stuckJobs: Timeline | undefined;
  /** By a wait's key: that wait never finishes. */
  readonly stuck: ReadonlyMap<string, Timeline>;
  /** By a drain's key: its work never finishes, but other waits do. Run only where another wait hides its deadline branch. */
  readonly stuckAlone: ReadonlyMap<string, Timeline>;
  /** By a drain's key: that drain rejects. */
  readonly failed: ReadonlyMap<string, Timeline>;
  /** Each wait finishes just before its bound. */
  readonly slow: Timeline;
  /** A second signal arrives while work is still in flight. */
  readonly repeated: Timeline;
}
