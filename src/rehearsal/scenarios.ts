/** Chooses the runs that one process needs, each from what the runs before it showed. */
import type { Intake, Runs, Timeline, Wait } from '../timeline/timeline.js';
import { stateOf, visibleIntakes } from './intake.js';
import { putWorkInFlight, tryOut } from './jobs.js';
import { STARTUP } from './context.js';
import { loadModule } from './evaluate/modules.js';
import { readVariable } from './evaluate/variables.js';
import { LIMITS } from './limits.js';
import type { Machine } from './machine.js';
import { findWorkers, isOpen, play } from './play.js';
import { WORK_MS, type Scenario } from './run.js';
import { firstHeard } from './signals.js';
import { madeGood } from './skipped-calls.js';

/** How long before its bound a slow wait finishes. */
const JUST_IN_TIME_MS = 10 * WORK_MS;

const ENOUGH_WAITS = 5;

/** A listener that only sets a flag waits, in effect, for the code that the flag wakes. */
function wokenCode(clean: Timeline, stuckWork: Timeline): NonNullable<Scenario['woken']> {
  return clean.listeners.flatMap((listener) => {
    const own = clean.events.filter((event) => event.listener === listener);
    const woken = own.find(({ kind }) => kind === 'woken');
    const isSame = (wait: Wait): boolean => wait.begin.listener?.registration === listener.registration;
    const drains = stuckWork.waits.some((wait) => wait.kind === 'drain' && isSame(wait));
    const exit = own.find(({ kind }) => kind === 'exit');
    const stuckExit = stuckWork.events.find(
      (event) => event.kind === 'exit' && event.listener?.registration === listener.registration,
    );
    const exitsAnyway =
      exit !== undefined &&
      exit.site.node === stuckExit?.site.node &&
      exit.at === stuckExit.at &&
      stuckExit.kind === 'exit' &&
      stuckExit.by !== 'empty-loop';
    return woken && !drains && !exitsAnyway ? [{ registration: listener.registration, site: woken.site }] : [];
  });
}

function givenUpAt(wait: Wait | undefined): number | undefined {
  return wait?.left?.at ?? (wait?.end?.how === 'cut' ? wait.end.at : undefined);
}

/** The scenario in which each wait that has a bound of its own takes nearly all of it. */
function slowScenario(
  stuck: ReadonlyMap<string, Timeline>,
  stuckWork: Timeline,
): Pick<Scenario, 'durations' | 'workEndsAt'> {
  const durations = new Map<string, number>();
  for (const [key, timeline] of stuck) {
    const wait = timeline.waits.find((candidate) => candidate.key === key);
    const bound = givenUpAt(wait);
    if (wait && bound !== undefined) durations.set(key, Math.max(0, bound - wait.begin.at - JUST_IN_TIME_MS));
  }
  const bounds = stuckWork.waits.filter((wait) => wait.kind === 'drain').map((wait) => givenUpAt(wait) ?? 0);
  return { durations, workEndsAt: Math.max(0, Math.max(0, ...bounds) - JUST_IN_TIME_MS) };
}

/** After a few plain, unbounded waits of one handler, trying one more says nothing new. */
function isLikeTheOthers({ kind, begin, end }: Wait, clean: Timeline, stuck: ReadonlyMap<string, Timeline>): boolean {
  const isPlain =
    kind !== 'drain' &&
    end !== undefined &&
    !clean.timers.some(({ armed }) => armed.tick === begin.tick && armed.listener === begin.listener);
  const hangs = (timeline: Timeline): boolean =>
    timeline.waits.some((wait) => wait.begin.handler === begin.handler && isOpen(wait)) &&
    !timeline.events.some((event) => event.kind === 'exit' && event.handler === begin.handler);
  return isPlain && [...stuck.values()].filter(hangs).length >= ENOUGH_WAITS;
}

function rehearseSignal(machine: Machine, signal: string): Omit<Runs, 'intakes' | 'sawStartup'> {
  let base: Scenario = { signal };
  const playBoth = (): [Timeline, Timeline] => [
    play(machine, { ...base, probes: true }),
    play(machine, { ...base, workEndsAt: Infinity, probes: true }),
  ];
  let [clean, stuckWork] = playBoth();
  // The other runs would only go past the same limit.
  if (!clean.isComplete)
    return {
      signal,
      clean,
      stuckWork,
      stuckJobs: undefined,
      stuck: new Map(),
      failed: new Map(),
      slow: clean,
      repeated: clean,
    };
  const woken = wokenCode(clean, stuckWork);
  if (woken.length > 0) {
    base = { signal, woken };
    [clean, stuckWork] = playBoth();
  }

  const stuck = new Map<string, Timeline>();
  const isOutside = (wait: Wait): boolean => wait.kind !== 'drain' || wait.by === 'library' || wait.by === 'unknown';
  const plans = [
    ...clean.waits.map((wait) => ({ wait, workEndsAt: undefined })),
    ...stuckWork.waits.map((wait) => ({ wait, workEndsAt: Infinity })),
  ];
  for (const { wait, workEndsAt } of plans) {
    if (stuck.has(wait.key) || !isOutside(wait) || wait.isAtExit || isLikeTheOthers(wait, clean, stuck)) continue;
    if (stuck.size >= LIMITS.stuckWaits || machine.steps > LIMITS.totalSteps) {
      machine.gap(
        wait.begin.site.node,
        'The shutdown is too long to try each of its waits: this one and those after it were not tried.',
      );
      break;
    }
    stuck.set(wait.key, play(machine, { ...base, workEndsAt, durations: new Map([[wait.key, Infinity]]) }));
  }
  const drains = clean.waits.filter((wait) => wait.kind === 'drain' && wait.isAwaited && stuck.has(wait.key));
  const failed = new Map(drains.map(({ key }) => [key, play(machine, { ...base, fails: key })]));
  const pace = slowScenario(stuck, stuckWork);
  const slow = pace.durations?.size || pace.workEndsAt ? play(machine, { ...base, ...pace }) : clean;
  const repeated = play(machine, { ...base, workEndsAt: 100, repeatsSignal: true });
  const prompt = new Map(clean.waits.filter(isOutside).map(({ key }) => [key, WORK_MS]));
  const drainers = new Set(stuckWork.waits.filter(({ kind }) => kind === 'drain').map(({ begin }) => begin.listener));
  const isBlocked = stuckWork.waits.some((wait) => wait.kind === 'drain' && isOutside(wait) && isOpen(wait));
  const stuckJobs =
    drainers.size > 1 || isBlocked ? play(machine, { ...base, workEndsAt: Infinity, durations: prompt }) : undefined;
  return { signal, clean, stuckWork, stuckJobs, stuck, failed, slow, repeated };
}

/** Loads for good what a first run had to load, so that the other runs need not each do it again. */
function warmUp(machine: Machine, signal: string): void {
  const { events } = play(machine, { signal });
  for (const [file, names] of machine.neededLate)
    tryOut(
      machine,
      STARTUP,
      () => {
        const scope = loadModule(machine, file)?.scope;
        if (scope) for (const name of names) readVariable(scope, name);
      },
      LIMITS.startupSteps,
      Infinity,
    );
  for (const result of machine.resultsNeededLate)
    tryOut(machine, STARTUP, () => madeGood(machine, result), LIMITS.startupSteps, Infinity);
  // A server that the shutdown closes is listening, even if start-up was not followed that far.
  for (const event of events) {
    const state = event.kind === 'stop' && event.intake.kind === 'server' && machine.intakes.get(event.intake);
    if (state && !state.holdsStreams) machine.journal.set(state, 'isStarted', true);
  }
}

/** With one server that takes requests, the routes that keep clients connected are its routes. */
function addEndlessResponses(machine: Machine, intakes: readonly Intake[]): void {
  const [server, ...others] = intakes.filter(
    (intake) => intake.kind === 'server' && !stateOf(machine, intake).holdsStreams,
  );
  const state = server && others.length === 0 && stateOf(machine, server);
  if (state && state.streams.length === 0)
    machine.journal.set(
      state,
      'streams',
      machine.program.endlessResponses().map((node) => ({ node, caller: undefined })),
    );
}

/** Sends each stop signal to a process that has started, under every scenario. */
export function rehearse(machine: Machine, signals: readonly string[], sawStartup: boolean): Runs[] {
  machine.isStarted = true;
  machine.steps = 0;
  machine.stepLimit = Infinity;
  const first = firstHeard(machine, signals);
  if (!first) return [];
  warmUp(machine, first);
  putWorkInFlight(machine);
  const intakes = visibleIntakes(machine, findWorkers(machine));
  addEndlessResponses(machine, intakes);
  const all: Runs[] = [];
  const heard = new Set<unknown>();
  for (const signal of signals) {
    const owners = machine.signalListeners
      .filter((listener) => listener.signal === signal)
      .map(({ handler, site }) => handler ?? site.node);
    if (owners.every((owner) => heard.has(owner))) continue;
    for (const owner of owners) heard.add(owner);
    all.push({ ...rehearseSignal(machine, signal), intakes, sawStartup });
  }
  return all;
}
