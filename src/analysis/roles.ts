/** Tells services from tools. A service is a program that a platform stops; a tool is run by hand. */
import path from 'node:path';
import type { Deployments } from '../deployments/index.js';
import { suggests } from '../guesses/suggests.js';
import type { Settings } from '../settings/settings.js';
import { stringsIn } from '../source/aliases.js';
import { isFile } from '../source/disk.js';
import { isOneOff } from '../source/file-kinds.js';
import { remember } from '../source/memoise.js';
import { foldersUpFrom, isInside } from '../source/paths.js';
import { EXPORTS } from '../startup/entries.js';
import type { Project } from '../startup/project.js';
import { drainsOf } from '../timeline/shutdown.js';
import { mayBeProgram } from './program-text.js';
import type { Process } from './process.js';

const SIDE_FOLDER =
  /^(_*(examples?|templates?|samples?|demos?|scripts?|tools|tooling|bench(marks?)?|perf|dev|dev-?(tools|server|env)|docs?|fixtures?|mocks?|playgrounds?|testing|test-(utils|helpers)|hack)_*|(examples?|e2e)-.+|.+-(examples?|e2e|benchmarks?)|\.\w.*)$/i;
/** What a server hands to browsers. A package may have such a name too. */
const ASSET_FOLDER = /^(public|static|assets)$/;
const SIDE_SCRIPT =
  /(^|[:_-])(pre|post)?(build|test|e2e|lint|bench|benchmark|generate|codegen|docs|release|setup|seed|mock|dev|watch)($|[:_-])/;
const DEVELOPMENT = /(^|[:._-])(dev|watch)($|[:._-])/;
/** What reruns a service while its code is being edited. */
const WATCHER = /\b(watch|nodemon|ts-node-dev|tsnd|node-dev|hot)\b/;
const DEVELOPMENT_SERVERS = ['webpack-dev-server', 'browser-sync'];

function stemOf(file: string): string {
  return path.posix.basename(file).replace(/\.\w+$/, '');
}

/** What a program drains or supervises counts, though start-up was not seen to start it. */
export function hasIntake({ intakes, runs, packages, contents }: Process): boolean {
  const forks = (): boolean => [...contents.values()].some(({ text = '' }) => /\bfork\(/.test(text));
  return (
    intakes.length > 0 ||
    runs.some(({ clean }) => drainsOf(clean).length > 0) ||
    (packages.some((name) => /^(node:)?(cluster|child_process)$/.test(name)) && forks())
  );
}

export class Roles {
  /** `paths` are the files and folders that the user pointed at. */
  constructor(
    private readonly project: Project,
    private readonly paths: readonly string[],
    private readonly settingsFor: (file: string) => Settings,
    private readonly deploymentsFor: (file: string) => Deployments,
  ) {}

  /** Whether a file lies in a side folder, not counting the folders that lead to a path that was given. */
  isAside(file: string): boolean {
    const { root } = this.project.repository;
    for (const folder of foldersUpFrom(path.posix.dirname(file))) {
      if (folder.length <= root.length || this.paths.some((given) => isInside(folder, given))) break;
      if (ASSET_FOLDER.test(path.posix.basename(folder)) && !isFile(`${folder}/package.json`)) return true;
      // A Helm chart keeps its manifests in `templates`.
      if (SIDE_FOLDER.test(path.posix.basename(folder)) && !isFile(`${folder}/../Chart.yaml`)) return true;
    }
    return false;
  }

  /** Whether a program is a tool by where it lies or by what runs it, and so need not be started at all. */
  readonly isSetAside = remember((entry: string): boolean => {
    const isForDevelopment = /(^|[._-])dev($|[._-])/.test(stemOf(entry));
    if (!this.isAside(entry) && !isForDevelopment && !this.#isRunBySideScript(entry)) return false;
    return !this.isDeclared(entry) && !this.isStarted(entry);
  });

  /** Whether the user or a deployment says that a program is a service. */
  isDeclared(entry: string): boolean {
    return (
      this.paths.includes(entry) ||
      this.settingsFor(entry).services.some((named) => isInside(named, entry)) ||
      this.deploymentsFor(entry).all.some((one) => one.entry === entry && !this.isAside(one.at.file))
    );
  }

  isStarted(entry: string): boolean {
    return this.deploymentsFor(entry).started.some((one) => one.entry === entry && !this.isAside(one.manifest));
  }

  /** Whether a file is a command of its package. The one that `bin` names may be a build, or a stub that loads one. */
  isCommand(entry: string): boolean {
    const { project } = this;
    const home = project.packageOf(entry);
    const named = stringsIn(project.manifestIn(home).bin);
    const isIt = (file: string): boolean =>
      project.resolver.resolve(`./${file}`, `${home}/package.json`) === entry || stemOf(file) === stemOf(entry);
    if (named.length === 0) return false;
    // A command-line framework loads its commands from a folder.
    const isLoadedCommand = /\/commands\//.test(entry.slice(home.length)) && this.isModule(entry);
    return named.some(isIt) || isLoadedCommand || project.repository.read(entry).text?.startsWith('#!') === true;
  }

  /** Whether a file that nothing imports only exports things, as a route does for a framework to load. */
  isModule(file: string): boolean {
    const { repository, sources } = this.project;
    const { text = '' } = repository.read(file);
    return (
      !sources.isEntry(file) && /^export\b/m.test(text) && !mayBeProgram(file.slice(repository.root.length + 1), text)
    );
  }

  /** Whether a program that has been started is a tool. `processes` are all its starts, and `siblings` its other subcommands'. */
  isTool(entry: string, processes: readonly Process[], siblings: readonly Process[]): boolean {
    const takesWork = processes.some(hasIntake);
    const hears = (signal: string): boolean => processes.some(({ signals }) => signals.has(signal));
    const isSubcommand = processes.some(({ subcommand }) => subcommand !== undefined);
    if (!takesWork && siblings.some(hasIntake)) return true;
    if (this.isDeclared(entry)) return false;
    if (
      this.isAside(entry) &&
      processes.some(({ packages }) => DEVELOPMENT_SERVERS.some((name) => packages.includes(name)))
    )
      return true;
    if (takesWork && this.isStarted(entry)) return false;
    if (this.isSetAside(entry) || (this.isAside(entry) && this.isStarted(entry)))
      return !processes.some(({ isForced }) => isForced) || !this.#hasExports(entry);
    if (isSubcommand || this.isCommand(entry)) return !takesWork || !hears('SIGTERM');
    return !takesWork && hears('SIGINT') && !hears('SIGTERM');
  }

  /** Whether a program that neither takes work nor listens looks like one that ends by itself. */
  runsToItsEnd(entry: string): boolean {
    const isRunByHand = this.isCommand(entry) && !this.isStarted(entry);
    return isRunByHand || isOneOff(path.posix.relative(this.project.packageOf(entry), entry));
  }

  /** Unseen code may call what a file exports, wherever the file lies. */
  #hasExports(file: string): boolean {
    return EXPORTS.test(this.project.repository.read(file).text ?? '');
  }

  /** Whether only scripts for the build, the tests or development name a file. */
  #isRunBySideScript(entry: string): boolean {
    const { project } = this;
    const home = project.packageOf(entry);
    const { main, scripts = {} } = project.manifestIn(home);
    const stem = stemOf(entry);
    const naming = Object.entries(scripts ?? {})
      .map(([name, command]) => ({ name, command: String(command), words: String(command).split(/[\s=&;|'"]+/) }))
      .filter(({ words }) => words.some((word) => stemOf(word) === stem && /[./]/.test(word)));
    const mayBeService = suggests('entryFile', stem) && !DEVELOPMENT.test(stem);
    const runsAsTool = ({ name, command, words }: (typeof naming)[number]): boolean =>
      SIDE_SCRIPT.test(name) &&
      !(DEVELOPMENT.test(name) && (mayBeService || WATCHER.test(command))) &&
      words.some(
        (word, index) =>
          path.posix.join(home, word) === entry &&
          /^(node|tsx|ts-node|bun|deno|zx|run)$/.test(
            words.slice(0, index).findLast((before) => !before.startsWith('-')) ?? '',
          ),
      );
    return naming.length > 0 && naming.every(runsAsTool) && stemOf(String(main)) !== stem;
  }
}
