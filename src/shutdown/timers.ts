/** A timer keeps its real delay in the shutdown. Before it, one that recurs is intake, and any other just fires. */
import type { Context } from '../interpreter/context.js';
import type { Machine } from '../interpreter/machine.js';
import { likely, Thing, Unknown, type Value } from '../interpreter/values.js';
import { keyOf } from '../source/site.js';
import type { Intake, Timer } from '../timeline/timeline.js';
import { noting, type TimerChain } from './notes.js';
import { endPolling, paceTimer } from './polling.js';
import type { Run } from './run.js';

/** What a delay that cannot be worked out is taken for. No figure that rests on it is reported. */
const ASSUMED_DELAY_MS = 10_000;
/** Node sets a longer delay to 1 ms. */
const MAX_DELAY_MS = 2 ** 31 - 1;
const TICKS_OF_A_JOBS_INTERVAL = 3;
/** Ticks that one call may queue in start-up, as a runner of steps does, before it is taken for a loop. */
const STARTUP_TICKS = 50;

export interface TimerRequest {
  readonly delay: Value;
  readonly fire: () => void;
  /** It only settles a promise. */
  readonly isSleep: boolean;
  readonly repeats?: boolean;
  /** Its callback decides something, and so may be polling. */
  readonly mayPoll?: boolean;
  readonly isUnref?: boolean;
}

export class TimerHandle extends Thing {
  isCleared = false;
  timer: Timer | undefined;
  intake: Intake | undefined;

  constructor(readonly request: TimerRequest) {
    super();
  }
}

function delayOf(value: Value): number | undefined {
  const known = likely(value);
  if (known instanceof Thing || (value instanceof Unknown && !(Number(known) >= 0))) return undefined;
  const delay = Number(known);
  return delay >= 1 && delay <= MAX_DELAY_MS ? delay : 1;
}

function isIn(chain: TimerChain | undefined, key: string): boolean {
  for (let link = chain; link; link = link.earlier) if (link.key === key) return true;
  return false;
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
  const { delay, fire, isSleep, repeats = false, mayPoll = isSleep, isUnref } = handle.request;
  const delayMs = delayOf(delay);
  const timer: Timer = {
    armed: run.moment(),
    delayMs: delayMs ?? ASSUMED_DELAY_MS,
    isAssumed: delayMs === undefined,
    isSleep,
    byLibrary: context.inLibrary,
    repeats,
    polls: false,
    holdsProcess: handle.timer?.holdsProcess ?? !isUnref,
  };
  run.timers.push(timer);
  machine.journal.set(handle, 'timer', timer);
  const due = paceTimer(machine, run, timer, key, recurs, mayPoll);
  const again = (): void => {
    fire();
    if (repeats && !handle.isCleared) armForShutdown(machine, run, handle, context, key, true);
  };
  if (due < Infinity) machine.eventLoop.schedule({ context, run: again, due, timer, owner: handle, pollKey: key });
}

function armForWork(machine: Machine, handle: TimerHandle, context: Context, ticksLeft: number): void {
  const { delay, fire, repeats } = handle.request;
  const again = (): void => {
    fire();
    if (repeats && !handle.isCleared && ticksLeft > 1) armForWork(machine, handle, context, ticksLeft - 1);
  };
  // Work that finishes promptly does so whatever its own delays; they only keep their order.
  machine.eventLoop.schedule({
    context,
    run: again,
    due: machine.jobs.clock + 0.2 + (delayOf(delay) ?? 0) / MAX_DELAY_MS,
    owner: handle,
  });
  const activity = machine.run?.activityOf(context.notes.job);
  if (activity && !handle.request.isUnref) activity.didWork = true;
}

function armIntake(machine: Machine, handle: TimerHandle, context: Context, intake: Intake): void {
  const again = (): void => {
    if (handle.request.repeats) armIntake(machine, handle, context, intake);
    handle.request.fire();
  };
  machine.journal.set(handle, 'intake', intake);
  machine.eventLoop.schedule({ context, run: again, due: Infinity, intake, owner: handle });
}

export function arm(machine: Machine, handle: TimerHandle): TimerHandle {
  const { isSleep, repeats, delay, fire } = handle.request;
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
  else if (!job && (repeats || (recurs && !isSleep))) {
    const intake: Intake = { kind: 'timer', site, periodMs: delayOf(delay) };
    machine.intakes.add(intake, { isStarted: true, timerKey: key });
    armIntake(machine, handle, context, intake);
  } else if (phase === 'work') {
    if (!recurs) armForWork(machine, handle, context, TICKS_OF_A_JOBS_INTERVAL);
  } else if (!recurs)
    machine.eventLoop.schedule({ context, run: fire, due: delayOf(delay) ?? ASSUMED_DELAY_MS, site, owner: handle });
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
  if (!(handle instanceof TimerHandle)) return;
  const { run } = machine;
  const { timer, intake } = handle;
  machine.journal.set(handle, 'isCleared', true);
  const pending = machine.eventLoop.scheduled.find((task) => task.owner === handle);
  machine.eventLoop.cancel((task) => task.owner === handle);
  if (intake && (run || handle.request.repeats)) machine.intakes.stop(intake);
  if (!run || run.probe || !timer) return;
  timer.cleared ??= run.moment();
  if (pending?.pollKey) endPolling(machine, run, run.polls.get(pending.pollKey)?.wait);
}
