import type { Service } from '../../rules/rule.js';
import type { Deployment } from '../deployments/index.js';
import { once } from '../source/memoise.js';
import { type Candidate } from './answers.js';
import { runBy } from './environments.js';
import { guarded } from './gaps.js';
import { type Program } from './programs.js';
import { servicesOf } from './services.js';

import type { Facts } from './facts.js';

/** The ways in which a program is run. */
function waysOf(
  facts: Facts,
  { entry, subcommand, processes }: Program,
  deployments: readonly Deployment[],
): Service[] {
  if ([...processes].every(({ isForced }) => isForced)) return [];
  return (deployments.length > 0 ? deployments : [undefined]).flatMap((deployment) => {
    const usual = deployment ? runBy(deployment, facts.processAt(entry)) : facts.processAt(entry);
    const starts = [usual, ...usual.variants];
    const family = starts.filter((one) => one.subcommand === subcommand);
    const siblings = starts.filter((one) => one.subcommand !== subcommand);
    // Which subcommand a platform runs is not known, so it is taken to be one that is ready for it.
    if (!family[0]?.runs[0] && siblings.some(({ runs, intakes }) => runs.length > 0 && intakes.length > 0)) return [];
    return servicesOf(facts.project, deployment, family, facts.settingsFor(entry));
  });
}

/** How a program is run is worked out only where it starts in the wanted files. */
export function candidateOf(facts: Facts, program: Program, isWanted: boolean): Candidate {
  const { entry } = program;
  const settings = facts.settingsFor(entry);
  const deployments = facts.know(settings).deployments.all.filter((one) => one.entry === entry);
  const ways = isWanted
    ? guarded({ file: entry, line: 1 }, program.gaps, () => waysOf(facts, program, deployments))
    : [];
  return { program, ways: ways ?? [], settings, grace: once(() => facts.graceOf(deployments, deployments, settings)) };
}

/** Whether nothing imports a file, while it loads one that may hold a handler. */
export function loadsHandler({ project, settingsFor }: Facts, file: string): boolean {
  const home = project.packageOf(file);
  const isLoaded = (one: string): boolean => project.importers.ancestorsOf(one, home).has(file);
  return project.candidatesIn(home, settingsFor(file)).some(isLoaded) && project.importers.of(file, home).length === 0;
}
