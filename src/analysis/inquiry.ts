import type { Settings } from '../settings/settings.js';
import { ts, type TS } from '../source/compiler.js';
import { once } from '../source/memoise.js';
import { parse } from '../source/parse.js';
import type { Gap } from '../source/place.js';
import type { Focus } from '../source/repository.js';
import { nameAround } from '../startup/callers.js';
import type { Project } from '../startup/project.js';
import { isNamesake } from '../startup/registrations.js';
import { isOverridden } from '../startup/subclasses.js';
import { answersFor, type Candidate } from './answers.js';
import { candidateOf, loadsHandler } from './candidates.js';
import { Facts, type Knowledge, type SettingsFor } from './facts.js';
import { dropOutrun, recordEach, recordUnasked } from './recording.js';
import { distinct, guarded, lineOf, unreached } from './gaps.js';
import type { Process } from './process.js';
import type { Analysis, Answers } from './report.js';
import { Programs, type Host } from './programs.js';
import { Roles } from './roles.js';
import { summariseHandler } from './summary.js';
import { componentGaps, markFailures } from './unread.js';

/** The work for one request: finds the programs behind the handlers of some files, and gathers what they leave. */
export class Inquiry {
  readonly #gaps: Gap[] = [];
  /** The files that may hold a handler. It grows as programs turn out to load more. */
  readonly candidates = new Set<string>();
  /** Those that no import names, each with the programs that load it all the same: by a computed path, say. */
  readonly #strays = new Map<string, Set<Process>>();
  readonly #facts: Facts;
  readonly #roles: Roles;
  readonly #programs: Programs;
  /** By package, the program that stands for the framework which loads its modules. */
  readonly #frameworks = new Map<string, Host>();
  /** The tools that were not even started. */
  readonly #setAside = new Set<string>();
  /** Every program that was started, with or without a handler. */
  readonly #tried = new Set<Process>();

  constructor(
    private readonly project: Project,
    private readonly wanted: ReadonlySet<string>,
    paths: readonly string[],
    private readonly settingsFor: SettingsFor,
    private readonly know: (settings: Settings) => Knowledge,
  ) {
    this.#facts = new Facts(project, settingsFor, know);
    this.#roles = new Roles(project, paths, settingsFor, (file) => know(settingsFor(file)).deployments);
    this.#programs = new Programs(this.#roles);
  }

  run(onProgress?: (done: number, total: number) => void): Analysis {
    const { wanted, candidates } = this;
    const focus = this.#focus();
    for (const settings of this.#allSettings())
      this.#gaps.push(...this.know(settings).deployments.gaps.filter(({ file }) => !this.#roles.isAside(file)));
    for (const file of wanted) this.#consider(file);
    if (focus) this.#widen(focus);
    for (const { entry } of this.#starts())
      guarded({ file: entry, line: 1 }, this.#gaps, () => this.#meet(this.#facts.processAt(entry)));

    let done = 0;
    for (const file of candidates) {
      onProgress?.(done++, candidates.size);
      this.#check(file);
    }
    for (const process of this.#tried) recordUnasked(this.#facts, this.#programs, process);
    const services = this.#programs.all.filter((program) => !this.#programs.isTool(program));
    for (const program of services) dropOutrun(program);
    const shutdowns = services.flatMap(({ id: service, entry, shutdowns }) =>
      [...shutdowns.values()].map((one) => ({ ...one, service, entry })),
    );
    const firsts = new Map(shutdowns.toReversed().map((one) => [one.id, one]));
    // A program that a broken file keeps from its handler must not vanish.
    const unchecked = [...this.#tried].flatMap(({ gaps }) => gaps.filter((gap) => gap.unchecked));
    return {
      handlers: () => [...firsts.values()].map(({ id, shutdown, entry }) => summariseHandler(id, shutdown, entry)),
      answers: () => this.#answers(),
      shutdowns,
      gaps: distinct([...this.#gaps, ...unchecked, ...services.flatMap(({ gaps }) => gaps)]),
      services: () => this.#services().flatMap(({ program: { id }, ways }) => ways.map((service) => ({ id, service }))),
    };
  }

  /** The audit's focus, if this is its own request, and not one about a few files for the sake of a fix. */
  readonly #focus = once((): Focus | undefined => {
    const { focus } = this.project.repository;
    return focus && [...focus.files].every((file) => this.wanted.has(file)) ? focus : undefined;
  });

  readonly #allSettings = once(() => [...new Set([...this.wanted].map(this.settingsFor))]);

  /** What starts the wanted files: deployments, `start` scripts and the `services` setting. */
  readonly #starts = once(() =>
    this.#allSettings().flatMap((settings) => {
      const { all, started } = this.know(settings).deployments;
      return [...all, ...started, ...settings.services.map((entry) => ({ entry, preloads: [] }))].filter(
        ({ entry }) => this.wanted.has(entry) && this.settingsFor(entry) === settings && !this.#passesOver(entry),
      );
    }),
  );

  readonly #passesOver = (entry: string): boolean => {
    if (this.#roles.isSetAside(entry)) this.#setAside.add(entry);
    return this.#setAside.has(entry);
  };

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
    const starts = new Set([...wanted, ...this.#starts().flatMap(({ preloads }) => preloads)]);
    for (const file of project.sources.in(root)) {
      const scan = wanted.has(file) ? undefined : project.scan(file, settings);
      if (!scan?.mayHoldHandler && !scan?.problem) continue;
      const loaders = [...project.importers.ancestorsOf(file, root).keys()];
      if (loaders.some((loader) => starts.has(loader)) && !focus.ignores(file)) this.#consider(file);
    }
    this.#gaps.push(...componentGaps(project.repository, focus, this.settingsFor));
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
    if (this.#servesOnlyTools(file)) return;
    const { gap } = parse(project.repository, file);
    if (gap) this.#gaps.push(gap);
    // A program that is known to be started may load the file by a path that no import shows.
    const entries = new Set(this.#starts().map(({ entry }) => entry));
    const started = [...this.#tried].filter(({ entry }) => entries.has(entry) && this.settingsFor(entry) === settings);
    const earlier = new Set([...(this.#strays.get(file) ?? []), ...started]);
    const among = wanted.has(file) ? undefined : wanted;
    for (const target of project.registrationsIn(file, settings)) {
      if (isOverridden(project, target)) continue;
      const loaders = new Set<Process>();
      const onStart = (one: Process): void => {
        loaders.add(one);
        this.#meet(one);
      };
      const search = { earlier, among, onStart, isSetAside: this.#passesOver };
      const found = guarded(lineOf(target), this.#gaps, () => this.know(settings).processes.reaching(target, search));
      const hosts = [...loaders].filter(({ entry }) => project.sources.isEntry(entry) || this.#roles.isCommand(entry));
      if (
        found?.length === 0 &&
        !(
          loaders.size > 0 &&
          isNamesake(
            target,
            [...loaders].flatMap(({ packages }) => packages),
          )
        ) &&
        (loaders.size > 0 || !this.#isForTools(file)) &&
        this.#isUsed(target)
      )
        for (const { gaps } of hosts.length > 0 ? hosts.map((one) => this.#programs.add(one)) : [{ gaps: this.#gaps }])
          gaps.push(unreached(target));
      for (const process of found ?? []) {
        earlier.add(process);
        this.#meet(process);
        for (const host of this.#hostsOf(process, target, hosts))
          recordEach(this.#facts, this.#programs, target, process, host, settings);
      }
    }
  }

  /** The programs that a start is part of, where it did not begin at the entry file of one. */
  #hostsOf(process: Process, target: TS.Node, loaders: readonly Process[]): readonly (Host | undefined)[] {
    const { entry, isForced } = process;
    // Commands that inherit one registration are each a program of their own.
    if (isForced && loaders.some((one) => one.entry === entry)) return loaders.filter((one) => one.entry === entry);
    if (isForced) return loaders.length > 0 && this.#isCalled(target) ? loaders : [undefined];
    if (!this.#roles.isModule(entry) || this.#roles.isCommand(entry)) return [undefined];
    // The modules that a framework loads all run in one process.
    const home = this.project.packageOf(entry);
    const { all, started } = this.know(this.settingsFor(entry)).deployments;
    const known = [...all, ...started].find((one) => this.project.packageOf(one.entry) === home);
    if (!this.#frameworks.has(home))
      this.#frameworks.set(home, { entry: known?.entry ?? entry, subcommand: undefined });
    return [this.#frameworks.get(home)];
  }

  /** Whether every program that loads a file is set aside. */
  #isForTools(file: string): boolean {
    const { importers, repository, sources } = this.project;
    const loaders = [...importers.ancestorsOf(file, repository.root).keys()];
    const roots = loaders.filter((one) => sources.isEntry(one) || importers.of(one, repository.root).length === 0);
    return (roots.length > 0 ? roots : [file]).every(this.#passesOver);
  }

  /** Such a file is not even parsed. */
  #servesOnlyTools(file: string): boolean {
    return this.#roles.isAside(file) && !this.#strays.has(file) && this.#isForTools(file);
  }

  #isCalled(target: TS.Node): boolean {
    const { project } = this;
    return (
      ts.isMethodDeclaration(target) ||
      !nameAround(target) ||
      project.callersOf(target, project.repository.root).length > 1
    );
  }

  /** Importing another package is no sign of using each handler that it offers. */
  #isUsed(target: TS.Node): boolean {
    const isWanted = (node: TS.Node): boolean => this.wanted.has(lineOf(node).file);
    return isWanted(target) || this.project.callersOf(target, this.project.repository.root).some(isWanted);
  }

  /** Every service that has a handler in the wanted files, or starts in them. */
  readonly #services = once((): Candidate[] => {
    const started = new Set(this.#starts().map(({ entry }) => entry));
    // An audit has come to these by way of their handlers.
    const roots = this.#focus()
      ? []
      : [...this.wanted].filter((file) => loadsHandler(this.#facts, file) && !this.#passesOver(file));
    for (const entry of new Set([...started, ...roots]))
      guarded({ file: entry, line: 1 }, this.#gaps, () => {
        const usual = this.#facts.processAt(entry);
        const hears = this.settingsFor(entry).signals.some((signal) => usual.signals.has(signal));
        if (started.has(entry) || hears) for (const process of [usual, ...usual.variants]) this.#programs.add(process);
      });
    return this.#programs.all.flatMap((program) =>
      this.#programs.isTool(program) ? [] : candidateOf(this.#facts, program, this.wanted.has(program.entry)),
    );
  });

  #answers(): Answers {
    const { project, settingsFor } = this;
    const services = this.#services();
    const tried = [...this.#tried];
    const tools = this.#programs.all.filter((program) => this.#programs.isTool(program));
    const isOfTool = (process: Process): boolean => tools.some(({ processes }) => processes.has(process));
    const unchecked = tried.flatMap((one) => (isOfTool(one) ? [] : one.gaps.filter((gap) => gap.unchecked)));
    const answers = answersFor(services, [...this.#gaps, ...unchecked], this.#roles);
    const served = new Set(answers.services.map(({ entry }) => entry));
    const passed = [
      ...[...this.#setAside].filter((file) => !this.#roles.isModule(file)),
      ...tools.map(({ entry }) => entry),
    ];
    return {
      services: answers.services,
      tools: [...new Set(passed)].filter((entry) => !served.has(entry)),
      gaps: markFailures(project, this.#roles, answers.gaps, tried, settingsFor),
    };
  }
}
