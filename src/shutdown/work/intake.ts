/** The state of each source of work, and what stopping, cutting and draining do to it. */
import { isNamedForProbes } from '../../guesses/intakes.js';
import type { Machine } from '../../interpreter/machine.js';
import type { PromiseObject, Thing, Value } from '../../interpreter/values.js';
import type { Site } from '../../source/site.js';
import { endsOnGivenSignal } from './connections.js';
import type { Intake } from '../../timeline/timeline.js';
import { cutDrains } from '../waits.js';
import { READS_BODY } from './piece.js';

/** A function of the project's that a request or job runs. */
export interface Work {
  readonly callback: Value;
  /** The middleware that was given along with it. */
  readonly before: readonly Value[];
  readonly site: Site;
  /** The path, if it is a route. */
  readonly path: string | undefined;
}

export interface IntakeState {
  readonly isStarted: boolean;
  readonly isStopped: boolean;
  /** Its connections are destroyed, or its jobs dropped. */
  readonly isCut: boolean;
  /** It has been handed to code that cannot be seen. */
  readonly hasEscaped: boolean;
  readonly work: readonly Work[];
  /** The applications and WebSocket servers that take their connections from it. */
  readonly attached: readonly Intake[];
  /** The servers that it is attached to. */
  readonly hosts: readonly Intake[];
  /** Where it accepts clients that stay connected. */
  readonly streams: readonly Site[];
  /** Promises that settle on one of its events. */
  readonly waiters: readonly PromiseObject[];
  /** The library's object. */
  readonly thing: Thing | undefined;
  /** Its clients stay connected until the code ends them. */
  readonly holdsStreams: boolean;
  /** Tells a timer's ticks from the other timers that its jobs set. */
  readonly timerKey: string | undefined;
}

export class Intakes {
  /** The shutdown has made a call that may have ended any long-lived client. */
  readonly areStreamsInDoubt: boolean = false;
  /** Whether it is a cluster's primary, whose workers take the work. */
  readonly hasWorkers: boolean = false;
  readonly feeds: readonly Work[] = [];
  readonly #states = new Map<Intake, IntakeState>();

  constructor(private readonly machine: Machine) {}

  get states(): ReadonlyMap<Intake, IntakeState> {
    return this.#states;
  }

  add(intake: Intake, facts: Partial<IntakeState> = {}): IntakeState {
    const state: IntakeState = {
      isStarted: false,
      isStopped: false,
      isCut: false,
      hasEscaped: false,
      work: [],
      attached: [],
      hosts: [],
      streams: [],
      waiters: [],
      thing: undefined,
      holdsStreams: false,
      timerKey: undefined,
      ...facts,
    };
    this.machine.journal.put(this.#states, intake, state);
    return state;
  }

  stateOf(intake: Intake): IntakeState {
    return this.#states.get(intake) ?? this.add(intake);
  }

  /** The intake and all that are attached to it. */
  withAttached(intake: Intake): Intake[] {
    return this.#reach(intake, 'attached');
  }

  start(intake: Intake): void {
    this.#set(intake, 'isStarted', true);
    this.#set(intake, 'isStopped', false);
  }

  takeAsStarted(intake: Intake): void {
    intake.isAssumed ||= !this.stateOf(intake).isStarted;
    this.#set(intake, 'isStarted', true);
  }

  serve(intake: Intake, work: Work): void {
    this.machine.journal.append(this.stateOf(intake), 'work', work);
  }

  attach(host: Intake, guest: Intake): void {
    this.machine.journal.append(this.stateOf(host), 'attached', guest);
    this.machine.journal.append(this.stateOf(guest), 'hosts', host);
  }

  addFeed(work: Work): void {
    this.machine.journal.append(this as Intakes, 'feeds', work);
  }

  addWaiter(intake: Intake, promise: PromiseObject): void {
    this.machine.journal.append(this.stateOf(intake), 'waiters', promise);
  }

  addStream(intake: Intake, site: Site): void {
    this.machine.journal.append(this.stateOf(intake), 'streams', site);
  }

  setStreams(intake: Intake, streams: readonly Site[]): void {
    this.#set(intake, 'streams', streams);
  }

  noteWorker(): void {
    this.machine.journal.set(this as Intakes, 'hasWorkers', true);
  }

  noteEscape(intake: Intake): void {
    this.#set(intake, 'hasEscaped', true);
  }

  stop(intake: Intake): void {
    const { run, jobs, site } = this.machine;
    const { isStarted } = this.stateOf(intake);
    if (!run && isStarted && intake.kind !== 'timer') jobs.noteAttemptToStop(true);
    this.#set(intake, 'isStopped', true);
    // Start-up was not seen to start it, so the code that stops it is all that can tell what it is for.
    if (run && intake.kind === 'server' && !isStarted && isNamedForProbes(site)) intake.isAuxiliary = true;
    run?.note({ kind: 'stop', intake });
  }

  /** Ends some of the long-lived clients of an intake and of those attached to it: by default, all. */
  endStreams(intake: Intake, only?: readonly Site[]): void {
    const run = this.machine.shutdownRun;
    if (!run) return;
    const { holdsStreams, hosts, isStarted } = this.stateOf(intake);
    run.note({ kind: 'end-streams', intake, ended: this.#dropStreams(intake, only) });
    // It was not seen to take clients from any server, so it may be another under a second name.
    if (holdsStreams && hosts.length === 0 && !isStarted) this.doubtStreams();
    this.#endCutDrains();
  }

  /** The running call may have ended any long-lived client. */
  doubtStreams(): void {
    this.machine.shutdownRun?.note({ kind: 'may-end-streams' });
    this.machine.journal.set(this as Intakes, 'areStreamsInDoubt', true);
    this.#endCutDrains();
  }

  /** The shutdown aborts a signal. A route that was not run may have been given it, and end its clients then. */
  noteAbort(): void {
    if ([...this.states.values()].some(({ streams }) => streams.some(endsOnGivenSignal))) this.doubtStreams();
  }

  /** Destroys an intake's connections or drops its jobs. That ends every drain of it, unless a client is spared. */
  cut(intake: Intake, { sparesUpgraded, remark }: { sparesUpgraded?: boolean; remark?: string } = {}): void {
    const run = this.machine.shutdownRun;
    if (!run) return;
    this.#set(intake, 'isCut', true);
    const ended = this.#dropStreams(intake, sparesUpgraded ? this.stateOf(intake).streams : undefined);
    const { piece } = this.machine.jobs;
    const isHit = piece?.isCoveredBy(intake);
    run.note({ kind: 'cut', intake, ended, remark, unfinished: isHit ? piece?.unfinished : undefined });
    if (isHit) {
      piece?.setInHand(false);
      this.machine.eventLoop.cancel(({ wait }) => wait?.text === READS_BODY);
    }
    this.#endCutDrains();
  }

  /** The long-lived clients that keep a server from closing. */
  streamsOf(intake: Intake): Site[] {
    return this.withAttached(intake).flatMap((one) => this.stateOf(one).streams);
  }

  /** Whether the intake, or a server that it is attached to, has been stopped and drained in this run. */
  isDrained(intake: Intake): boolean {
    const { run, notes } = this.machine;
    // Each listener is judged by itself, but a server's connections are gone for all of them.
    const isOver = (one: Intake): boolean =>
      one.kind !== 'queue' &&
      this.stateOf(one).isStopped &&
      (run?.waitsFor.get(one) ?? []).some(
        ({ begin, end }) => end?.how === 'finished' && (one.kind === 'server' || begin.listener === notes.listener),
      );
    return this.#isCutOff(intake) || this.#reach(intake, 'hosts').some(isOver);
  }

  #dropStreams(intake: Intake, only: readonly Site[] | undefined): Site[] {
    const ended = this.streamsOf(intake).filter((site) => !only || only.includes(site));
    for (const one of this.withAttached(intake))
      this.setStreams(
        one,
        this.stateOf(one).streams.filter((site) => !ended.includes(site)),
      );
    return ended;
  }

  #isCutOff(intake: Intake): boolean {
    return this.stateOf(intake).isCut && (this.areStreamsInDoubt || this.streamsOf(intake).length === 0);
  }

  #endCutDrains(): void {
    cutDrains(this.machine, ({ intake }) => intake !== undefined && this.#isCutOff(intake));
  }

  #reach(intake: Intake, way: 'attached' | 'hosts'): Intake[] {
    const all = new Set([intake]);
    for (const one of all) for (const next of this.stateOf(one)[way]) all.add(next);
    return [...all];
  }

  #set<Key extends keyof IntakeState>(intake: Intake, key: Key, value: IntakeState[Key]): void {
    this.machine.journal.set(this.stateOf(intake), key, value);
  }
}
