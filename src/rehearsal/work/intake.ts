/** The state of each source of work, and what stopping, cutting and draining do to it. */
import type { Site } from '../../source/site.js';
import type { Intake } from '../../timeline/timeline.js';
import { isHealthServer, isHousekeeping, pullsForEver, startsJobs } from '../guesses/intakes.js';
import type { Machine } from '../machine.js';
import type { Activity } from '../runs/run.js';
import { Closure, Unknown, type PromiseObject, type Thing, type Value } from '../values.js';
import { cutDrains } from '../waits.js';

/** A function of the project's that a request or job runs. */
export interface Work {
  readonly callback: Value;
  readonly site: Site;
  /** The path, if it is a route. */
  readonly path: string | undefined;
}

export interface IntakeState {
  isStarted: boolean;
  isStopped: boolean;
  /** Its connections are destroyed, or its jobs dropped. */
  isCut: boolean;
  /** It has been handed to code that cannot be seen. */
  hasEscaped: boolean;
  work: readonly Work[];
  /** The applications and WebSocket servers that take their connections from it. */
  attached: readonly Intake[];
  /** Where it accepts clients that stay connected. */
  streams: readonly Site[];
  /** Promises that settle on one of its events. */
  waiters: readonly PromiseObject[];
  /** The library's object. */
  readonly thing: Thing | undefined;
  /** Its clients stay connected until the code ends them. */
  readonly holdsStreams: boolean;
  /** Tells a timer's ticks from the other timers that its jobs set. */
  readonly timerKey: string | undefined;
}

export function addIntake(machine: Machine, intake: Intake, facts: Partial<IntakeState> = {}): IntakeState {
  const state: IntakeState = {
    isStarted: false,
    isStopped: false,
    isCut: false,
    hasEscaped: false,
    work: [],
    attached: [],
    streams: [],
    waiters: [],
    thing: undefined,
    holdsStreams: false,
    timerKey: undefined,
    ...facts,
  };
  machine.journal.put(machine.intakes, intake, state);
  return state;
}

export function stateOf(machine: Machine, intake: Intake): IntakeState {
  return machine.intakes.get(intake) ?? addIntake(machine, intake);
}

/** The intake and all that are attached to it. */
export function withAttached(machine: Machine, intake: Intake): Intake[] {
  const all = new Set([intake]);
  for (const one of all) for (const attached of stateOf(machine, one).attached) all.add(attached);
  return [...all];
}

export function stopIntake(machine: Machine, intake: Intake): void {
  const state = stateOf(machine, intake);
  if (!machine.run && state.isStarted && intake.kind !== 'timer') machine.triedToStop = true;
  machine.journal.set(state, 'isStopped', true);
  // Start-up was not seen to start it, so the code that stops it is all that can tell what it is for.
  if (machine.run && intake.kind === 'server' && !state.isStarted && isHealthServer(machine.site, []))
    intake.isAuxiliary = true;
  machine.run?.note({ kind: 'stop', intake });
}

export function endStreams(machine: Machine, intake: Intake): void {
  if (!machine.isShuttingDown) return;
  for (const one of withAttached(machine, intake)) machine.journal.set(stateOf(machine, one), 'streams', []);
  machine.run?.note({ kind: 'end-streams', intake });
}

/** Destroys an intake's connections or drops its jobs, which ends every drain of it. */
export function cutIntake(machine: Machine, intake: Intake): void {
  const run = machine.shutdownRun;
  if (!run) return;
  const state = stateOf(machine, intake);
  machine.journal.set(state, 'isCut', true);
  machine.journal.set(state, 'streams', []);
  run.note({ kind: 'cut', intake });
  cutDrains(machine, (wait) => wait.intake === intake);
}

/** Whether the intake, or a server that it is attached to, has been stopped and drained in this run. */
export function isDrained(machine: Machine, intake: Intake): boolean {
  const { isCut } = stateOf(machine, intake);
  // Each listener is judged by itself, but a server's connections are gone for all of them.
  const drained = [...(machine.run?.waits.keys() ?? [])].flatMap(({ begin, end, intake: source }) => {
    const counts =
      source?.kind === 'server' || (source?.kind === 'puller' && begin.listener === machine.context.listener);
    return end?.how === 'finished' && counts ? source : [];
  });
  return isCut || drained.some((one) => stateOf(machine, one).isStopped && withAttached(machine, one).includes(intake));
}

/** The intakes that bring real work: started, and neither a health server nor a housekeeping timer. */
export function visibleIntakes(machine: Machine, workers: ReadonlyMap<Intake, Activity>): Intake[] {
  function bringsWork(intake: Intake): boolean {
    if (intake.kind === 'queue') return false;
    if (intake.kind === 'puller') return !intake.isScheduler || !isHousekeeping(intake.site);
    if (intake.kind !== 'server')
      return (
        workers.has(intake) &&
        !isHousekeeping(intake.site) &&
        (intake.kind === 'loop'
          ? pullsForEver(intake.site)
          : startsJobs(intake.site) || Boolean(workers.get(intake)?.raised.size))
      );
    const work = withAttached(machine, intake).flatMap((one) => stateOf(machine, one).work);
    // A router that cannot be seen, or more middleware than a probe needs, stands for routes of its own.
    const pathless = work.filter(({ path }) => path === undefined).map(({ callback }) => callback);
    const hasMore =
      pathless.some(
        (callback) => callback instanceof Unknown && !callback.facts.isForeign && !callback.facts.isSettled,
      ) || pathless.filter((callback) => callback instanceof Closure).length > 1;
    const paths = work.map(({ path, callback }) => (path && !(callback instanceof Closure) ? `${path}/*` : path));
    return !isHealthServer(intake.site, hasMore ? [...paths, '/*'] : paths);
  }
  const started = [...machine.intakes]
    .filter(([, { isStarted, isStopped }]) => isStarted && !isStopped)
    .map(([intake]) => intake);
  for (const intake of started) intake.isAuxiliary = !bringsWork(intake);
  return started.filter(({ isAuxiliary }) => !isAuxiliary);
}
