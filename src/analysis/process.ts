import type { Machine } from '../interpreter/machine.js';
import { accountForWork } from '../scenarios/accounts.js';
import { interrupt, rehearse } from '../scenarios/rehearse.js';
import { describeConfiguration } from '../shutdown/configurations.js';
import { LIMITS } from '../shutdown/limits.js';
import type { TS } from '../source/compiler.js';
import type { Content } from '../source/disk.js';
import { once } from '../source/memoise.js';
import type { Gap } from '../source/place.js';
import { launch, type Launch } from '../startup/launch.js';
import type { Plan } from '../startup/plan.js';
import { Project } from '../startup/project.js';
import { uncheckedConfiguration, variantsOf } from '../startup/variants.js';
import { eventsOf } from '../timeline/shutdown.js';
import type { EarlyRun, Handler, Intake, Runs } from '../timeline/timeline.js';

/** One program, started and sent its stop signals. */
export interface Process {
  readonly entry: string;
  readonly subcommand: string | undefined;
  readonly sawStartup: boolean;
  /** Its handlers were run by force, and `entry` is only the file where that began. */
  readonly isForced: boolean;
  /** One for each set of listeners that a stop signal calls. */
  readonly runs: readonly Runs[];
  /** Each handler, with the runs of the first signal that calls it. */
  readonly handlers: ReadonlyMap<Handler, Runs>;
  /** The registrations that start-up reached, whatever they listen for. */
  readonly reached: ReadonlySet<TS.Node>;
  readonly signals: ReadonlySet<string>;
  readonly intakes: readonly Intake[];
  /** Those that start-up gave to code that cannot be seen. */
  readonly handedOver: readonly Intake[];
  /** The packages that it imported. */
  readonly packages: readonly string[];
  readonly gaps: readonly Gap[];
  /** What it assumes of the settings, as a clause. Undefined for the usual configuration. */
  readonly condition: string | undefined;
  /** The same program in its other configurations. */
  readonly variants: readonly Process[];
  /** What its rehearsal took, with theirs. */
  readonly steps: number;
  readonly variables: Plan['env'];
  /** Rehearses it with other variables or assumptions. */
  readonly again: (changes: Partial<Pick<Plan, 'env' | 'configuration'>>) => Process;
  /** Starts it again, and sends the signal in the middle of start-up. */
  readonly early: (() => EarlyRun | undefined) | undefined;
  /** What it was worked out from. */
  readonly contents: ReadonlyMap<string, Content>;
}

/** Work has to be tried out, which only a program that something is seen to start is worth. */
function intakesWithNoHandler(machine: Machine, isStarted: boolean): readonly Intake[] {
  return isStarted ? accountForWork(machine, []).intakes : [];
}

/** It is made apart, so that it does not keep the machine alive. */
function rehearser({ plan, force }: Launch, project: Project, isStarted: boolean): Process['again'] {
  return (changes) => signalled(launch(project, { ...plan, ...changes }, force), project, isStarted);
}

/** Only one rule asks for this, and it costs a second start-up. */
function interrupter({ plan }: Launch, project: Project): Process['early'] {
  return once(() => interrupt(launch(project, { ...plan, isInterrupted: true }).machine));
}

function rehearseVariants(usual: Launch, project: Project, isStarted: boolean): Process[] {
  let steps = 0;
  return variantsOf(project, usual).flatMap((variant) => {
    if (steps > LIMITS.variantSteps) {
      usual.machine.addGap(uncheckedConfiguration(variant.plan.entry, variant.plan.configuration ?? new Map()));
      return [];
    }
    const process = signalled(variant, project, isStarted);
    steps += process.steps;
    return process;
  });
}

/** Sends the stop signals to a program that has started, and keeps only what the rules need of it. */
export function signalled(launched: Launch, project: Project, isStarted = false): Process {
  const { machine, plan, sawStartup, files } = launched;
  const { entry, configuration } = plan;
  const isWorthIt = !configuration && (isStarted || !plan.target || machine.signals.listeners.length > 0);
  const variants = isWorthIt ? rehearseVariants(launched, project, isStarted) : [];
  const signals = machine.signals.handled;
  const handedOver = [...machine.intakes.states].flatMap(([intake, { hasEscaped }]) => (hasEscaped ? intake : []));
  const all = rehearse(machine, machine.program.settings.signals, sawStartup, launched.checked);
  const handlers = new Map<Handler, Runs>();
  for (const runs of all)
    for (const { handler } of eventsOf(runs.clean, 'enter'))
      if (handler && !handlers.has(handler)) handlers.set(handler, runs);
  return {
    entry,
    subcommand: machine.startup.subcommand,
    sawStartup,
    isForced: launched.force !== undefined,
    runs: all,
    handedOver,
    handlers,
    signals,
    reached: machine.signals.reached,
    intakes: all[0]?.intakes ?? intakesWithNoHandler(machine, isStarted),
    packages: [...machine.singletons.keys()].flatMap((key) =>
      typeof key === 'string' && key.startsWith('module:') ? [key.slice('module:'.length)] : [],
    ),
    gaps: [...machine.gaps.values()],
    condition: configuration && describeConfiguration(configuration),
    variants,
    steps: variants.reduce((sum, { steps }) => sum + steps, machine.allowance.steps),
    variables: plan.env,
    early: sawStartup && machine.startup.isExposed ? interrupter(launched, project) : undefined,
    again: rehearser(launched, project, isStarted),
    contents: new Map([
      ...[...files].map((file) => [file, project.repository.read(file)] as const),
      ...variants.flatMap(({ contents }) => [...contents]),
    ]),
  };
}
