import type { Machine } from '../interpreter/machine.js';
import { findWorkers } from '../scenarios/play.js';
import { rehearse } from '../scenarios/rehearse.js';
import { visibleIntakes } from '../shutdown/work/visible-intakes.js';
import type { TS } from '../source/compiler.js';
import type { Content } from '../source/disk.js';
import type { Gap } from '../source/place.js';
import type { Repository } from '../source/repository.js';
import type { Launch } from '../startup/launch.js';
import { eventsOf } from '../timeline/shutdown.js';
import type { Handler, Intake, Runs } from '../timeline/timeline.js';

/** One program, started and sent its stop signals. */
export interface Process {
  readonly entry: string;
  readonly sawStartup: boolean;
  /** Each handler, with the runs of the first signal that calls it. */
  readonly handlers: ReadonlyMap<Handler, Runs>;
  /** The registrations that start-up reached, whatever they listen for. */
  readonly reached: ReadonlySet<TS.Node>;
  readonly signals: ReadonlySet<string>;
  readonly intakes: readonly Intake[];
  /** The packages that it imported. */
  readonly packages: readonly string[];
  readonly gaps: readonly Gap[];
  /** What it was worked out from. */
  readonly contents: ReadonlyMap<string, Content>;
}

/** Loops and timers have to be tried out, which only a deployed program with no server or consumer is worth. */
function intakesWithNoHandler(machine: Machine, isDeployed: boolean): Intake[] {
  const evident = visibleIntakes(machine, new Map());
  return evident.length > 0 || !isDeployed ? evident : visibleIntakes(machine, findWorkers(machine));
}

/** Sends the stop signals to a program that has started, and keeps only what the rules need of it. */
export function signalled(
  { machine, entry, sawStartup, files }: Launch,
  repository: Repository,
  isDeployed = false,
): Process {
  const signals = new Set(machine.signals.listeners.map(({ signal }) => signal));
  const all = rehearse(machine, machine.program.settings.signals, sawStartup);
  const handlers = new Map<Handler, Runs>();
  for (const runs of all)
    for (const { handler } of eventsOf(runs.clean, 'enter'))
      if (handler && !handlers.has(handler)) handlers.set(handler, runs);
  return {
    entry,
    sawStartup,
    handlers,
    signals,
    reached: machine.signals.reached,
    intakes: all[0]?.intakes ?? intakesWithNoHandler(machine, isDeployed),
    packages: [...machine.singletons.keys()].flatMap((key) =>
      typeof key === 'string' && key.startsWith('module:') ? [key.slice('module:'.length)] : [],
    ),
    gaps: [...machine.gaps.values()],
    contents: new Map([...files].map((file) => [file, repository.read(file)])),
  };
}
