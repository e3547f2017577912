import { readDeployments } from '../deployments/index.js';
import type { Settings } from '../settings/settings.js';
import type { Content } from '../source/disk.js';
import { isSource } from '../source/file-kinds.js';
import { parse } from '../source/parse.js';
import type { Repository } from '../source/repository.js';
import { Project } from '../startup/project.js';
import { scanAhead } from '../startup/scan-ahead.js';
import type { Knowledge, SettingsFor } from './facts.js';
import { Inquiry } from './inquiry.js';
import { Processes } from './processes.js';
import type { Analysis } from './report.js';

export interface Request {
  /** The files whose handlers are wanted. */
  readonly files: readonly string[];
  readonly settingsFor: SettingsFor;
  readonly onProgress?: (done: number, total: number) => void;
}

/** The engine's front: finds the handlers in some files of a repository, and rehearses the programs that run them. */
export class Analyser {
  #project: Project;
  readonly #knowledge = new Map<Settings, Knowledge>();
  /** The text that each file had when it was last asked about. */
  readonly #asked = new Map<string, Content>();

  /** `paths` are the files and folders that the user pointed at, which are no side folders whatever their names. */
  constructor(
    private readonly repository: Repository,
    private readonly paths: readonly string[],
  ) {
    this.#project = new Project(repository, paths);
  }

  /** Drops what was worked out from files that have changed on the disk. */
  refresh(): void {
    for (const file of this.repository.refresh()) this.#noteChange(file);
    if (this.repository.relist()) this.#startAfresh();
  }

  /** Another, which has worked nothing out yet. */
  afresh(): Analyser {
    return new Analyser(this.repository, this.paths);
  }

  /** Takes note that an editor's text has replaced a file's, or no longer does. */
  noteEdit(file: string): void {
    this.#noteChange(file);
  }

  /** The text test that `analyse` begins with. */
  mayHoldHandler(file: string, settings: Settings): boolean {
    return this.#project.scan(file, settings).mayHoldHandler;
  }

  /** The scripts that are set aside by their name or by `.gitignore`, but that a program starts at or imports. */
  loadedBesides(files: readonly string[], settingsFor: SettingsFor, usual: Settings): string[] {
    const { repository } = this;
    const asked = new Set(files);
    const all = new Set([...files, ...repository.ownSourcesIn(repository.root)]);
    // The settings of other packages are not read until one of their files matters.
    this.#scanTogether([...all], (file) => (asked.has(file) ? settingsFor(file) : usual));
    for (const settings of new Set([usual, ...files.map(settingsFor)])) this.#know(settings);
    return this.#project.sources.in(repository.root).filter((file) => !all.has(file));
  }

  /** The other files of its package that import a file, however indirectly. */
  loadersOf(file: string): string[] {
    return [...this.#project.importers.ancestorsOf(file, this.#project.packageOf(file)).keys()].slice(1);
  }

  /** The files that a deployment or script starts, and those that load one of `files` while nothing imports them. */
  programsAround(files: readonly string[], settings: Settings): string[] {
    const { all, started } = this.#know(settings).deployments;
    const project = this.#project;
    const roots = files.flatMap((file) => {
      const home = project.packageOf(file);
      return [...project.importers.ancestorsOf(file, home).keys()].filter(
        (one) => project.importers.of(one, home).length === 0,
      );
    });
    return [...[...all, ...started].map(({ entry }) => entry), ...settings.services.filter(isSource), ...roots];
  }

  analyse({ files, settingsFor, onProgress }: Request): Analysis {
    for (const [file, content] of this.#asked) if (this.repository.read(file) !== content) this.#noteChange(file);
    this.#scanTogether(files, settingsFor);
    const inquiry = new Inquiry(this.#project, new Set(files), this.paths, settingsFor, (settings) =>
      this.#know(settings),
    );
    const analysis = inquiry.run(onProgress);
    for (const file of inquiry.candidates) this.#asked.set(file, this.repository.read(file));
    return analysis;
  }

  /** While another thread scans many files, this one does what it must do anyway: the deployment files, and parsing. */
  #scanTogether(all: readonly string[], settingsFor: SettingsFor): void {
    const files = all.filter((file) => !this.#project.isScanned(file, settingsFor(file)));
    const scans = scanAhead(files, settingsFor);
    if (scans) for (const settings of new Set(files.map(settingsFor))) this.#know(settings);
    for (const [file, fromThread] of scans ?? files.map((file) => [file, undefined] as const)) {
      const { mayHoldHandler, isMinified } = this.#project.scan(file, settingsFor(file), fromThread);
      if (scans && mayHoldHandler && !isMinified) parse(this.repository, file);
    }
  }

  #know(settings: Settings): Knowledge {
    let knowledge = this.#knowledge.get(settings);
    if (!knowledge) {
      const deployments = readDeployments(this.repository, settings);
      this.#project.addEntries([
        ...[...deployments.all, ...deployments.started].flatMap(({ entry, preloads }) => [entry, ...preloads]),
        ...settings.services.filter(isSource),
      ]);
      knowledge = { deployments, processes: new Processes(this.#project, settings, deployments) };
      this.#knowledge.set(settings, knowledge);
    }
    return knowledge;
  }

  #noteChange(file: string): void {
    this.#asked.delete(file);
    if (!isSource(file) || /ecosystem|pm2/.test(file)) return this.#startAfresh();
    const isRewired = this.#project.update(file);
    for (const { processes } of this.#knowledge.values()) processes.forget(file, isRewired);
  }

  #startAfresh(): void {
    this.#project = new Project(this.repository, this.paths);
    this.#knowledge.clear();
  }
}
