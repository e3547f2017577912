import path from 'node:path';
import { existsSync } from 'node:fs';
import { isFile, readContent } from '../source/disk.js';
import { parseJsonc } from '../source/json.js';
import { foldersUpFrom, isInside } from '../source/paths.js';
import { DEFAULT_CONFIG, withLayer, type Config, type Layer } from './config.js';
import { parseAllKeys, SettingsError, type RuleShape } from './schema.js';

/** What these folders hold are separate programs, which borrow nothing from the repository around them. */
const FIXTURES = /^(fixtures?|__fixtures__|testdata)$/;

export interface Project {
  /** The folder whose source and deployment files the engine may consult. */
  readonly root: string;
  readonly config: Config;
}

interface Manifest {
  readonly workspaces?: unknown;
  readonly drain?: unknown;
}

interface Marks {
  readonly isGitRoot: boolean;
  readonly isWorkspace: boolean;
  readonly manifest: Manifest | undefined;
}

function readManifest(file: string): Manifest | undefined {
  if (!isFile(file)) return undefined;
  const { text = '' } = readContent(file);
  // ESLint comes here for every package, and most have nothing to say.
  if (!/"(drain|workspaces)"/.test(text)) return {};
  const { value, mistakeAt } = parseJsonc(text);
  // A broken manifest is not our business, unless settings could be lost in it.
  if (mistakeAt !== undefined && /"drain"\s*:/.test(text)) {
    const line = text.slice(0, mistakeAt).split('\n').length;
    throw new SettingsError(`${file}:${line} is not valid JSON, so its "drain" settings cannot be read`);
  }
  return value ?? {};
}

/** The top of the git work tree that holds a folder. */
export function gitRootOf(folder: string): string | undefined {
  return [...foldersUpFrom(folder)].find(isGitRoot);
}

function isGitRoot(folder: string): boolean {
  return existsSync(`${folder}/.git`);
}

/**
 * Tells both front doors which project a file belongs to and what is set for it. It never reads a folder twice,
 * so a long-lived process makes a new one to see changes.
 */
export class Projects {
  readonly #rules: readonly RuleShape[];
  readonly #start: string;
  readonly #overrides: Layer;
  readonly #marks = new Map<string, Marks>();
  readonly #configs = new Map<string, Config>();
  readonly #projects = new Map<string, Project>();

  /** `start` is the folder that the user pointed at: the audit's argument, or ESLint's working directory. */
  constructor(rules: readonly RuleShape[], start: string, overrides: Layer) {
    this.#rules = rules;
    this.#start = start;
    this.#overrides = overrides;
  }

  ofFile(file: string): Project {
    return this.ofFolder(path.dirname(file));
  }

  ofFolder(folder: string): Project {
    let project = this.#projects.get(folder);
    if (!project) {
      const root = this.#rootOf(folder);
      const packages = [...foldersUpFrom(folder)].filter(
        (above) => isInside(root, above) && this.#marksOf(above).manifest,
      );
      this.#projects.set(folder, (project = { root, config: this.#configOf(packages) }));
    }
    return project;
  }

  /** The git root. Outside git, or within a fixtures folder: the outermost of nearest package, workspace and start. */
  #rootOf(folder: string): string {
    let outermost: string | undefined;
    let inPackage = false;
    for (const above of foldersUpFrom(folder)) {
      const { isGitRoot, isWorkspace, manifest } = this.#marksOf(above);
      if (isGitRoot) return above;
      if (outermost && FIXTURES.test(path.basename(above)) && above !== this.#start && !manifest) break;
      // Listing the whole disk is never what a working directory of "/" means.
      const isStart = above === this.#start && above !== path.dirname(above);
      if (isStart || isWorkspace || (manifest && !inPackage)) outermost = above;
      inPackage ||= manifest !== undefined;
    }
    return outermost ?? folder;
  }

  /** `packages` are the folders with a `package.json`, nearest first. */
  #configOf(packages: readonly string[]): Config {
    const key = packages.join('\0');
    let config = this.#configs.get(key);
    if (!config) {
      const layers = packages.toReversed().flatMap((folder) => this.#layerOf(folder) ?? []);
      this.#configs.set(key, (config = [...layers, this.#overrides].reduce(withLayer, DEFAULT_CONFIG)));
    }
    return config;
  }

  #layerOf(folder: string): Layer | undefined {
    const written = this.#marksOf(folder).manifest?.drain;
    if (written === undefined) return undefined;
    return { folder, keys: parseAllKeys(written, this.#rules, (key) => `${folder}/package.json: "drain${key}"`) };
  }

  #marksOf(folder: string): Marks {
    let marks = this.#marks.get(folder);
    if (!marks) {
      const manifest = readManifest(`${folder}/package.json`);
      const isWorkspace = manifest !== undefined && (!!manifest.workspaces || isFile(`${folder}/pnpm-workspace.yaml`));
      this.#marks.set(folder, (marks = { isGitRoot: isGitRoot(folder), isWorkspace, manifest }));
    }
    return marks;
  }
}
