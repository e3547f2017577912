/** Starts a program again in each of its other configurations. */

import { Machine } from '../interpreter/machine.js';
import {
  describeConfiguration,
  type Alternative,
  type Assumption,
  type Configuration,
} from '../shutdown/configurations.js';
import type { Gap } from '../source/place.js';
import { keyOf } from '../source/site.js';
import { launch, type Launch } from './launch.js';
import type { Project } from './project.js';

/** Each takes every way that is left and that it can, so a few cover many switches. */
const MAX_VARIANTS = 6;

type Way = Assumption & Pick<Alternative, 'test'>;

/** The sources of work and the listeners that start-up has made. */
function shapeOf({ intakes, signals }: Machine): string[] {
  const started = [...intakes.states].flatMap(([{ site }, { isStarted }]) => (isStarted ? site : []));
  return [...started, ...signals.listeners.map(({ site }) => site)].map((site) => keyOf(site, 2));
}

/** A start that is steered to a handler has had its arms chosen for it, which leaves only its drivers open. */
function alternativesOf({ machine: { startup, intakes }, plan }: Launch): [string, Alternative][] {
  const hasIntake = [...intakes.states.values()].some(({ isStarted }) => isStarted);
  return [...startup.alternatives].filter(([, { onlyGoesOn, isEntry }]) =>
    plan.target ? isEntry : !onlyGoesOn || !hasIntake,
  );
}

/** The ways that a start never came to, because another that it took, such as a role, led elsewhere. */
function bypassed(taken: ReadonlyMap<string, readonly Way[]>, { machine }: Launch): [string, readonly Way[]][] {
  const missed = [...taken].filter(([, ways]) => {
    const test = ways.at(-1)?.test;
    return test !== undefined && !machine.startup.assumed.has(test);
  });
  return missed.length < taken.size ? missed : [];
}

export function uncheckedConfiguration(entry: string, configuration: Configuration): Gap {
  return {
    file: entry,
    line: 1,
    reason: `This program has too many configurations to check them all, such as where ${describeConfiguration(configuration)}.`,
    remedy: 'Set such variables in its deployment.',
  };
}

/** The starts that show something which `usual` does not. Call it before `usual` is signalled. */
export function variantsOf(project: Project, usual: Launch): Launch[] {
  const { plan, force } = usual;
  // An alternative is reached only under the assumptions of the start that met it.
  const pending = new Map(alternativesOf(usual).map(([key, way]) => [key, [way] as readonly Way[]]));
  const met = new Set(pending.keys());
  const known = new Set(shapeOf(usual.machine));
  const variants: Launch[] = [];
  for (let count = 0; pending.size > 0 && count < MAX_VARIANTS; count++) {
    const configuration = new Map<string, Assumption>();
    const taken = new Map<string, readonly Way[]>();
    for (const [key, ways] of pending) {
      if (ways.some((way) => (configuration.get(way.subject) ?? way) !== way)) continue;
      for (const way of ways) configuration.set(way.subject, way);
      pending.delete(key);
      taken.set(key, ways);
    }
    const variant = launch(project, { ...plan, configuration }, force);
    const shape = shapeOf(variant.machine);
    const picksEntry = [...configuration.values()].some(({ isEntry }) => isEntry);
    if (picksEntry || shape.some((part) => !known.has(part))) variants.push({ ...variant, checked: new Set(known) });
    for (const part of shape) known.add(part);
    for (const [key, way] of alternativesOf(variant))
      if (!met.has(key) && !configuration.has(way.subject)) pending.set(key, [...configuration.values(), way]);
    for (const [key, ways] of bypassed(taken, variant)) pending.set(key, ways);
    for (const key of pending.keys()) met.add(key);
  }
  const [left] = [...pending.values()].flatMap((ways) => ways.slice(-1).filter(({ isEntry }) => !isEntry));
  if (left) usual.machine.addGap(uncheckedConfiguration(plan.entry, new Map([[left.subject, left]])));
  return variants;
}
