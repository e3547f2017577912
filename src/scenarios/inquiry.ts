/** Follows the work of one intake: starts some, and holds it at each of its waits while the signal comes. */

import type { Scheduled } from '../interpreter/event-loop.js';
import type { Machine } from '../interpreter/machine.js';
import { Choices, type Path } from '../shutdown/choices.js';
import { LIMITS } from '../shutdown/limits.js';
import type { Scenario } from '../shutdown/run.js';
import { Piece, type Course } from '../shutdown/work/piece.js';
import { sourcesOf, type Source } from '../shutdown/work/sources.js';
import type { TS } from '../source/compiler.js';
import { keyOf } from '../source/site.js';
import { drainsOf, eventsOf } from '../timeline/shutdown.js';
import type { Intake, Timeline, Wait } from '../timeline/timeline.js';
import { endOf } from '../timeline/verdicts.js';
import { heldUpIn, startsOwnJobs, type Account, type HeldWork, type Pause } from '../timeline/work.js';
import { burstOf } from './bursts.js';
import { crowd, follow, overtake, pauseBeside, withLoopsAsleep, type Stop } from './following.js';
import { hold, isHarm, sitOut, stickNewWaits } from './holding.js';
import { isHousekeepingCall, purposeOfJob, purposeOfServer, type Purpose } from './housekeeping.js';
import { failuresOf, lostRetriesOf, type Failure } from './retries.js';

/** What one signal does to the work of a process. */
export interface Accounting {
  readonly base: Scenario;
  /** The run with no work in flight. */
  readonly idle: Timeline;
  readonly accounts: Account[];
  /** By `likenessOf`, a piece that its library's drain waited for. */
  readonly drained: Map<string, HeldWork>;
  readonly pauses: Pause[];
  /** By key, the waits that have been seen, with a run in which each of the new ones is stuck. */
  readonly stuck: Map<string, Timeline | undefined>;
}

/** A timer that comes round this soon is taken to start a job while a slow one is still running. */
const OVERLAP_MS = 5000;
/** The lists of one intake that are each filled by a burst. */
const MAX_BURSTS = 2;
/** Stops of one intake after which work that its library waits for is held only at its last call. */
const MAX_FIRST_STOPS = 12;

/** All that could still go wrong for a piece that its library waits for. */
function toComeIn({ background, resources }: Course): string {
  return [...background, ...resources.map(({ site }) => site)].map((site) => keyOf(site, 1)).join();
}

/** Consumers that one line makes and one line drains, as a manager of many queues does, fare alike at the same stop. */
function likenessOf({ intake, calls }: Piece, { site, course }: Stop, idle: Timeline): string | undefined {
  const drain = intake.kind === 'puller' ? drainsOf(idle).find((wait) => wait.intake === intake) : undefined;
  return drain?.isAwaited && drain.end
    ? `${keyOf(intake.site, 1)}${keyOf(drain.begin.site, 4)}${keyOf(site, 1)}${toComeIn(course)}${calls.length < course.calls.length}`
    : undefined;
}

export class Inquiry {
  readonly #held = new Map<Accounting, HeldWork[]>();
  readonly #tried = new Set<string>();
  /** The calls that add to a list which a burst has filled. */
  readonly #filled = new Set<TS.Node | undefined>();
  /** By the code that catches it. */
  readonly #failures = new Map<TS.Node, Failure>();
  #stepLimit: number;
  #purpose: Purpose;
  #hasHeld = false;
  #hasCalls = false;
  /** Whether the library's own drain was seen to wait for a piece, as it then does for every piece that it has in hand. */
  #isLibraryDrained = false;

  constructor(
    private readonly machine: Machine,
    private readonly intake: Intake,
    private readonly accountings: readonly Accounting[],
  ) {
    this.#stepLimit = machine.allowance.steps + LIMITS.intakeSteps;
    this.#purpose = intake.kind === 'server' ? purposeOfServer(machine, intake) : 'work';
    if (startsOwnJobs(intake)) this.#purpose = 'housekeeping';
  }

  /** Returns what the intake is for, and whether its work makes any outside call. */
  run(): { readonly purpose: Purpose; readonly hasCalls: boolean } {
    const { machine, intake } = this;
    if (intake.kind === 'server' && this.#purpose === 'housekeeping')
      return { purpose: this.#purpose, hasCalls: false };
    const sources = sourcesOf(machine, intake);
    const own = sources.filter(({ isStandIn }) => !isStandIn);
    const pending = own
      .slice(0, LIMITS.handlers)
      .map((source) => ({ source, path: new Map() as Path, forks: new Set<TS.Node>() }));
    intake.isWorkSeen = own.length === pending.length;
    const followed = new Set<Source>();
    for (const { source, path, forks } of pending) {
      if (machine.allowance.steps > this.#stepLimit) {
        intake.isWorkSeen = false;
        break;
      }
      followed.add(source);
      const piece = this.#follow(source, path);
      const { choices } = piece;
      this.#sendBursts(piece, source);
      for (const fork of choices.forks.filter(({ node }) => !forks.has(node) && forks.size < LIMITS.paths)) {
        forks.add(fork.node);
        pending.push(...choices.turningsAt(fork).map((turning) => ({ source, path: turning, forks })));
      }
    }
    this.#noteLeftOut(own.filter((source) => !followed.has(source)));
    const standIn = sources.find(({ isStandIn }) => isStandIn);
    if (standIn && (!this.#hasHeld || !standIn.isAllSeen)) this.#follow(standIn, new Map());
    return { purpose: this.#purpose, hasCalls: this.#hasCalls };
  }

  /** For each accounting, the held work that an exit cut. */
  get losses(): HeldWork[][] {
    return this.accountings.map((one) => this.heldFor(one).filter(({ late }) => endOf(late)?.unfinished));
  }

  get #hasLoss(): boolean {
    return this.losses.some((lost) => lost.length > 0);
  }

  /** A drain that suits one piece of work may not suit a full pool or batch. */
  #sendBursts(piece: Piece, { begin }: Source): void {
    const { machine, accountings } = this;
    const bases = accountings.map(({ base }) => base);
    if (startsOwnJobs(this.intake) || bases.length === 0) return;
    // Work that is kept waiting only once a pool is full has added to no list yet.
    const sites = piece.fillings.length === 0 && this.#isDrainedByOwn() ? [undefined] : piece.fillings;
    for (const site of sites) {
      if (this.#filled.has(site?.node) || this.#filled.size >= MAX_BURSTS || this.#hasLoss) continue;
      this.#filled.add(site?.node);
      this.#addEach(burstOf(machine, piece, site, begin, bases));
    }
  }

  /** A drain that suits work whose calls succeed may not wait for a retry. A loop or timer tries again in any case. */
  failCalls(): void {
    const { machine, intake, accountings } = this;
    const bases = accountings.map(({ base }) => base);
    const stepLimit = machine.allowance.steps + LIMITS.retrySteps;
    if (startsOwnJobs(intake)) return;
    for (const failure of this.#failures.values())
      if (!this.#hasLoss && machine.allowance.steps < stepLimit)
        this.#addEach(lostRetriesOf(machine, intake, failure, bases));
  }

  #addEach(losses: readonly (HeldWork | undefined)[]): void {
    for (const [index, loss] of losses.entries()) if (loss) this.#add(this.accountings[index] as Accounting, loss);
  }

  #noteLeftOut(sources: readonly Source[]): void {
    const [first, ...others] = sources.flatMap(({ mayDetach }) => mayDetach ?? []);
    if (!first || this.#hasLoss || this.accountings.length === 0) return;
    const routes = others.length > 0 ? `This route and ${others.length} more start` : 'This route starts';
    this.machine.gap(
      first.node,
      `${routes} work without awaiting it. The server has too many routes to follow, so whether that work is drained is unknown.`,
    );
  }

  heldFor(accounting: Accounting): readonly HeldWork[] {
    return this.#held.get(accounting) ?? [];
  }

  #add(accounting: Accounting, held: HeldWork): void {
    this.#held.set(accounting, [...this.heldFor(accounting), held]);
  }

  #follow({ begin, isStandIn }: Source, path: Path): Piece {
    const { machine, intake } = this;
    const piece = new Piece(machine, intake, new Choices(path));
    machine.jobs.follow(piece, () => {
      begin(piece);
      const course = follow(
        machine,
        piece,
        (stop) => {
          // A response that takes no time to make is no work, but for the stand-in's.
          if (!this.#isWork(piece, stop.course, isStandIn) || (!stop.site && !isStandIn)) return;
          if (!piece.isInHand && isHousekeepingCall(stop.task?.wait)) return;
          const isNew = this.#hold(piece, stop);
          if (isNew && this.#mayBeOvertaken(piece, stop))
            overtake(machine, piece, stop, begin, () => this.#holdAgain(piece, stop, true));
          if (isNew && this.#tried.size === 1 && this.#isDrainedByOwn())
            withLoopsAsleep(machine, piece, () => this.#holdAgain(piece, stop, false));
          if (stop.task && piece.isPickedUp && !piece.isInHand && !startsOwnJobs(intake))
            crowd(machine, piece, stop.task, begin, () => this.#hold(piece, stop));
        },
        (task) => this.#rest(task),
      );
      this.#hasCalls ||= course.calls.length > 0 || piece.isPartlyUnseen;
      for (const failure of failuresOf(piece, course, begin))
        if (!this.#failures.has(failure.catcher)) this.#failures.set(failure.catcher, failure);
    });
    if (piece.isPartlyUnseen) intake.isWorkSeen = false;
    return piece;
  }

  #rest(task: Scheduled): void {
    if (this.intake.kind !== 'loop') return;
    for (const { base, pauses } of this.accountings)
      if (!pauses.some(({ site }) => keyOf(site, 4) === keyOf(task.wait?.site, 4)))
        pauses.push(...sitOut(this.machine, task, base));
  }

  #isWork(piece: Piece, course: Course, isStandIn: boolean): boolean {
    if (!startsOwnJobs(this.intake)) return true;
    const purpose = purposeOfJob(piece, isStandIn ? { ...course, hasWork: true } : course);
    if (purpose !== 'housekeeping' && this.#purpose !== 'work') this.#purpose = purpose;
    return purpose !== 'housekeeping';
  }

  /** Stops with the same key would end the same way. */
  #keyOf(piece: Piece, { site, course }: Stop): string {
    if (!piece.isInHand || !this.#isLibraryDrained)
      return `${piece.isInHand}:${piece.waiting.length}:${keyOf(site, 4)}`;
    // Held at its first call, it has the most left to do under what the shutdown has closed or set.
    const next = piece.calls.length === 1 && this.#tried.size < MAX_FIRST_STOPS ? course.calls[1] : undefined;
    return toComeIn(course) + keyOf(next?.site, 4);
  }

  /** Only a drain of the project's own can lose count. Jobs of a slow timer or loop do not overlap. */
  #mayBeOvertaken(piece: Piece, { task }: Stop): boolean {
    const { kind, periodMs } = this.intake;
    const nextInMs = kind === 'timer' ? periodMs : pauseBeside(piece)?.wait?.delayMs;
    const overlaps = kind === 'server' || (nextInMs ?? Infinity) <= OVERLAP_MS;
    return overlaps && task?.wait?.kind === 'call' && this.#isDrainedByOwn();
  }

  /** Whether the last stop that was held kept a drain of the project's own writing waiting. */
  #isDrainedByOwn(): boolean {
    const lastHeld = this.accountings.flatMap((accounting) => this.heldFor(accounting).slice(-1));
    const isOwn = ({ kind, by }: Wait): boolean => kind === 'drain' && by !== 'library';
    return lastHeld.some(({ stuck }) => heldUpIn(stuck).some(isOwn) || eventsOf(stuck, 'woken').length > 0);
  }

  /** Holds a stop under other circumstances, which count only if they lose the work. */
  #holdAgain(piece: Piece, stop: Stop, isOvertaken: boolean): void {
    for (const accounting of this.accountings) {
      const held = { ...hold(this.machine, piece, stop, accounting.base), isOvertaken };
      if (endOf(held.late)?.unfinished) this.#add(accounting, held);
    }
  }

  /** Returns false if a stop like it has been tried. */
  #hold(piece: Piece, stop: Stop): boolean {
    const { machine } = this;
    const key = this.#keyOf(piece, stop);
    if (this.#tried.has(key) || (this.#tried.size > 0 && machine.allowance.steps > this.#stepLimit)) return false;
    this.#hasHeld ||= piece.isInHand || this.intake.kind !== 'server';
    for (const accounting of this.accountings) {
      const likeness = piece.isInHand ? likenessOf(piece, stop, accounting.idle) : undefined;
      const held = accounting.drained.get(likeness ?? '') ?? hold(machine, piece, stop, accounting.base);
      if (likeness && !held.late.events.some(isHarm)) accounting.drained.set(likeness, held);
      if (endOf(held.late)?.unfinished)
        this.#stepLimit = Math.min(this.#stepLimit, machine.allowance.steps + LIMITS.stepsAfterLoss);
      stickNewWaits(machine, held, stop, accounting.base, accounting.stuck);
      this.#add(accounting, held);
      this.#isLibraryDrained ||=
        piece.isInHand &&
        held.stuck.waits.some(({ by, kind, end }) => by === 'library' && kind === 'drain' && end?.how !== 'finished');
    }
    this.#tried.add(key).add(this.#keyOf(piece, stop));
    return true;
  }
}
