/** A timer keeps its real delay in the shutdown. Before it, one that recurs is intake, and any other just fires. */
import type { Context } from '../interpreter/context.js';
import { newPromise } from '../interpreter/evaluate/promises.js';
import type { Scheduled } from '../interpreter/event-loop.js';
import type { Machine } from '../interpreter/machine.js';
import { likely, Thing, Unknown, type Value } from '../interpreter/values.js';
import { keyOf, nodesOf, type Site } from '../source/site.js';
import { MAX_DELAY_MS } from '../timeline/bounds.js';
import type { Intake, Timer } from '../timeline/timeline.js';
import { holdsStep } from './interruption.js';
import { noting, type TimerChain } from './notes.js';
import { endPolling, paceTimer } from './polling.js';
import type { Run } from './run.js';
import { beginWait } from './waits.js';
import { HELD_WORK_MS } from './work/jobs.js';

/** What a delay that cannot be worked out is taken for. No figure that rests on it is reported. */
const ASSUMED_DELAY_MS = 10_000;
const TICKS_OF_A_JOBS_INTERVAL = 3;
const AWAITED_TICKS = 8;
/** Ticks that one call may queue in start-up, as a runner of steps does, before it is taken for a loop. */
const STARTUP_TICKS = 50;

export interface TimerRequest {
  readonly delay: Value;
  readonly fire: () => void;
  /** The project's function that it calls. */
  readonly callback?: Value;
  /** It only settles a promise. */
  readonly isSleep: boolean;
  readonly repeats?: boolean;
  /** Its callback decides something, and so may be polling. */
  readonly mayPoll?: boolean;
  readonly isUnref?: boolean;
}

export class TimerHandle extends Thing {
  isCleared = false;
  /** It fires once, but is taken to be still to come at the signal. */
  isKept = false;
  /** Whether it keeps the process alive. */
  isHolding: boolean;
  timer: Timer | undefined;
  intake: Intake | undefined;

  constructor(readonly request: TimerRequest) {
    super();
    this.isHolding = !request.isUnref;
  }
}

/** A delay as the code gives it. A variable that nothing is seen to set gives none. */
function givenDelayOf(value: Value): number | undefined {
  const known = likely(value);
  const isUnset = value instanceof Unknown && !value.facts.isGiven && !(Number(known) >= 0);
  if (known instanceof Thing || known instanceof Unknown || isUnset) return undefined;
  return Number(known ?? 0);
}

export function delayOf(value: Value): number | undefined {
  const delay = givenDelayOf(value);
  return delay === undefined || (delay >= 1 && delay <= MAX_DELAY_MS) ? delay : 1;
}

/** How many ticks an interval is given. One that a promise hangs on ends by itself, and gets the time for that. */
export function ticksFor({ notes }: Context, usual: number): number {
  return notes.executor?.state === 'pending' ? AWAITED_TICKS : usual;
}

function isIn(chain: TimerChain | undefined, key: string): boolean {
  for (let link = chain; link; link = link.earlier) if (link.key === key) return true;
  return false;
}

/** Whether a function has called itself on the way here, as a poller does that sleeps and then starts over. */
function isRecursion(site: Site): boolean {
  const calls = [...nodesOf(site)];
  return new Set(calls).size < calls.length;
}

function withoutSleeps(chain: TimerChain | undefined): TimerChain | undefined {
  return chain?.isSleep ? withoutSleeps(chain.earlier) : chain;
}

function armForShutdown(
  machine: Machine,
  run: Run,
  handle: TimerHandle,
  context: Context,
  key: string,
  recurs: boolean,
): void {
  const { delay, fire, isSleep, repeats = false, mayPoll = isSleep } = handle.request;
  const delayMs = delayOf(delay);
  const timer: Timer = {
    armed: run.moment(),
    delayMs: delayMs ?? ASSUMED_DELAY_MS,
    givenMs: givenDelayOf(delay),
    isAssumed: delayMs === undefined,
    isSleep,
    byLibrary: context.inLibrary,
    repeats,
    polls: false,
    holdsProcess: handle.isHolding,
  };
  run.timers.push(timer);
  // Nothing after an `await` in an `exit` listener runs, whatever it waits for.
  if (isSleep && context.notes.atExit) beginWait(machine, run, newPromise(machine), { kind: 'flush', by: 'promise' });
  machine.journal.set(handle, 'timer', timer);
  const due = paceTimer(machine, run, timer, key, recurs, mayPoll);
  const again = (): void => {
    fire();
    if (repeats && !handle.isCleared) armForShutdown(machine, run, handle, context, key, true);
  };
  if (due < Infinity) machine.eventLoop.schedule({ context, run: again, due, timer, owner: handle, pollKey: key });
}

function armForWork(machine: Machine, handle: TimerHandle, context: Context, ticksLeft: number): void {
  const { delay, fire, repeats, isSleep, isUnref } = handle.request;
  const again = (): void => {
    fire();
    if (repeats && !handle.isCleared && ticksLeft > 1) armForWork(machine, handle, context, ticksLeft - 1);
  };
  const { jobs, eventLoop, run } = machine;
  const { executor, job } = context.notes;
  const delayMs = delayOf(delay) ?? ASSUMED_DELAY_MS;
  const site = context.site ?? machine.site;
  const wait = {
    kind: isSleep ? 'sleep' : 'timer',
    site,
    delayMs,
    isAwaited: isSleep || executor?.state === 'pending',
    holdsProcess: (): boolean => handle.isHolding,
  } as const;
  // Work that finishes promptly does so whatever its own delays; they only keep their order.
  const due = jobs.clock + (jobs.piece?.owns(context) ? HELD_WORK_MS : 0.2) + (delayOf(delay) ?? 0) / MAX_DELAY_MS;
  eventLoop.schedule({ context, run: again, due, wait, owner: handle });
  const activity = run?.activityOf(job);
  if (activity && !isUnref) activity.didWork = true;
}

function armForStartup(machine: Machine, handle: TimerHandle, context: Context): void {
  const { delay, fire, isSleep } = handle.request;
  const { site, run } = machine;
  const isStep = isSleep && (run?.scenario.interrupts !== undefined || (!context.inLibrary && holdsStep(machine)));
  machine.eventLoop.schedule({
    context,
    run: fire,
    due: delayOf(delay) ?? ASSUMED_DELAY_MS,
    site,
    owner: handle,
    isStep,
  });
}

function armIntake(machine: Machine, handle: TimerHandle, context: Context, intake: Intake): void {
  const again = (): void => {
    if (handle.request.repeats || (handle.isKept && !machine.run)) armIntake(machine, handle, context, intake);
    handle.request.fire();
  };
  machine.journal.set(handle, 'intake', intake);
  machine.eventLoop.schedule({ context, run: again, due: Infinity, intake, owner: handle });
}

function addIntake(machine: Machine, handle: TimerHandle, context: Context, site: Site, timerKey: string): void {
  const intake: Intake = { kind: 'timer', site, periodMs: delayOf(handle.request.delay) };
  machine.intakes.add(intake, { isStarted: true, timerKey });
  armIntake(machine, handle, context, intake);
}

/** A timer of start-up that gives an interval's job its first run is intake too, as the signal may come before it. */
export function keepAsIntake(machine: Machine, { owner, context, site }: Scheduled): boolean {
  const callback = owner instanceof TimerHandle ? owner.request.callback : undefined;
  const isSameJob = (task: Scheduled): boolean =>
    task.intake !== undefined && task.owner instanceof TimerHandle && task.owner.request.callback === callback;
  if (!callback || !site || !machine.eventLoop.scheduled.some(isSameJob)) return false;
  machine.journal.set(owner as TimerHandle, 'isKept', true);
  addIntake(machine, owner as TimerHandle, context, site, keyOf(site, 1));
  return true;
}

export function arm(machine: Machine, handle: TimerHandle): TimerHandle {
  const { isSleep, repeats } = handle.request;
  const { site, run } = machine;
  const { phase, timers, job } = machine.notes;
  const key = keyOf(site, isSleep || phase === 'shutdown' ? 3 : 1);
  const recurs = isIn(timers, key);
  const earlier = isSleep ? timers : withoutSleeps(timers);
  const context = noting(machine.context, { timers: recurs ? timers : { key, site, isSleep, earlier } });
  if (phase === 'shutdown')
    armForShutdown(machine, run as Run, handle, noting(context, { loop: undefined }), key, recurs);
  else if (job && machine.intakes.states.get(job.intake)?.timerKey === key)
    armIntake(machine, handle, context, job.intake);
  else if (!job && (repeats || (isSleep ? isRecursion(site) : recurs))) addIntake(machine, handle, context, site, key);
  else if (phase === 'work') {
    if (!recurs) armForWork(machine, handle, context, ticksFor(context, TICKS_OF_A_JOBS_INTERVAL));
  } else if (!recurs) armForStartup(machine, handle, context);
  return handle;
}

/** Whether the current call has queued so many ticks of start-up that they seem endless, or goes on with such ticks. */
export function queuesForEver({ notes: { phase, job }, site, intakes, startup, run }: Machine): boolean {
  if (job) return phase === 'work' && intakes.states.get(job.intake)?.timerKey === keyOf(site, 1);
  if (run || phase !== 'startup') return false;
  return startup.countRepeat(site.node) > STARTUP_TICKS;
}

export function setTimer(machine: Machine, request: TimerRequest): TimerHandle {
  return arm(machine, new TimerHandle(request));
}

export function clearTimer(machine: Machine, handle: Value): undefined {
  const { run } = machine;
  if (run && handle instanceof Unknown) run.hasClearedUnknown = true;
  if (!(handle instanceof TimerHandle)) return;
  const { timer, intake } = handle;
  machine.journal.set(handle, 'isCleared', true);
  const pending = machine.eventLoop.scheduled.find((task) => task.owner === handle);
  machine.eventLoop.cancel((task) => task.owner === handle);
  if (intake && (run || handle.request.repeats)) machine.intakes.stop(intake);
  if (!run || run.probe || !timer) return;
  timer.cleared ??= run.moment();
  if (pending?.pollKey) endPolling(machine, run, run.polls.get(pending.pollKey)?.wait);
}
