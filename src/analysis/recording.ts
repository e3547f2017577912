/** Files the handlers that a start has reached under their programs. */
import path from 'node:path';
import type { Deployment } from '../deployments/index.js';
import type { Settings } from '../settings/settings.js';
import { type TS } from '../source/compiler.js';
import { drainsOf, eventsOf } from '../timeline/shutdown.js';
import { isBounded } from '../timeline/worst-case.js';
import { environmentsOf, variablesClause } from './environments.js';
import { cutShort, lineOf, openVerdicts, unknownBudget } from './gaps.js';
import { asDeployed, doubtsAbout, lateRouterOf } from './platform.js';
import type { Process } from './process.js';
import { Programs, type Host, type Program } from './programs.js';

import type { Facts } from './facts.js';

/** The deployments of a program, and those of them that run it with one set of variables. */
interface Placing {
  readonly host: Host | undefined;
  readonly all: readonly Deployment[];
  readonly running: readonly Deployment[];
  readonly isUsual: boolean;
}

/** A listener that a library adds of its own accord has no registration to be found by. */
export function recordUnasked(facts: Facts, programs: Programs, process: Process): void {
  const handlers = [process, ...process.variants].flatMap((one) => [...one.handlers.keys()]);
  for (const target of new Set(handlers.flatMap(({ isUnasked, registrations }) => (isUnasked ? registrations : []))))
    recordEach(facts, programs, target, process, undefined, facts.settingsFor(lineOf(target).file));
}

/** Records a registration's handler in each environment and configuration of a program. */
export function recordEach(
  facts: Facts,
  programs: Programs,
  target: TS.Node,
  process: Process,
  host: Host | undefined,
  settings: Settings,
): void {
  const all = facts.know(settings).deployments.all.filter(({ entry }) => entry === (host ?? process).entry);
  for (const [run, running] of environmentsOf(process, all))
    for (const one of [run, ...run.variants])
      record(facts, programs, target, one, settings, { host, all, running, isUsual: run === process });
}

function record(
  facts: Facts,
  programs: Programs,
  target: TS.Node,
  process: Process,
  settings: Settings,
  { host, all, running, isUsual }: Placing,
): void {
  const { root } = facts.project.repository;
  const { file } = lineOf(target);
  // A service's own grace period holds for a handler that it takes from another package.
  const own = facts.settingsFor((host ?? process).entry);
  const grace = facts.graceOf(running, all, own.graceMs === undefined ? settings : own);
  const condition =
    [!isUsual && variablesClause(running, root), process.condition].filter(Boolean).join(' and ') || undefined;
  const program = programs.add(process, host);
  for (const [handler, rehearsed] of process.handlers) {
    if (!handler.registrations.includes(target)) continue;
    const runs = asDeployed(rehearsed, running, root);
    const lateRouter = lateRouterOf(runs, running, root);
    const first = facts.project
      .registrationsIn(file, settings)
      .findIndex((node) => handler.registrations.includes(node));
    const id = `${path.posix.relative(root, file)}#${handler.isUnasked ? handler.library : first + 1}`;
    const key = `${id}?${condition}`;
    // A start by force has one gap that stands for all its doubts.
    const open = process.isForced ? [] : openVerdicts(runs);
    program.gaps.push(
      ...process.gaps.filter((gap) => !open.some(({ file, line }) => file === gap.file && line === gap.line)),
      ...cutShort(target, runs),
      ...running.flatMap((deployment) => doubtsAbout(deployment, runs)),
      ...open,
      ...unknownBudget({ handler, runs, grace }),
    );
    if (!program.shutdowns.has(key))
      program.shutdowns.set(key, {
        id,
        isAlone: process.isForced && process.entry !== program.entry,
        shutdown: { handler, runs, grace, settings, condition, lateRouter, early: process.early },
      });
  }
}

/** A handler that was rehearsed alone cannot hang a process that another ends in time. Its gap stays. */
export function dropOutrun({ shutdowns }: Program): void {
  const ended = [...shutdowns.values()]
    .filter(
      ({ isAlone, shutdown }) => !isAlone && isBounded(shutdown) && eventsOf(shutdown.runs.clean, 'exit').length > 0,
    )
    .flatMap(({ shutdown }) => [...shutdown.handler.signals]);
  for (const [key, { isAlone, shutdown }] of shutdowns) {
    const { runs } = shutdown;
    if (isAlone && ended.includes(runs.signal) && !isBounded(shutdown) && drainsOf(runs.clean).length === 0)
      shutdowns.delete(key);
  }
}
