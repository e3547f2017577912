/** Keeps an engine for each repository between files and edits. */
import { RULES } from '../../rules/index.js';
import type { Options, Rule } from '../../rules/rule.js';
import { Analyser } from '../analysis/analyser.js';
import { findingsOf, merged } from '../analysis/findings.js';
import { gateFor, type Gate } from '../analysis/gate/gate.js';
import type { Analysis, Finding } from '../analysis/report.js';
import type { Projects } from '../settings/projects.js';
import { SettingsError } from '../settings/schema.js';
import type { Settings } from '../settings/settings.js';
import { isSource } from '../source/file-kinds.js';
import { filesInside, isInside, normalise } from '../source/paths.js';
import { Repository } from '../source/repository.js';
import { mayHoldFault, movedFrom, runsIn } from './piles.js';
import { toShow } from './shown.js';
import { projectsFor, type Setup } from './projects.js';

export interface Question {
  readonly setup: Setup;
  readonly file: string;
  readonly text: string;
  /** By name, the rules that are on. */
  readonly rules: ReadonlyMap<string, Options>;
  /** Files may have been saved since the last question. */
  readonly mayHaveChanged: boolean;
}

export interface Failure {
  readonly line: number;
  readonly reason: string;
}

export interface Answer {
  /** By the rule's name. */
  readonly findings: ReadonlyMap<string, readonly Finding[]>;
  /** Those of its handlers' findings that are shown in other files. */
  readonly moved: readonly Finding[];
  /** What kept the file from being checked. */
  readonly failures: readonly Failure[];
}

/** Holds the gate's answers, since ESLint asks for every fix on every lint, and drops them when the disk changes. */
class WatchedRepository extends Repository {
  readonly answers = new Map<string, string | undefined>();

  constructor(root: string) {
    super(root, true);
  }

  override refresh(): string[] {
    const changed = super.refresh();
    if (changed.length > 0) this.answers.clear();
    return changed;
  }

  override relist(): boolean {
    const hasChanged = super.relist();
    if (hasChanged) this.answers.clear();
    return hasChanged;
  }
}

interface Engine {
  readonly repository: WatchedRepository;
  readonly analyser: Analyser;
  /** The file whose text was last taken from ESLint. */
  buffered?: string;
}

/** An editor moves between a few repositories; a run over many fixtures must not keep them all. */
const MAX_ENGINES = 8;

const engines = new Map<string, Engine>();

function keyOf(root: string, { cwd }: Setup): string {
  return `${root}\0${cwd}`;
}

/** The working directory is what the user points ESLint at. */
function engineFor(root: string, setup: Setup): Engine {
  let engine = engines.get(keyOf(root, setup));
  if (!engine) {
    const repository = new WatchedRepository(root);
    engine = { repository, analyser: new Analyser(repository, [normalise(setup.cwd)]) };
    const [oldest] = engines.keys();
    if (oldest !== undefined && engines.size >= MAX_ENGINES) engines.delete(oldest);
    engines.set(keyOf(root, setup), engine);
  }
  return engine;
}

function settingsIn(projects: Projects): (file: string) => Settings {
  return (file) => projects.ofFile(file).config.settings;
}

function analyse({ analyser }: Engine, file: string, projects: Projects): Analysis {
  return analyser.analyse({ files: [file], settingsFor: settingsIn(projects) });
}

function gateOf(engine: Engine, { file, rules }: Question, projects: Projects): Gate {
  const optionsFor = ({ name }: Rule): Options => rules.get(name) ?? {};
  const around = {
    ...engine,
    settingsFor: settingsIn(projects),
    optionsFor,
    isFixing: false,
    isOn: ({ name }: Rule) => rules.has(name),
  };
  const { objectionTo, files } = gateFor(around, engine.repository.answers);
  return {
    files,
    objectionTo: (cure) =>
      cure.proposal.fix.file === file ? objectionTo(cure) : 'ESLint edits only the file that it lints',
  };
}

function setBuffered(engine: Engine, file: string, text: string | undefined): void {
  engine.repository.setBuffer(file, text);
  engine.analyser.noteEdit(file);
  engine.repository.answers.clear();
  engine.buffered = text === undefined ? undefined : file;
}

function catchUp(engine: Engine, { file, text, mayHaveChanged }: Question): void {
  const { repository, analyser, buffered } = engine;
  // Nothing tells us when an editor drops its unsaved text, so only the file in hand overrides the disk.
  if (buffered !== undefined && buffered !== file) setBuffered(engine, buffered, undefined);
  if (mayHaveChanged) analyser.refresh();
  if (!repository.has(file) || repository.read(file).text !== text) setBuffered(engine, file, text);
}

function failureOf(error: unknown): Failure {
  return { line: 1, reason: String(error) };
}

function findIn(
  analysis: Analysis,
  engine: Engine,
  question: Question,
  projects: Projects,
): { found: Finding[]; failures: Failure[] } {
  const gate = gateOf(engine, question, projects);
  const failures: Failure[] = [];
  const found = RULES.flatMap((rule) => {
    const options = question.rules.get(rule.name);
    try {
      return options ? findingsOf(analysis, rule, options, gate) : [];
    } catch (error) {
      failures.push(failureOf(error));
      return [];
    }
  });
  return { found, failures };
}

/** The faults in the linted file that the files with their handlers leave to it. */
function movedInto(engine: Engine, question: Question, projects: Projects): Finding[] {
  const { repository, analyser } = engine;
  const { file, text, setup } = question;
  const loaders = mayHoldFault(text) && repository.isOwn(file) ? analyser.loadersOf(file) : [];
  const moved = loaders
    .filter((loader) => analyser.mayHoldHandler(loader, settingsIn(projects)(loader)))
    .flatMap((loader) => {
      const analysis = analyse(engine, loader, projects);
      if (!runsIn(analysis, file)) return [];
      const shown = toShow(findIn(analysis, engine, question, projects).found, repository, loader, setup);
      return movedFrom(loader, shown, analysis, engine);
    });
  return merged(moved.filter(({ place }) => place.file === file));
}

export function answer(question: Question): Answer {
  const { setup, file, rules, mayHaveChanged } = question;
  const projects = projectsFor(setup, mayHaveChanged);
  const { root } = projects.ofFile(file);
  try {
    const engine = engineFor(root, setup);
    catchUp(engine, question);
    const analysis = analyse(engine, file, projects);
    const { found, failures } = findIn(analysis, engine, question, projects);
    const shown = toShow(found, engine.repository, file, setup);
    const moved = movedFrom(file, shown, analysis, engine);
    const all = [...shown.filter((one) => !moved.includes(one)), ...movedInto(engine, question, projects)];
    return {
      findings: new Map([...rules.keys()].map((name) => [name, all.filter(({ rule }) => rule === name)])),
      moved,
      failures: [...analysis.gaps.filter((gap) => gap.unchecked && gap.file === file), ...failures],
    };
  } catch (error) {
    if (error instanceof SettingsError) throw error;
    // Its caches may be half-written.
    engines.delete(keyOf(root, setup));
    return { findings: new Map(), moved: [], failures: [failureOf(error)] };
  }
}

/** The files below a folder that may hold a handler or start a service, as the disk has them now. */
export function handlerFilesIn(setup: Setup, folder: string): { file: string; text: string }[] {
  const projects = projectsFor(setup, true);
  const { root, config } = projects.ofFolder(folder);
  const engine = engineFor(root, setup);
  const { repository, analyser, buffered } = engine;
  if (buffered !== undefined) setBuffered(engine, buffered, undefined);
  analyser.refresh();
  function settingsOf(file: string): Settings {
    try {
      return settingsIn(projects)(file);
    } catch (error) {
      // One package's mistake must not hide the others' files.
      if (error instanceof SettingsError) return config.settings;
      throw error;
    }
  }
  const mayHoldHandler = (file: string): boolean => analyser.mayHoldHandler(file, settingsOf(file));
  const listed = filesInside(folder, repository.files).filter((file) => isSource(file) && mayHoldHandler(file));
  // ESLint does not heed `.gitignore`.
  const loaded = repository.ignored.length > 0 ? analyser.loadedBesides([], settingsOf, config.settings) : [];
  const unlisted = loaded.filter((file) => isInside(folder, file) && !repository.has(file) && mayHoldHandler(file));
  const handlers = [...listed, ...unlisted];
  const programs = analyser.programsAround(handlers, config.settings).filter((file) => isInside(folder, file));
  return [...new Set([...handlers, ...programs])].map((file) => ({ file, text: repository.read(file).text ?? '' }));
}

/** What other settings could make a finding of: how long a file's shutdowns take, and what of them cannot be seen. */
export function openFactsIn(setup: Setup, file: string): unknown[] {
  const projects = projectsFor(setup, false);
  const { handlers, gaps } = analyse(engineFor(projects.ofFile(file).root, setup), file, projects);
  return [...handlers().map(({ worstCaseMs }) => worstCaseMs), ...gaps.map(({ reason }) => reason)];
}
