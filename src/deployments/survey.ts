import path from 'node:path';
import { parseEnv } from 'node:util';
import { readContent } from '../source/disk.js';
import { isInside } from '../source/paths.js';
import type { Gap, Line } from '../source/place.js';
import type { Repository } from '../source/repository.js';
import { forDevelopment, type ForDevelopment } from './development.js';
import { BrokenFile } from './formats/broken-file.js';
import { parseJson } from './formats/json.js';
import { parseScriptConfig } from './formats/script-config.js';
import { parseToml } from './formats/toml.js';
import { shown, Tree } from './formats/tree.js';
import { parseYaml } from './formats/yaml.js';
import { below } from './paths.js';

/** Most of a repository is code and assets, which no reader needs to be shown. */
const IRRELEVANT =
  /\.(?:[cm]?[jt]sx?|mdx?|s?css|html|svg|png|jpe?g|webp|gif|sql|snap|vue|py|go|woff2?|txt)$|\/(?:package|pnpm)-lock\.\w+$|\.lockb?$/;
/** A manifest may have any name. Translations, as in `locales/de/`, are left out because there can be thousands. */
export const DATA_FILE =
  /^(?!.*\/(?:locales?|i18n|l10n|lang(?:uage)?s?|translations?)\/(?:.*\/)?[a-z]{2}(?:[-_]\w+)?[/.]).*\.(?:json|ya?ml)$/i;
const SCRIPT_CONFIG = /(?:ecosystem|pm2|process)[^/]*\.[cm]?js$/;
/** A YAML file too large to parse is still searched up to this size, to tell whether it is a gap. */
const MAX_SEARCHED_BYTES = 2 ** 28;

function parseDocuments(text: string, file: string): Tree[] {
  if (file.endsWith('.json')) return [parseJson(text, file)];
  if (file.endsWith('.toml')) return [parseToml(text, file)];
  return /\.[cm]?js$/.test(file) ? [parseScriptConfig(text, file)] : parseYaml(text, file);
}

/** One reading of a repository's deployment files: it finds them, parses each once, and collects the gaps. */
export class Survey {
  /** Something that seems to run containers could not be read. */
  hasUnreadWorkload = false;
  /** The files that were sought, and left out for a word that may only be part of a service's name. */
  readonly doubtful = new Set<string>();
  readonly #gaps = new Map<string, Gap>();
  readonly #results = new Map<unknown, Map<string, unknown>>();
  readonly #candidates: readonly string[];

  constructor(
    readonly repository: Repository,
    private readonly readsDoubtful = false,
  ) {
    this.#candidates = repository.files.filter((file) => !IRRELEVANT.test(file) || SCRIPT_CONFIG.test(file));
  }

  get gaps(): Gap[] {
    return [...this.#gaps.values()];
  }

  gap(at: Line, reason: string, setting?: string): void {
    const gap = { file: at.file, line: at.line, reason: shown(reason), ...(setting && { setting }) };
    this.#gaps.set(`${at.file}:${at.line}:${reason}`, gap);
  }

  /** Notes a deployment that may run a program of the repository, and of which nothing more is known. */
  missWorkload(at: Line, cause: string): void {
    this.hasUnreadWorkload = true;
    this.gap(at, `${cause}, so whether a shutdown fits into its grace period is unknown.`, 'grace');
  }

  relative(file: string): string {
    const { root } = this.repository;
    return isInside(root, file) ? below(root, file) : path.posix.relative(root, file);
  }

  #forDevelopment(file: string): ForDevelopment {
    const { repository } = this;
    return forDevelopment(this.relative(file), (folder) => repository.has(`${repository.root}/${folder}/package.json`));
  }

  /** Whether a file's name or folder says that it is for development or tests. */
  isForDevelopment(file: string): boolean {
    const verdict = this.#forDevelopment(file);
    return verdict === 'yes' || (verdict === 'maybe' && !this.readsDoubtful);
  }

  /** The files whose path from the root, with a leading slash, matches `name`. */
  named(name: RegExp): string[] {
    const start = this.repository.root.length;
    return this.#candidates.filter((file) => name.test(file.slice(start)));
  }

  /** The files, other than those for development, whose path and text match. Nothing is parsed before this test. */
  find(name: RegExp, text?: RegExp): string[] {
    return this.named(name).filter((file) => {
      const verdict = this.#forDevelopment(file);
      if (verdict === 'yes') return false;
      const { problem } = this.repository.read(file);
      if (problem?.includes('EACCES')) this.gap({ file, line: 1 }, `This file may deploy a service, but ${problem}.`);
      if (text && !text.test(this.text(file))) return false;
      if (verdict === 'maybe') this.doubtful.add(file);
      return verdict === 'no' || this.readsDoubtful;
    });
  }

  /** A file's text for a quick test, or '' if it cannot be read. Unlike `parse`, this leaves no gap. */
  text(file: string): string {
    return this.repository.read(file).text ?? (/\.ya?ml$/.test(file) ? this.once(largeText, file) : '');
  }

  /** Works something out once for each key. */
  once<Result>(compute: (survey: Survey, key: string) => Result, key = ''): Result {
    const results = this.#results.get(compute) ?? new Map<string, unknown>();
    this.#results.set(compute, results);
    if (!results.has(key)) results.set(key, compute(this, key));
    return results.get(key) as Result;
  }

  /** Parses a file's text, with its line ends made alike. A file that is missing or broken becomes a gap. */
  parse<Result>(file: string, parser: (text: string, file: string) => Result): Result | undefined {
    const { text, problem } = this.repository.read(file);
    try {
      if (text === undefined) throw new BrokenFile(problem, 1);
      return parser(text.replaceAll('\r\n', '\n'), file);
    } catch (error) {
      // The parsers recurse, so a file nested thousands deep overflows the stack.
      const broken = error instanceof RangeError ? new BrokenFile('it is nested too deeply', 1) : error;
      if (!(broken instanceof BrokenFile)) throw error;
      this.gap({ file, line: broken.line }, `This deployment file was skipped: ${broken.message}.`);
      this.hasUnreadWorkload ||= /\bcontainers\b/.test(text ?? '');
      return undefined;
    }
  }

  /** The documents of a YAML, JSON, TOML or JavaScript file. */
  documents(file: string): readonly Tree[] {
    return this.once(readDocuments, file);
  }

  document(file: string): Tree {
    return this.documents(file).find((document) => document.exists) ?? new Tree({ file, line: 1 });
  }

  /** The variables of a dotenv file, if the repository holds it. */
  envFile(file: string): [string, string][] {
    return this.repository.has(file)
      ? (Object.entries(this.parse(file, (text) => parseEnv(text)) ?? {}) as [string, string][])
      : [];
  }
}

function largeText(_: Survey, file: string): string {
  return readContent(file, MAX_SEARCHED_BYTES).text ?? '';
}

function readDocuments(survey: Survey, file: string): Tree[] {
  return survey.parse(file, parseDocuments) ?? [];
}
