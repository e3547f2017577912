import type { Deployment, Deployments } from '../deployments/index.js';
import type { Settings } from '../settings/settings.js';
import { ts, type TS } from '../source/compiler.js';
import { isInside } from '../source/paths.js';
import { placeOf } from '../source/site.js';
import { entriesOf, type Entries } from '../startup/entries.js';
import { enablesHooks, importsFramework, makesApplication } from '../startup/frameworks.js';
import { builtLaunches, forcedLaunches, launch, type Launch } from '../startup/launch.js';
import type { Plan } from '../startup/plan.js';
import type { Project } from '../startup/project.js';
import { strictestFirst, Variables } from './environments.js';
import { signalled, type Process } from './process.js';

/** Registrations side by side are reached, or missed, together. */
function keyOf(target: TS.Node): string {
  const block = ts.isMethodDeclaration(target)
    ? target
    : ts.findAncestor(target, (node) => ts.isBlock(node) || ts.isSourceFile(node));
  return `${placeOf(target).file}:${block?.pos}`;
}

/** One search for the programs that run the handlers of a file. */
interface Search {
  /** The programs of the registrations that were sought before. */
  readonly earlier?: Iterable<Process>;
  /** The entries that are wanted, if not all are. A handler that none of them reaches is then left alone. */
  readonly among?: ReadonlySet<string>;
  /** Tells the entries that are not to be started. */
  readonly isSetAside?: (entry: string) => boolean;
  /** Is told of each program that was started, whether or not it reached the handler. */
  readonly onStart?: (process: Process) => void;
}

/** Finds, rehearses and remembers the programs that run each handler. */
export class Processes {
  readonly #deployed: ReadonlySet<string>;
  /** By entry, the files that any of its start commands loads first. */
  readonly #preloads = new Map<string, readonly string[]>();
  readonly #known = new Map<string, readonly (Process | undefined)[]>();

  constructor(
    private readonly project: Project,
    private readonly settings: Settings,
    private readonly deployments: Deployments,
  ) {
    this.#deployed = new Set(deployments.all.map(({ entry }) => entry));
    for (const { entry, preloads } of [...deployments.all, ...deployments.started])
      this.#preloads.set(entry, [...new Set([...(this.#preloads.get(entry) ?? []), ...preloads])]);
  }

  /** The program that starts at `entry`, left to take its own course. */
  at(entry: string): Process {
    return this.#remember(entry, () =>
      signalled(
        launch(this.project, this.#plan(entry, undefined, this.project.packageOf(entry))),
        this.project,
        this.project.sources.isEntry(entry),
      ),
    ) as Process;
  }

  /** The programs in which a registration is reached. */
  reaching(target: TS.Node, search: Search = {}): Process[] {
    const { earlier = [], among, onStart, isSetAside = () => false } = search;
    const { file } = placeOf(target);
    const home = this.project.packageOf(file);
    const known = [...earlier].filter(({ reached }) => reached.has(target));
    const found = new Set<Process>();
    const seen = new Set<string>();
    let servesTool = false;
    const passesOver = (entry: string): boolean => isSetAside(entry) && (servesTool = true);
    const start = (entry: string, folder: string, needsIntake: boolean): void => {
      if (seen.has(entry) || among?.has(entry) === false) return;
      seen.add(entry);
      onStart?.(this.at(entry));
      const process = known.find((one) => one.entry === entry) ?? this.#startedAt(entry, target, folder);
      if (process && (!needsIntake || process.intakes.length > 0)) found.add(process);
    };
    for (const folder of among ? [this.project.repository.root] : this.#foldersToSearch(home)) {
      const isFirst = found.size === 0;
      if (!isFirst && !this.#hasOtherPackages(home)) break;
      const entries = this.entriesLoading(file, folder, passesOver);
      const needsStandIn = isFirst && !known.some(({ entry }) => this.#deployed.has(entry));
      for (const entry of [...entries.known, ...(needsStandIn ? entries.standIns : [])]) start(entry, folder, false);
      for (const entry of entries.possible) start(entry, folder, true);
    }
    for (const process of known) found.add(process);
    if (found.size > 0 || among) return [...found];
    // A library has more users than its examples.
    if (servesTool && seen.size === 0 && !this.project.isLibrary(home)) return [];
    const inApplications = ts.isMethodDeclaration(target) && this.#closedByHand(target, home, isSetAside);
    if (inApplications) return inApplications;
    return this.#unstarted(target, home);
  }

  /** The programs that stand in where no entry's start-up reaches the target. */
  #unstarted(target: TS.Node, home: string): Process[] {
    const built = this.#built(target, home);
    if (built.length > 0) return built;
    const forced = this.#remember(`>${keyOf(target)}`, () => this.#forced(target, home));
    return forced ? [forced] : [];
  }

  /** A file that is preloaded runs in the program of another, which does not import it. */
  entriesLoading(file: string, folder: string, isSetAside: (entry: string) => boolean): Entries {
    const loaders = this.project.importers.ancestorsOf(file, folder);
    const hosts = [...this.#preloads].filter(([, preloads]) => preloads.some((preload) => loaders.has(preload)));
    const isPreload = (entry: string): boolean =>
      !this.#preloads.has(entry) && hosts.some(([, preloads]) => preloads.includes(entry));
    const entries = entriesOf(
      this.project,
      file,
      folder,
      this.#deployed,
      (entry) => isPreload(entry) || isSetAside(entry),
    );
    const known = [...hosts.map(([entry]) => entry).filter((entry) => !isSetAside(entry)), ...entries.known];
    return hosts.length > 0 ? { ...entries, known, standIns: [] } : entries;
  }

  /** Whether there are programs outside a package, which may import its handlers. */
  #hasOtherPackages(home: string): boolean {
    return this.project.isImportable(home) || this.project.sources.hasEntryOutside(home);
  }

  #deploymentsOf(entry: string): Deployment[] {
    return this.deployments.all.filter((one) => one.entry === entry);
  }

  /** Most handlers are started within their own package, and reading only that is much quicker. */
  #foldersToSearch(home: string): Set<string> {
    const { project } = this;
    const { root } = project.repository;
    const isDeployed = [...this.#deployed].some((entry) => isInside(home, entry));
    const isRunFromElsewhere =
      project.isLibrary(home) || (this.#deployed.size > 0 && !isDeployed && project.isImportable(home));
    return new Set(isRunFromElsewhere ? [root] : [home, root]);
  }

  /** The program at an entry, steered towards the target if its own course does not reach it. */
  #startedAt(entry: string, target: TS.Node, folder: string): Process | undefined {
    const plain = this.at(entry);
    const reaching = [plain, ...plain.variants].find(({ reached }) => reached.has(target));
    if (reaching) return reaching;
    const steered = (): Process | undefined =>
      this.#ifReached(launch(this.project, this.#plan(entry, target, folder)), target);
    return ts.isMethodDeclaration(target) ? undefined : this.#remember(`${entry}>${keyOf(target)}`, steered);
  }

  #built(target: TS.Node, home: string): Process[] {
    const launches = builtLaunches(this.project, { ...this.#plan(placeOf(target).file, target, home), target });
    return [...launches].flatMap(
      ([place, start]) => this.#remember(`>${place}>${keyOf(target)}`, () => this.#ifReached(start(), target)) ?? [],
    );
  }

  #forced(target: TS.Node, home: string): Process | undefined {
    for (const launched of forcedLaunches(this.project, {
      ...this.#plan(placeOf(target).file, target, home),
      target,
    })) {
      const process = this.#ifReached(launched, target);
      if (process) return process;
    }
    return undefined;
  }

  /**
   * The programs that run a hook by closing the application themselves, where nothing else can run it.
   * Undefined if the application is out of sight, or may hand its hooks to a signal.
   */
  #closedByHand(hook: TS.Node, home: string, isSetAside: Search['isSetAside']): Process[] | undefined {
    const { project, settings } = this;
    const loaders = [...project.importers.ancestorsOf(placeOf(hook).file, project.repository.root).keys()];
    const applications = loaders.filter((file) => makesApplication(project, file));
    const folders = new Set([home, ...applications.map((file) => project.packageOf(file))]);
    const candidates = [...folders].flatMap((folder) => project.candidatesIn(folder, settings));
    const isEnabled = candidates.some((file) => enablesHooks(project, file));
    const isLeftOut = isEnabled && !project.isImportable(home);
    if (applications.length === 0) return isLeftOut || !importsFramework(hook.getSourceFile().text) ? [] : undefined;
    if (isEnabled) return undefined;
    const calls = candidates.flatMap((file) => project.registrationsIn(file, settings)).filter(ts.isCallExpression);
    return [...new Set(calls.flatMap((call) => this.reaching(call, { isSetAside })))].filter(({ reached }) =>
      reached.has(hook),
    );
  }

  #plan(entry: string, target: TS.Node | undefined, folder: string): Plan {
    const deployments = this.#deploymentsOf(entry);
    return {
      entry,
      preloads: this.#preloads.get(entry) ?? [],
      target,
      folder,
      settings: this.settings,
      env: new Variables(strictestFirst(deployments)[0]?.env),
      runner: deployments[0]?.runner,
      isProcessOne: deployments.length > 0 && deployments.every(({ isProcessOne }) => isProcessOne),
    };
  }

  #ifReached(launched: Launch, target: TS.Node): Process | undefined {
    // A hook is reached only when the signal runs it.
    const process =
      launched.machine.signals.reached.has(target) || ts.isMethodDeclaration(target)
        ? signalled(launched, this.project)
        : undefined;
    return process?.reached.has(target) ? process : undefined;
  }

  #remember(key: string, make: () => Process | undefined): Process | undefined {
    const isFresh = (process: Process | undefined): boolean =>
      !process || [...process.contents].every(([read, content]) => this.project.repository.read(read) === content);
    const known = this.#known.get(key) ?? [];
    const index = known.findIndex(isFresh);
    const process = index < 0 ? make() : known[index];
    // The one before stays too, as the gate goes to and fro between a program and its edit.
    this.#known.set(key, [process, ...known.filter((_, at) => at !== index).slice(0, 1)]);
    return process;
  }

  /**
   * Forgets what is keyed by a place in a file that has changed, and every failure to reach a handler.
   * Where its imports or handlers have changed, a program that passed the file over may now have to read it.
   */
  forget(file: string, isRewired: boolean): void {
    const { importers, repository } = this.project;
    const mayLoad = ({ entry }: Process): boolean =>
      [entry, ...(this.#preloads.get(entry) ?? [])].some((root) =>
        importers.ancestorsOf(file, repository.root).has(root),
      );
    const isOutdated = (process: Process | undefined): boolean =>
      !process || (isRewired && !process.contents.has(file) && (process.isForced || mayLoad(process)));
    for (const [key, known] of this.#known)
      if (key.includes(`>${file}:`) || known.some(isOutdated)) this.#known.delete(key);
  }
}
