import type { Scheduled } from '../interpreter/event-loop.js';
import type { Machine } from '../interpreter/machine.js';
import { Closure, nextSerial, type Holder, type PromiseObject } from '../interpreter/values.js';
import type { TS } from '../source/compiler.js';
import type { Site } from '../source/site.js';
import type { Event, Happening, Intake, Listener, Moment, Timer, Wait } from '../timeline/timeline.js';
import type { Poll } from './polling.js';
import { Cells } from './state/cells.js';
import type { Job } from './work/jobs.js';

/** What a run assumes about the things that the code waits for. */
export interface Scenario {
  readonly signal: string;
  /** When in-flight work finishes: promptly if absent, never if infinite. */
  readonly workEndsAt?: number;
  /** By key, how long a wait lasts that does not finish promptly. */
  readonly durations?: ReadonlyMap<string, number>;
  /** The key of the drain that rejects. */
  readonly fails?: string;
  readonly repeatsSignal?: boolean;
  /** Whether to find out which intakes are still live. */
  readonly probes?: boolean;
  /** The same, for the end of the run alone. */
  readonly probesAtEnd?: boolean;
  /** Whether to find out what still holds the process at the end. */
  readonly seeksHandles?: boolean;
  /** Something is known to hold it, so that unref'd timers fire. */
  readonly staysAlive?: boolean;
  /** Code that is sure to fail is taken to work. */
  readonly forgivesMistakes?: boolean;
  /** The step of start-up that the signal interrupts. Without one, start-up is over. */
  readonly interrupts?: Site;
  /** Whether to leave out the work that has never met the shutdown. */
  readonly dropsBystanders?: boolean;
  /** Code that a listener wakes, and so in effect waits for. */
  readonly woken?: readonly { readonly registration: Site; readonly site: Site }[];
  /** The wait of the piece of work that is followed, which ends at `workEndsAt`. */
  readonly held?: Scheduled;
  /** The timers of the work that is followed take their real time. */
  readonly keepsDelays?: boolean;
}

/** What the jobs of one intake did while it was being probed. */
export interface Activity {
  readonly raised: Cells;
  /** A job waited for something outside. */
  didWork: boolean;
  /** A job looked at something that the shutdown had set. */
  sawFlag: boolean;
  /** The intake came back for more. */
  wentOn: boolean;
}

export interface Probe {
  readonly born: number;
  readonly activity: Map<Intake, Activity>;
}

type Ending = NonNullable<Wait['end']>;

/** The record of one run from the signal on. It is thrown away with the run, so it needs no journal. */
export class Run {
  readonly born = nextSerial();
  readonly listeners: Listener[] = [];
  readonly exited = new Set<Listener>();
  readonly events: Event[] = [];
  readonly timers: Timer[] = [];
  readonly waits = new Map<Wait, PromiseObject>();
  readonly waitsFor = new Map<Intake, readonly Wait[]>();
  readonly occurrences = new Map<string, number>();
  readonly polls = new Map<string, Poll>();
  readonly unhandled: PromiseObject[] = [];
  /** What the shutdown has written of the state from before the signal. */
  readonly written = new Cells();
  /** The listener that first wrote to each object or scope. */
  readonly writerOf = new Map<Holder, Listener | undefined>();
  /** The listener whose writing was last made, or last seen by work. */
  lastWriter: Listener | undefined;
  writeCount = 0;
  /** The tick of the latest such write. */
  lastWriteTick = 0;
  /** The intakes whose work has looked at such state. */
  readonly alerted = new Set<Intake | undefined>();
  /** The assignments from which state was widened. */
  readonly widenedFrom = new Set<TS.Node>();
  /** The reads of a property of something that we failed to see being set. */
  readonly readFromNothing = new Set<TS.Node>();
  /** The name of what work last found empty, of all that the shutdown has written. */
  emptyRead: string | undefined;
  /** The arms that it took although nothing is seen to switch them on, each with its test. */
  readonly switchedOn = new Map<TS.Node, TS.Node>();
  /** Set when the run rests on a widening that has turned out wrong. */
  isStale = false;
  isComplete = true;
  hasAssumedTime = false;
  /** It has cleared a timer that may be any of those that were set. */
  hasClearedUnknown = false;
  tick = 0;
  /** The measures of in-flight work that the shutdown has read in this tick. */
  gauges = new Cells();
  /** When the shutdown last saw work in flight. */
  sawBusy = { serial: 0, tick: -1 };
  readClock = false;
  probe: Probe | undefined;
  /** The waits for a promise that may be settled out of sight. */
  readonly unsettled = new Map<Wait, () => void>();
  forced: Wait | undefined;
  /** The functions that the shutdown has left for work to call, each with the wait that this is. */
  readonly leftCallbacks = new Map<Closure, Wait>();

  constructor(
    private readonly machine: Machine,
    readonly scenario: Scenario,
  ) {}

  hasExited(listener: Listener | undefined): boolean {
    return listener !== undefined && this.exited.has(listener);
  }

  get haveAllExited(): boolean {
    return this.listeners.every((listener) => this.exited.has(listener));
  }

  moment(site: Site = this.machine.site): Moment {
    const { notes, eventLoop, recorder } = this.machine;
    const { listener, handler } = notes;
    return { order: nextSerial(), at: eventLoop.now, tick: this.tick, site, listener, handler, cause: recorder.cause };
  }

  ending(how: Ending['how']): Ending {
    return Object.assign(this.moment(), { how });
  }

  note(happening: Happening, site?: Site): void {
    if (!this.probe) this.events.push(Object.assign(this.moment(site), happening));
  }

  /** The record of a job that began during a probe. */
  activityOf(job: Job | undefined): Activity | undefined {
    if (!job || !this.probe || job.born < this.probe.born) return undefined;
    let activity = this.probe.activity.get(job.intake);
    if (!activity) {
      activity = { raised: new Cells(), didWork: false, sawFlag: false, wentOn: false };
      this.probe.activity.set(job.intake, activity);
    }
    return activity;
  }
}
