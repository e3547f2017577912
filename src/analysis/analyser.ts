import path from 'node:path';
import type { Service } from '../../rules/rule.js';
import { readDeployments, type Deployments } from '../deployments/index.js';
import type { Settings } from '../settings/settings.js';
import type { Content } from '../source/disk.js';
import { isSource } from '../source/file-kinds.js';
import { once } from '../source/memoise.js';
import { parse } from '../source/parse.js';
import type { Gap } from '../source/place.js';
import type { Repository } from '../source/repository.js';
import { Project } from '../startup/project.js';
import { scanAhead } from '../startup/scan-ahead.js';
import type { Shutdown } from '../timeline/shutdown.js';
import { cutShort, guarded, lineOf, unreached } from './gaps.js';
import { graceOf } from './grace.js';
import type { Process } from './process.js';
import { Processes } from './processes.js';
import type { Analysis, HandlerSummary } from './report.js';
import { serviceOf } from './services.js';
import { summarise } from './summary.js';

export interface Request {
  /** The files whose handlers are wanted. */
  readonly files: readonly string[];
  readonly settingsFor: (file: string) => Settings;
  readonly onProgress?: (done: number, total: number) => void;
}

/** What has been worked out under one set of settings. */
interface Knowledge {
  readonly deployments: Deployments;
  readonly processes: Processes;
}

/** The engine's front: finds the handlers in some files of a repository, and rehearses the programs that run them. */
export class Analyser {
  #project: Project;
  readonly #knowledge = new Map<Settings, Knowledge>();
  /** The text that each file had when it was last asked about. */
  readonly #asked = new Map<string, Content>();

  constructor(private readonly repository: Repository) {
    this.#project = new Project(repository);
  }

  /** Drops what was worked out from files that have changed on the disk. */
  refresh(): void {
    for (const file of this.repository.refresh()) this.#noteChange(file);
    if (this.repository.relist()) this.#startAfresh();
  }

  /** The text test that `analyse` begins with. */
  mayHoldHandler(file: string, settings: Settings): boolean {
    return this.#project.isCandidate(file, settings);
  }

  analyse({ files, settingsFor, onProgress }: Request): Analysis {
    for (const [file, content] of this.#asked) if (this.repository.read(file) !== content) this.#noteChange(file);
    const gaps: Gap[] = [];
    this.#scanTogether(files, settingsFor);
    const candidates = files.filter((file) => {
      const { problem, isCandidate } = this.#project.scan(file, settingsFor(file));
      if (problem) gaps.push({ file, line: 1, unchecked: true, reason: `The file was not checked: ${problem}.` });
      return isCandidate;
    });

    const handlers = new Map<string, () => HandlerSummary>();
    const shutdowns = new Map<string, { id: string; shutdown: Shutdown }>();
    const processes = new Set<Process>();
    candidates.forEach((file, index) => {
      onProgress?.(index, candidates.length);
      const settings = settingsFor(file);
      this.#asked.set(file, this.repository.read(file));
      for (const { id, shutdown, process } of this.#shutdownsIn(file, settings, gaps)) {
        if (!handlers.has(id)) handlers.set(id, () => summarise(id, shutdown, process.entry));
        if (!shutdowns.has(`${id}@${process.entry}`)) shutdowns.set(`${id}@${process.entry}`, { id, shutdown });
        processes.add(process);
      }
    });
    for (const process of processes) gaps.push(...process.gaps);
    // One file with no handler is no reason to read the deployment files.
    for (const settings of new Set((files.length > 1 || processes.size > 0 ? files : []).map(settingsFor)))
      gaps.push(...this.#know(settings).deployments.gaps);

    const listed = [...new Map(gaps.map((gap) => [`${gap.file}:${gap.line}:${gap.reason}`, gap])).values()];
    return {
      handlers: () => [...handlers.values()].map((summary) => summary()),
      shutdowns: [...shutdowns.values()],
      gaps: listed,
      services: once(() => this.#servicesAmong(files, settingsFor, listed)),
    };
  }

  /** While another thread scans many files, this one does what it must do anyway: the deployment files, and parsing. */
  #scanTogether(files: readonly string[], settingsFor: Request['settingsFor']): void {
    const scans = scanAhead(files, settingsFor);
    if (!scans) return;
    for (const settings of new Set(files.map(settingsFor))) this.#know(settings);
    for (const [file, scan] of scans)
      if (this.#project.scan(file, settingsFor(file), scan).isCandidate) parse(this.repository, file);
  }

  *#shutdownsIn(
    file: string,
    settings: Settings,
    gaps: Gap[],
  ): Generator<{ id: string; shutdown: Shutdown; process: Process }> {
    const { gap } = parse(this.repository, file);
    if (gap) gaps.push(gap);
    const registrations = this.#project.registrationsIn(file, settings);
    const earlier = new Set<Process>();
    for (const target of registrations) {
      const { deployments, processes } = this.#know(settings);
      const found = guarded(lineOf(target), gaps, () => processes.reaching(target, [...earlier]));
      if (found?.length === 0) gaps.push(unreached(target));
      for (const process of found ?? []) {
        earlier.add(process);
        const grace = graceOf(
          deployments.all.filter(({ entry }) => entry === process.entry),
          settings,
          this.repository.root,
        );
        for (const [handler, runs] of process.handlers) {
          if (!handler.registrations.includes(target)) continue;
          const first = registrations.findIndex((node) => handler.registrations.includes(node));
          const id = `${path.posix.relative(this.repository.root, file)}#${first + 1}`;
          gaps.push(...cutShort(target, runs));
          yield { id, shutdown: { handler, runs, grace, settings }, process };
        }
      }
    }
  }

  #servicesAmong(files: readonly string[], settingsFor: Request['settingsFor'], gaps: Gap[]): Service[] {
    const wanted = new Set(files);
    return [...new Set(files.map(settingsFor))].flatMap((settings) => {
      const { deployments, processes } = this.#know(settings);
      const own = deployments.all.filter(({ entry }) => wanted.has(entry) && settingsFor(entry) === settings);
      return own.flatMap((deployment) => {
        const describe = (): Service => serviceOf(this.#project, deployment, processes.at(deployment.entry), settings);
        return guarded({ file: deployment.entry, line: 1 }, gaps, describe) ?? [];
      });
    });
  }

  #know(settings: Settings): Knowledge {
    let knowledge = this.#knowledge.get(settings);
    if (!knowledge) {
      const deployments = readDeployments(this.repository, settings);
      knowledge = { deployments, processes: new Processes(this.#project, settings, deployments.all) };
      this.#knowledge.set(settings, knowledge);
    }
    return knowledge;
  }

  #noteChange(file: string): void {
    this.#asked.delete(file);
    if (!isSource(file) || /ecosystem|pm2/.test(file)) this.#startAfresh();
    else if (this.#project.update(file)) this.#knowledge.clear();
    else for (const { processes } of this.#knowledge.values()) processes.forget(file);
  }

  #startAfresh(): void {
    this.#project = new Project(this.repository);
    this.#knowledge.clear();
  }
}
