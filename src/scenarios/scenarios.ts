/** Chooses the runs that one process needs, each from what the runs before it showed. */
import type { Machine } from '../interpreter/machine.js';
import { LIMITS } from '../shutdown/limits.js';
import type { Scenario } from '../shutdown/run.js';
import { WORK_MS } from '../shutdown/work/jobs.js';
import { drainsOf, isOpen, mistakesIn } from '../timeline/shutdown.js';
import type { Runs, Timeline, Wait } from '../timeline/timeline.js';
import { keepLateLoads } from './late-loads.js';
import { play } from './play.js';

/** How long before its bound a slow wait finishes. */
const JUST_IN_TIME_MS = 10 * WORK_MS;

/** How long work goes on in the run with a second signal. */
const SECOND_SIGNAL_WORK_MS = 100;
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
    if (!wait || bound === undefined) continue;
    for (const sibling of siblingsOf(wait, timeline))
      if (sibling === wait || !stuck.has(sibling.key))
        durations.set(sibling.key, Math.max(0, bound - wait.begin.at - JUST_IN_TIME_MS));
  }
  const bounds = stuckWork.waits.filter((wait) => wait.kind === 'drain').map((wait) => givenUpAt(wait) ?? 0);
  return { durations, workEndsAt: Math.max(0, Math.max(0, ...bounds) - JUST_IN_TIME_MS) };
}

function isOutside({ kind, by }: Wait): boolean {
  return kind !== 'drain' || by === 'library' || by === 'unknown';
}

/** The waits that one loop starts side by side. */
function siblingsOf(wait: Wait, { waits }: Timeline): Wait[] {
  const placeOf = ({ key }: Wait): string => key.slice(0, key.lastIndexOf('#'));
  return waits.filter((other) => other.begin.tick === wait.begin.tick && placeOf(other) === placeOf(wait));
}

/** Of such waits, those in the middle are like the first or the last. */
function isMidLoop(wait: Wait, timeline: Timeline): boolean {
  return wait.kind !== 'call' && siblingsOf(wait, timeline).slice(1, -1).includes(wait);
}

/** After a few unbounded waits of one handler, one more that the path plainly waits for, with no timer, says nothing new. */
function isLikeTheOthers({ kind, begin, end }: Wait, clean: Timeline, stuck: ReadonlyMap<string, Timeline>): boolean {
  const isPlain =
    kind !== 'drain' &&
    end !== undefined &&
    !clean.waits.some(
      (other) =>
        other.begin !== begin &&
        other.begin.listener === begin.listener &&
        other.begin.order < end.order &&
        (other.end?.order ?? Infinity) > begin.order,
    ) &&
    !clean.timers.some(({ armed }) => armed.tick === begin.tick && armed.listener === begin.listener);
  const hangs = (timeline: Timeline): boolean =>
    timeline.waits.some((wait) => wait.begin.handler === begin.handler && isOpen(wait)) &&
    !timeline.events.some((event) => event.kind === 'exit' && event.handler === begin.handler);
  return isPlain && [...stuck.values()].filter(hangs).length >= ENOUGH_WAITS;
}

/** One run for each wait on something outside, in which that wait never ends. */
function stickEachWait(machine: Machine, base: Scenario, clean: Timeline, stuckWork: Timeline): Map<string, Timeline> {
  const stuck = new Map<string, Timeline>();
  for (const timeline of [clean, stuckWork])
    for (const wait of timeline.waits) {
      if (stuck.has(wait.key) || !isOutside(wait) || wait.isAtExit) continue;
      if (isMidLoop(wait, timeline) || isLikeTheOthers(wait, clean, stuck)) continue;
      if (stuck.size >= LIMITS.stuckWaits || machine.allowance.steps > LIMITS.totalSteps) {
        machine.gap(
          wait.begin.site.node,
          'The shutdown is too long to try each of its waits: this one and those after it were not tried.',
        );
        return stuck;
      }
      const workEndsAt = timeline === clean ? undefined : Infinity;
      stuck.set(wait.key, play(machine, { ...base, workEndsAt, durations: new Map([[wait.key, Infinity]]) }));
    }
  return stuck;
}

/** The run in which only the project's own jobs are stuck, if one drain may hide another. */
function stickJobs(machine: Machine, base: Scenario, clean: Timeline, stuckWork: Timeline): Timeline | undefined {
  const drains = drainsOf(stuckWork);
  const drainers = new Set(drains.map(({ begin }) => begin.listener));
  if (drainers.size <= 1 && !drains.some((wait) => isOutside(wait) && isOpen(wait))) return undefined;
  const durations = new Map(clean.waits.filter(isOutside).map(({ key }) => [key, WORK_MS]));
  return play(machine, { ...base, workEndsAt: Infinity, durations });
}

/** The project's own drains that another stuck wait keeps from beginning, or from reaching the end of their deadline branch. */
function hiddenDrains(clean: Timeline, stuckWork: Timeline): Wait[] {
  const hangs = ({ begin }: Wait): boolean =>
    stuckWork.waits.some((other) => other.begin.listener === begin.listener && isOpen(other));
  const isRaced = ({ begin }: Wait): boolean =>
    clean.timers.some(({ armed }) => armed.tick === begin.tick && armed.listener === begin.listener);
  const neverBegins = ({ key }: Wait): boolean => !stuckWork.waits.some((other) => other.key === key);
  return [
    ...drainsOf(stuckWork).filter((wait) => wait.left?.cause && !wait.rejoined && hangs(wait)),
    ...drainsOf(clean).filter((wait) => wait.by === 'promise' && isRaced(wait) && neverBegins(wait)),
  ];
}

/** For each hidden drain, a run in which its work is stuck and all the other waits finish. */
function stickAlone(machine: Machine, base: Scenario, clean: Timeline, stuckWork: Timeline): Map<string, Timeline> {
  const keys = [...clean.waits, ...stuckWork.waits].map(({ key }) => key);
  return new Map(
    hiddenDrains(clean, stuckWork)
      .slice(0, ENOUGH_WAITS)
      .map(({ key }) => {
        const durations = new Map(keys.filter((other) => other !== key).map((other) => [other, WORK_MS]));
        return [key, play(machine, { ...base, workEndsAt: Infinity, durations })];
      }),
  );
}

function playRepeated(machine: Machine, base: Scenario): Timeline {
  return play(machine, { ...base, workEndsAt: SECOND_SIGNAL_WORK_MS, repeatsSignal: true });
}

function linger(machine: Machine, base: Scenario, clean: Timeline): Timeline {
  const mayDiffer = clean.handles.length > 0 && clean.timers.some(({ fired, cleared }) => !fired && !cleared);
  return mayDiffer ? play(machine, { ...base, seeksHandles: true, staysAlive: true }) : clean;
}

function playCleanAndStuck(machine: Machine, base: Scenario): [clean: Timeline, stuckWork: Timeline] {
  return [
    play(machine, { ...base, probes: true, seeksHandles: true }),
    play(machine, { ...base, workEndsAt: Infinity, probes: true }),
  ];
}

export function playScenarios(
  machine: Machine,
  signal: string,
): Omit<Runs, 'intakes' | 'accounts' | 'pauses' | 'idleLoops' | 'sawStartup' | 'steps'> {
  let [clean, stuckWork] = playCleanAndStuck(machine, { signal });
  // The other runs would only go past the same limit.
  if (!clean.isComplete)
    return {
      signal,
      clean,
      lingering: clean,
      mended: clean,
      stuckWork,
      stuckJobs: undefined,
      stuck: new Map(),
      stuckAlone: new Map(),
      failed: new Map(),
      slow: clean,
      repeated: clean,
    };
  const woken = wokenCode(clean, stuckWork);
  if (woken.length > 0) [clean, stuckWork] = playCleanAndStuck(machine, { signal, woken });

  keepLateLoads(machine);
  const base: Scenario = { signal, woken, dropsBystanders: true };
  const repeated = playRepeated(machine, base);
  const stuck = stickEachWait(machine, base, clean, stuckWork);
  const drains = drainsOf(clean).filter((wait) => wait.isAwaited && stuck.has(wait.key));
  const failed = new Map(drains.map(({ key }) => [key, play(machine, { ...base, fails: key })]));
  const pace = slowScenario(stuck, stuckWork);
  const slow = pace.durations?.size || pace.workEndsAt ? play(machine, { ...base, ...pace }) : clean;
  return {
    signal,
    clean,
    lingering: linger(machine, { signal, woken }, clean),
    mended: mistakesIn(clean).length > 0 ? play(machine, { signal, woken, forgivesMistakes: true }) : clean,
    stuckWork,
    stuckJobs: stickJobs(machine, base, clean, stuckWork),
    stuckAlone: stickAlone(machine, base, clean, stuckWork),
    stuck,
    failed,
    slow,
    repeated,
  };
}
