import type { Context } from '../../interpreter/context.js';
import type { Scheduled } from '../../interpreter/event-loop.js';
import type { Machine } from '../../interpreter/machine.js';
import {
  List,
  membersOf,
  nextSerial,
  Table,
  Thing,
  Unknown,
  type Holder,
  type Value,
} from '../../interpreter/values.js';
import { ts, type TS } from '../../source/compiler.js';
import { siteAt, type Site } from '../../source/site.js';
import type { Intake, Resource, Wait } from '../../timeline/timeline.js';
import { startsOwnJobs, type Unfinished } from '../../timeline/work.js';
import type { Choices } from '../choices.js';
import { looksAt, type Backlog } from './backlog.js';
import type { Job } from './jobs.js';
import { Marks } from './marks.js';

/** A wait of work: on something outside, on a timer, or for a response to be sent. */
export interface WorkWait {
  readonly kind: 'call' | 'timer' | 'sleep' | 'response';
  readonly site: Site;
  /** For a call: what is called, and what it is told first. */
  readonly text?: string;
  /** For a call: it is a later event of the call that the same function made before. */
  readonly isEvent?: boolean;
  /** For a call: the pool or client that it goes through. */
  readonly resource?: Resource;
  /** For a call: the shutdown makes it. */
  readonly isShutdowns?: boolean;
  /** For a timer: its delay, which orders it among the others. */
  readonly delayMs?: number;
  /** For a timer: whether it keeps the process alive. */
  readonly holdsProcess?: () => boolean;
  /** For a timer: a promise hangs on it. */
  readonly isAwaited?: boolean;
}

/** What a piece does from beginning to end, when no signal comes. */
export interface Course {
  readonly calls: readonly WorkWait[];
  /** Whether any of its waits is work, and not a mere pause. */
  readonly hasWork: boolean;
  readonly resources: readonly Resource[];
  readonly hasThrown: boolean;
  readonly hasStoredUnknown: boolean;
  /** The waits that came once its library had let go of it. */
  readonly background: readonly Site[];
}

/** The `text` of a call that only reads what a connection brings, and so ends with it. */
export const READS_BODY = 'read body';

const UNAVAILABLE = 503;

/** Something that work has left for other work to pick up. */
interface Queued {
  readonly collection: List | Table;
  readonly site: Site;
  readonly by: Job | undefined;
  /** How many outside calls had been made when it was picked up. */
  readonly takenAfter?: number;
  /** The shutdown's looks at the items. It need not empty a collection that it sends on. */
  readonly looks: number;
}

function writesEntry(write: TS.Node): boolean {
  return ts.isElementAccessExpression(
    ts.isBinaryExpression(write) ? write.left : ((write as TS.PrefixUnaryExpression).operand ?? write),
  );
}

/** One request, message, turn or tick that is followed to its end, with all the work that it leads to. */
export class Piece {
  readonly jobs: readonly Job[] = [];
  readonly expectsJob: boolean = true;
  /** Whether the intake's library still counts it as in flight. */
  readonly isInHand: boolean = false;
  /** Its outside calls so far, and the shutdown's. */
  readonly calls: readonly WorkWait[] = [];
  readonly queued: readonly Queued[] = [];
  /** The libraries' queues that it has been put on. */
  readonly queues: readonly Intake[] = [];
  /** The pools and clients that it has used. */
  readonly resources: readonly Resource[] = [];
  /** The one that it has used since its last call. */
  readonly lastUsed: Resource | undefined;
  readonly hasThrown: boolean = false;
  /** Its client has been told to try again elsewhere. */
  readonly isRefused: boolean = false;
  readonly hasStoredUnknown: boolean = false;
  readonly marks: Marks;
  /** The timers whose passing is part of the work, each with the call that it puts off. Any other is a pause or a time limit. */
  readonly #workTimers = new Map<TS.Node, WorkWait | undefined>();
  /** The collections from which other work is seen to send on what this work adds. */
  readonly #consumed = new Set<TS.Node>();
  readonly #fillings = new Map<TS.Node, Site>();
  readonly #born = nextSerial();
  #isPartlyUnseen = false;

  constructor(
    private readonly machine: Machine,
    readonly intake: Intake,
    readonly choices: Choices,
    /** Given where the piece stands for a burst of many. */
    readonly backlog?: Backlog,
  ) {
    this.marks = new Marks(machine);
  }

  /** The calls with which it has added to a list that outlives it, on any way that it was taken. */
  get fillings(): readonly Site[] {
    return [...this.#fillings.values()];
  }

  get isPartlyUnseen(): boolean {
    return this.#isPartlyUnseen;
  }

  /** Whether the running code is part of it. */
  get isRunning(): boolean {
    return this.owns(this.machine.context);
  }

  get tasks(): Scheduled[] {
    return this.machine.eventLoop.scheduled.filter((task) => !task.intake && this.owns(task.context));
  }

  /** The task that goes next. Calls end before any timer beside them, which may be their time limit. */
  get next(): Scheduled | undefined {
    return this.nextBut();
  }

  /** Whether other work has picked up something that it queued. */
  get isPickedUp(): boolean {
    return this.queued.some(({ takenAfter }) => takenAfter !== undefined);
  }

  nextBut(held?: ReadonlySet<Scheduled>): Scheduled | undefined {
    const rank = ({ wait }: Scheduled): number => {
      if (!wait || wait.kind === 'call') return wait ? -1 : -2;
      return wait.delayMs ?? Infinity;
    };
    return this.tasks
      .filter((task) => !held?.has(task))
      .reduce<Scheduled | undefined>((first, task) => (first && rank(first) <= rank(task) ? first : task), undefined);
  }

  get waiting(): Queued[] {
    return this.queued.filter(
      ({ collection, takenAfter }) => takenAfter === undefined && membersOf(collection).length > 0,
    );
  }

  /** Whether it has left anything for other work to send on. */
  get hasPutOff(): boolean {
    return this.waiting.length > 0 || this.marks.areLeft;
  }

  /** What would be lost if the process ended now. */
  get unfinished(): Unfinished | undefined {
    const wait = this.tasks.find((task) => task.wait && this.isWork(task.wait) && !this.#isForestalled(task))?.wait;
    if (this.isInHand) return { at: wait?.site, isBackground: false };
    const isUnsent = (one: Queued): boolean =>
      this.#consumed.has(one.site.node) && (this.waiting.includes(one) || one.takenAfter === this.calls.length);
    const at =
      (wait ?? (this.backlog?.isLeftBehind ? this.backlog : this.queued.find(isUnsent)))?.site ?? this.marks.unsent;
    return at && { at, isBackground: true };
  }

  owns({ notes: { job } }: Context): boolean {
    return job !== undefined && this.jobs.includes(job);
  }

  isWork({ kind, site }: WorkWait): boolean {
    return kind === 'call' || this.#workTimers.has(site.node);
  }

  /** Whether a library's wait lasts as long as it does. A pool or client finishes its running calls before it closes. */
  holdsUp({ kind, intake, resource }: Pick<Wait, 'kind' | 'intake' | 'resource'>): boolean {
    return kind === 'drain'
      ? this.isCoveredBy(intake)
      : resource !== undefined && this.tasks.some(({ wait }) => wait?.resource === resource);
  }

  /** Whether a library's drain of an intake waits for it. */
  isCoveredBy(drained: Intake | undefined): boolean {
    if (!drained) return false;
    if (this.queues.includes(drained)) return this.unfinished !== undefined;
    const { intakes } = this.machine;
    const sharesServer = intakes.withAttached(this.intake).includes(drained) && !intakes.stateOf(drained).holdsStreams;
    return this.isInHand && (sharesServer || intakes.withAttached(drained).includes(this.intake));
  }

  adopt(job: Job | undefined): void {
    if (job && !this.jobs.includes(job)) this.#append('jobs', job);
  }

  /** A job of its intake begins. It is the piece's own if one is expected. */
  offer(job: Job): void {
    if (!this.expectsJob) return;
    this.#set('expectsJob', false);
    this.adopt(job);
  }

  expectJob(): void {
    this.#set('expectsJob', true);
  }

  setInHand(isInHand: boolean): void {
    this.#set('isInHand', isInHand);
  }

  noteCall(call: WorkWait): WorkWait {
    const through = { ...call, resource: this.lastUsed, isShutdowns: this.machine.isShuttingDown };
    if (!this.isRunning) for (const { collection, looks } of this.waiting) if (looks > 0) this.#noteTaken(collection);
    this.#append('calls', through);
    this.marks.noteCall(through);
    this.#set('lastUsed', undefined);
    return through;
  }

  /** Any code has written to a local file or database. That takes no wait, so it counts only as the end of what was put off. */
  noteStored(): void {
    const { isShuttingDown, notes, site } = this.machine;
    const isInTurn = startsOwnJobs(this.intake) && notes.job === this.jobs[0];
    if (isShuttingDown || (this.isRunning && !this.isInHand && !isInTurn)) this.noteCall({ kind: 'call', site });
  }

  noteQueue(queue: Intake): void {
    this.#append('queues', queue);
  }

  noteResource(resource: Resource): void {
    this.#set('lastUsed', resource);
    if (this.isRunning && !this.resources.includes(resource)) this.#append('resources', resource);
  }

  noteThrow(): void {
    this.#set('hasThrown', true);
  }

  noteStatus(status: Value): void {
    if (status === UNAVAILABLE) this.#set('isRefused', true);
  }

  noteUnseen(): void {
    this.#isPartlyUnseen = true;
  }

  noteWorkTimer({ site }: WorkWait, putsOff: WorkWait | undefined): void {
    this.#workTimers.set(site.node, putsOff);
  }

  /** Everything that it has queued and that has since been sent on would be lost if it stayed in the queue. */
  noteConsumed(): void {
    for (const { site, takenAfter } of this.queued)
      if (takenAfter !== undefined && takenAfter < this.calls.length) this.#consumed.add(site.node);
  }

  isConsumed({ site }: Pick<Queued, 'site'>): boolean {
    return this.#consumed.has(site.node);
  }

  /** Any code has read a variable or property. A job that takes up what the piece has put off becomes part of it. */
  noteRead(holder: Holder, name: string, value: Value): void {
    const { jobs, notes } = this.machine;
    if (this.marks.isOnTrial && notes.job && holder.born < this.#born)
      jobs.interactions.noteTrialRead(notes.job, holder, name, value);
    if (this.marks.noteRead(holder, name, value)) this.adopt(notes.job);
  }

  noteShutdownRead(holder: Holder, name: string, value: Value): void {
    this.noteRead(holder, name, value);
    this.backlog?.noteShutdownRead(holder, name, value);
    for (const one of this.queued) {
      const looks = looksAt(one.collection, holder, name, value);
      if (looks !== 0) this.machine.journal.set(one, 'looks', one.looks + looks);
    }
  }

  /** Any code is about to store a value. A collection that is swapped for a new one has been picked up. */
  noteWrite(holder: Holder, name: string, value: Value, write: TS.Node | undefined): void {
    const before = holder.slots.get(name);
    if (this.isRunning) this.noteStatus(value);
    this.backlog?.noteWrite(before, value);
    this.marks.noteReplaced(before);
    if (before instanceof List || before instanceof Table) this.#noteTaken(before);
    if (!this.isRunning || holder.born >= this.#born) return;
    if (write) this.marks.noteOwnWrite(holder, name, siteAt(write, this.machine.context.site), writesEntry(write));
    if (value instanceof Unknown || (value instanceof Thing && value.isOpen)) this.#set('hasStoredUnknown', true);
  }

  /** Any code is about to change a collection. */
  noteChange(collection: List | Table, grows: boolean): void {
    this.backlog?.noteChange(collection, grows);
    if (!grows) return this.#noteTaken(collection);
    const isKnown = this.waiting.some((one) => one.collection === collection);
    const outlivesWork = collection.born < this.#born;
    const { site, notes } = this.machine;
    // The shutdown may take it on to its next queue.
    const isPassedOn =
      !notes.job &&
      this.isPickedUp &&
      this.isConsumed({ site }) &&
      this.queued.every((one) => one.collection !== collection);
    if (!(this.isRunning || isPassedOn) || !outlivesWork || isKnown) return;
    this.#append('queued', { collection, site, by: notes.job, looks: 0 });
    this.marks.noteOwnItem(collection, site);
    if (!(collection instanceof List)) return;
    this.#fillings.set(site.node, site);
    this.backlog?.noteFilling(collection);
  }

  /** One timer that all work shares puts off a call for all of it, which the shutdown may make in its place. */
  #isForestalled({ wait, owner }: Scheduled): boolean {
    const putOff = wait && this.#workTimers.get(wait.site.node);
    const isMade = ({ site, text, isShutdowns }: WorkWait): boolean =>
      isShutdowns === true && site.node === putOff?.site.node && (text ?? putOff.text) === putOff.text;
    return this.calls.some(isMade) && this.marks.hold(owner);
  }

  #noteTaken(collection: List | Table): void {
    const taken = this.waiting.find((one) => one.collection === collection);
    if (!taken) return;
    // A job that signs itself into a set and out again has queued nothing.
    if (collection instanceof Table && taken.by === this.machine.notes.job)
      return this.#set(
        'queued',
        this.queued.filter((one) => one !== taken),
      );
    const takenAfter = this.calls.length;
    this.#set(
      'queued',
      this.queued.map((one) => (one === taken ? { ...one, takenAfter } : one)),
    );
    this.adopt(this.machine.notes.job);
  }

  #set<Key extends keyof Piece>(key: Key, value: Piece[Key]): void {
    this.machine.journal.set(this as Piece, key, value);
  }

  #append<Key extends 'jobs' | 'calls' | 'queued' | 'queues' | 'resources'>(key: Key, item: Piece[Key][number]): void {
    this.machine.journal.append(this as Piece, key, item);
  }
}
