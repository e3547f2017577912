import path from 'node:path';
import type { Service } from '../../rules/rule.js';
import type { Deployment, Deployments } from '../deployments/index.js';
import type { Settings } from '../settings/settings.js';
import type { TS } from '../source/compiler.js';
import { once } from '../source/memoise.js';
import { parse } from '../source/parse.js';
import type { Gap } from '../source/place.js';
import type { Focus } from '../source/repository.js';
import type { Project } from '../startup/project.js';
import type { Shutdown } from '../timeline/shutdown.js';
import { environmentsOf, runBy, variablesClause } from './environments.js';
import { cutShort, guarded, lineOf, openVerdicts, unheard, unreached } from './gaps.js';
import { graceOf } from './grace.js';
import { asDeployed, doubtsAbout, lateRouterOf, stopTimeOf } from './platform.js';
import type { Process } from './process.js';
import type { Processes } from './processes.js';
import type { Analysis } from './report.js';
import { serviceOf } from './services.js';
import { summarise } from './summary.js';
import { componentGaps, markFailures } from './unread.js';

export type SettingsFor = (file: string) => Settings;

/** What has been worked out under one set of settings. */
export interface Knowledge {
  readonly deployments: Deployments;
  readonly processes: Processes;
}

/** The deployments of a program, and those of them that run it with one set of variables. */
interface Placing {
  readonly all: readonly Deployment[];
  readonly running: readonly Deployment[];
  readonly isUsual: boolean;
}

/** The work for one request: finds the programs behind the handlers of some files, and gathers what they leave. */
export class Inquiry {
  readonly #gaps: Gap[] = [];
  /** The files that may hold a handler. It grows as programs turn out to load more. */
  readonly candidates = new Set<string>();
  /** Those that no import names, each with the programs that load it all the same: by a computed path, say. */
  readonly #strays = new Map<string, Set<Process>>();
  readonly #shutdowns = new Map<string, { id: string; shutdown: Shutdown; process: Process }>();
  /** Every program that was started, with or without a handler. */
  readonly #tried = new Set<Process>();

  constructor(
    private readonly project: Project,
    private readonly wanted: ReadonlySet<string>,
    private readonly settingsFor: SettingsFor,
    private readonly know: (settings: Settings) => Knowledge,
  ) {}

  run(onProgress?: (done: number, total: number) => void): Analysis {
    const { project, wanted, settingsFor, candidates } = this;
    const focus = this.#focus();
    // One file with no handler is no reason to read the deployment files.
    const mayHoldHandler = (file: string): boolean => project.scan(file, settingsFor(file)).mayHoldHandler;
    const isWorthIt = focus !== undefined || wanted.size > 1 || [...wanted].some(mayHoldHandler);
    for (const settings of isWorthIt ? this.#allSettings() : [])
      this.#gaps.push(...this.know(settings).deployments.gaps);
    for (const file of wanted) this.#consider(file);
    if (focus) this.#widen(focus);

    let done = 0;
    for (const file of candidates) {
      onProgress?.(done++, candidates.size);
      this.#check(file);
    }
    for (const process of this.#tried) this.#checkUnasked(process);
    const shutdowns = [...this.#shutdowns.values()];
    const firsts = new Map<string, (typeof shutdowns)[number]>();
    for (const each of shutdowns) if (!firsts.has(each.id)) firsts.set(each.id, each);
    const gaps = this.#allGaps();
    return {
      handlers: () => [...firsts.values()].map(({ id, shutdown, process }) => summarise(id, shutdown, process.entry)),
      shutdowns: shutdowns.map(({ id, shutdown }) => ({ id, shutdown })),
      gaps,
      services: once(() => this.#deployments().flatMap((deployment) => this.#serviceOf(deployment, gaps) ?? [])),
    };
  }

  /** The audit's focus, if this is its own request, and not one about a few files for the sake of a fix. */
  readonly #focus = once((): Focus | undefined => {
    const { focus } = this.project.repository;
    return focus && [...focus.files].every((file) => this.wanted.has(file)) ? focus : undefined;
  });

  readonly #allSettings = once(() => [...new Set([...this.wanted].map(this.settingsFor))]);

  /** The deployments of the wanted files. */
  readonly #deployments = once(() =>
    this.#allSettings().flatMap((settings) =>
      this.know(settings).deployments.all.filter(
        ({ entry }) => this.wanted.has(entry) && this.settingsFor(entry) === settings,
      ),
    ),
  );

  #consider(file: string): void {
    const settings = this.settingsFor(file);
    if (this.project.scan(file, settings).problem || this.project.isCandidate(file, settings))
      this.candidates.add(file);
  }

  /** Takes in all else that the wanted programs load. */
  #widen(focus: Focus): void {
    const { project, wanted } = this;
    const { root } = project.repository;
    const [settings] = this.#allSettings();
    if (!settings) return;
    const starts = new Set([...wanted, ...this.#deployments().flatMap(({ preloads }) => preloads)]);
    for (const file of project.sources.in(root)) {
      const scan = wanted.has(file) ? undefined : project.scan(file, settings);
      if (!scan?.mayHoldHandler && !scan?.problem) continue;
      const loaders = [...project.importers.ancestorsOf(file, root).keys()];
      if (loaders.some((loader) => starts.has(loader)) && !focus.ignores(file)) this.#consider(file);
    }
    for (const { entry } of this.#deployments())
      guarded({ file: entry, line: 1 }, this.#gaps, () => this.#meet(this.#processAt(entry)));
    this.#gaps.push(...componentGaps(project.repository, focus, this.settingsFor));
  }

  #processAt(entry: string): Process {
    return this.know(this.settingsFor(entry)).processes.at(entry);
  }

  #meet(process: Process): void {
    const focus = this.#focus();
    if (this.#tried.has(process)) return;
    this.#tried.add(process);
    if (!focus || !this.wanted.has(process.entry)) return;
    for (const registration of [...process.handlers.keys()].flatMap(({ registrations }) => registrations)) {
      const { file } = lineOf(registration);
      const isStray = this.#strays.has(file) || !(this.wanted.has(file) || this.candidates.has(file));
      if (!isStray || focus.ignores(file)) continue;
      this.#strays.set(file, (this.#strays.get(file) ?? new Set<Process>()).add(process));
      this.candidates.add(file);
    }
  }

  #check(file: string): void {
    const { project, wanted } = this;
    const settings = this.settingsFor(file);
    const { gap } = parse(project.repository, file);
    if (gap) this.#gaps.push(gap);
    const earlier = new Set(this.#strays.get(file));
    const search = {
      earlier,
      among: wanted.has(file) ? undefined : wanted,
      onStart: (one: Process) => this.#meet(one),
    };
    for (const target of project.registrationsIn(file, settings)) {
      const found = guarded(lineOf(target), this.#gaps, () => this.know(settings).processes.reaching(target, search));
      if (found?.length === 0 && this.#isUsed(target)) this.#gaps.push(unreached(target));
      for (const process of found ?? []) {
        earlier.add(process);
        this.#meet(process);
        this.#recordEverywhere(target, process, settings);
      }
    }
  }

  /** A listener that a library adds of its own accord has no registration to be found by. */
  #checkUnasked(process: Process): void {
    const handlers = [process, ...process.variants].flatMap((one) => [...one.handlers.keys()]);
    for (const target of new Set(handlers.flatMap(({ isUnasked, registrations }) => (isUnasked ? registrations : []))))
      this.#recordEverywhere(target, process, this.settingsFor(lineOf(target).file));
  }

  #recordEverywhere(target: TS.Node, process: Process, settings: Settings): void {
    const all = this.know(settings).deployments.all.filter(({ entry }) => entry === process.entry);
    for (const [run, running] of environmentsOf(process, all))
      for (const one of [run, ...run.variants])
        this.#record(target, one, settings, { all, running, isUsual: run === process });
  }

  /** Importing another package is no sign of using each handler that it offers. */
  #isUsed(target: TS.Node): boolean {
    const isWanted = (node: TS.Node): boolean => this.wanted.has(lineOf(node).file);
    return isWanted(target) || this.project.callersOf(target, this.project.repository.root).some(isWanted);
  }

  #record(target: TS.Node, process: Process, settings: Settings, { all, running, isUsual }: Placing): void {
    const { root } = this.project.repository;
    const { file } = lineOf(target);
    // A service's own grace period holds for a handler that it takes from another package.
    const own = this.settingsFor(process.entry);
    const timeOf = (entry: string): number => stopTimeOf(this.#processAt(entry), settings);
    const grace = graceOf(running, { all, settings: own.graceMs === undefined ? settings : own, root, timeOf });
    const condition =
      [!isUsual && variablesClause(running, root), process.condition].filter(Boolean).join(' and ') || undefined;
    const lateRouter = lateRouterOf(running, root);
    for (const [handler, rehearsed] of process.handlers) {
      if (!handler.registrations.includes(target)) continue;
      const runs = asDeployed(rehearsed, running, root);
      const first = this.project
        .registrationsIn(file, settings)
        .findIndex((node) => handler.registrations.includes(node));
      const id = `${path.posix.relative(root, file)}#${handler.isUnasked ? handler.library : first + 1}`;
      const key = `${id}@${process.entry}?${condition}`;
      this.#gaps.push(
        ...cutShort(target, runs),
        ...running.flatMap((deployment) => doubtsAbout(deployment, runs)),
        ...openVerdicts(runs).filter(
          (gap) => !process.gaps.some(({ file, line }) => file === gap.file && line === gap.line),
        ),
      );
      if (!this.#shutdowns.has(key))
        this.#shutdowns.set(key, {
          id,
          shutdown: { handler, runs, grace, settings, condition, lateRouter, early: process.early },
          process,
        });
    }
  }

  #allGaps(): Gap[] {
    const tried = [...this.#tried];
    const withHandlers = new Set([...this.#shutdowns.values()].map(({ process }) => process));
    const all = [
      ...this.#gaps,
      ...[...withHandlers].flatMap(({ gaps }) => gaps),
      // A program that a broken file keeps from its handler must not vanish.
      ...tried.flatMap(({ gaps }) => gaps.filter(({ unchecked }) => unchecked)),
    ];
    const distinct = new Map(all.map((gap) => [`${gap.file}:${gap.line}:${gap.reason}`, gap]));
    return markFailures(this.project, [...distinct.values()], tried, this.settingsFor);
  }

  #serviceOf(deployment: Deployment, gaps: Gap[]): Service | undefined {
    const { entry } = deployment;
    return guarded({ file: entry, line: 1 }, gaps, () => {
      const service = serviceOf(
        this.project,
        deployment,
        runBy(deployment, this.#processAt(entry)),
        this.settingsFor(entry),
      );
      const gap = unheard(service);
      if (gap && !gaps.some(({ file, reason }) => file === gap.file && reason === gap.reason)) gaps.push(gap);
      return service;
    });
  }
}
