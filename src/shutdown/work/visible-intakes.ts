import { isHealthServer, isHousekeeping, pullsForEver, startsJobs } from '../../guesses/intakes.js';
import type { Machine } from '../../interpreter/machine.js';
import { Closure, Unknown } from '../../interpreter/values.js';
import type { Intake } from '../../timeline/timeline.js';
import type { Activity } from '../run.js';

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
    const work = machine.intakes.withAttached(intake).flatMap((one) => machine.intakes.stateOf(one).work);
    // A router that cannot be seen, or more middleware than a probe needs, stands for routes of its own.
    const pathless = work.filter(({ path }) => path === undefined).map(({ callback }) => callback);
    const hasMore =
      pathless.some(
        (callback) => callback instanceof Unknown && !callback.facts.isForeign && !callback.facts.isSettled,
      ) || pathless.filter((callback) => callback instanceof Closure).length > 1;
    const paths = work.map(({ path, callback }) => (path && !(callback instanceof Closure) ? `${path}/*` : path));
    return !isHealthServer(intake.site, hasMore ? [...paths, '/*'] : paths);
  }
  const started = [...machine.intakes.states]
    .filter(([, { isStarted, isStopped }]) => isStarted && !isStopped)
    .map(([intake]) => intake);
  for (const intake of started) intake.isAuxiliary = !bringsWork(intake);
  return started.filter(({ isAuxiliary }) => !isAuxiliary);
}
