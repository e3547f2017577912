import type { Deployment } from '../deployments/index.js';
import type { Settings } from '../settings/settings.js';
import { ts, type TS } from '../source/compiler.js';
import { isInside } from '../source/paths.js';
import { placeOf } from '../source/site.js';
import { entriesOf, type Entries } from '../startup/entries.js';
import { enablesHooks, importsFramework, makesApplication } from '../startup/frameworks.js';
import { forcedLaunches, launch, type Launch } from '../startup/launch.js';
import type { Plan } from '../startup/plan.js';
import type { Project } from '../startup/project.js';
import { strictestFirst, Variables } from './environments.js';
import { signalled, type Process } from './process.js';

/** A file counts only where every deployment preloads it. */
function preloadsOf(deployments: readonly Deployment[]): string[] {
  return deployments[0]?.preloads.filter((file) => deployments.every(({ preloads }) => preloads.includes(file))) ?? [];
}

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
  /** Is told of each program that was started, whether or not it reached the handler. */
  readonly onStart?: (process: Process) => void;
}

/** Finds, rehearses and remembers the programs that run each handler. */
export class Processes {
  readonly #deployed: ReadonlySet<string>;
  readonly #known = new Map<string, Process | undefined>();

  constructor(
    private readonly project: Project,
    private readonly settings: Settings,
    private readonly deployments: readonly Deployment[],
  ) {
    this.#deployed = new Set(deployments.map(({ entry }) => entry));
  }

  /** The program that starts at `entry`, left to take its own course. */
  at(entry: string): Process {
    return this.#remember(entry, () =>
      signalled(
        launch(this.project, this.#plan(entry, undefined, this.project.packageOf(entry))),
        this.project,
        this.#deployed.has(entry),
      ),
    ) as Process;
  }

  /** The programs in which a registration is reached. */
  reaching(target: TS.Node, { earlier = [], among, onStart }: Search = {}): Process[] {
    const { file } = placeOf(target);
    const home = this.project.packageOf(file);
    const known = [...earlier].filter(({ reached }) => reached.has(target));
    const found = new Set<Process>();
    const seen = new Set<string>();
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
      const entries = this.#entriesLoading(file, folder);
      for (const entry of [...entries.known, ...(isFirst ? entries.standIns : [])]) start(entry, folder, false);
      for (const entry of entries.possible) start(entry, folder, true);
    }
    for (const process of known) found.add(process);
    if (found.size > 0 || among) return [...found];
    const inApplications = ts.isMethodDeclaration(target) && this.#closedByHand(target, home);
    if (inApplications) return inApplications;
    const forced = this.#remember(`>${keyOf(target)}`, () => this.#forced(target, home));
    return forced ? [forced] : [];
  }

  /** A file that is preloaded runs in the program of another, which does not import it. */
  #entriesLoading(file: string, folder: string): Entries {
    const loaders = this.project.importers.ancestorsOf(file, folder);
    const hosts = [...this.#deployed].filter((entry) =>
      preloadsOf(this.#deploymentsOf(entry)).some((preload) => loaders.has(preload)),
    );
    const entries = entriesOf(this.project, file, folder, this.#deployed);
    return hosts.length > 0 ? { ...entries, known: [...hosts, ...entries.known], standIns: [] } : entries;
  }

  /** Whether there are programs outside a package, which may import its handlers. */
  #hasOtherPackages(home: string): boolean {
    return this.project.isImportable(home) || this.project.sources.hasEntryOutside(home);
  }

  #deploymentsOf(entry: string): Deployment[] {
    return this.deployments.filter((one) => one.entry === entry);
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
  #closedByHand(hook: TS.Node, home: string): Process[] | undefined {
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
    return [...new Set(calls.flatMap((call) => this.reaching(call)))].filter(({ reached }) => reached.has(hook));
  }

  #plan(entry: string, target: TS.Node | undefined, folder: string): Plan {
    const deployments = this.#deploymentsOf(entry);
    return {
      entry,
      preloads: preloadsOf(deployments),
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
    const known = this.#known.get(key);
    const isFresh =
      known && [...known.contents].every(([read, content]) => this.project.repository.read(read) === content);
    if (isFresh || (this.#known.has(key) && !known)) return known;
    const made = make();
    this.#known.set(key, made);
    return made;
  }

  /** Forgets what is keyed by a place in a file that has changed, and every failure to reach a handler. */
  forget(file: string): void {
    for (const [key, process] of this.#known) if (!process || key.includes(`>${file}:`)) this.#known.delete(key);
  }
}
