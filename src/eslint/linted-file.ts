import path from 'node:path';
import type { Rule as ESLintRule } from 'eslint';
import { Analyser } from '../analysis/analyser.js';
import type { Analysis } from '../analysis/report.js';
import { SettingsError } from '../settings/schema.js';
import type { Projects } from '../settings/projects.js';
import { isSource } from '../source/file-kinds.js';
import { normalise } from '../source/paths.js';
import { Repository } from '../source/repository.js';
import { mayHoldHandler } from '../startup/candidates.js';
import { projectsFor } from './lookup.js';

/** A linted file that may register a handler, with what the engine made of it. */
export interface LintedFile {
  readonly file: string;
  readonly root: string;
  readonly analysis: Analysis | undefined;
  /** What kept the file from being checked. The first rule to run takes these and reports them, once for all. */
  readonly failures: { readonly line: number; readonly reason: string }[];
}

interface Engine {
  readonly repository: Repository;
  readonly analyser: Analyser;
  /** The file whose text was last taken from ESLint. */
  buffered?: string;
}

/** An editor moves between a few repositories; a run over many fixtures must not keep them all. */
const MAX_ENGINES = 8;
const engines = new Map<string, Engine>();
const lintedFiles = new WeakMap<object, LintedFile | undefined>();

function engineFor(root: string): Engine {
  let engine = engines.get(root);
  if (!engine) {
    const repository = new Repository(root, true);
    engine = { repository, analyser: new Analyser(repository) };
    const [oldest] = engines.keys();
    if (oldest !== undefined && engines.size >= MAX_ENGINES) engines.delete(oldest);
    engines.set(root, engine);
  }
  return engine;
}

function analyse(file: string, text: string, projects: Projects): LintedFile {
  const { root } = projects.ofFile(file);
  try {
    const engine = engineFor(root);
    const { repository, analyser } = engine;
    // Nothing tells us when an editor drops its unsaved text, so only the file in hand overrides the disk.
    if (engine.buffered !== undefined && engine.buffered !== file) repository.setBuffer(engine.buffered, undefined);
    analyser.refresh();
    if (!repository.has(file) || repository.read(file).text !== text) {
      repository.setBuffer(file, text);
      engine.buffered = file;
    }
    const analysis = analyser.analyse({
      files: [file],
      settingsFor: (other) => projects.ofFile(other).config.settings,
    });
    return { file, root, analysis, failures: analysis.gaps.filter((gap) => gap.unchecked && gap.file === file) };
  } catch (error) {
    if (error instanceof SettingsError) throw error;
    // Its caches may be half-written.
    engines.delete(root);
    return { file, root, analysis: undefined, failures: [{ line: 1, reason: String(error) }] };
  }
}

function pathOf(context: ESLintRule.RuleContext): string | undefined {
  // A block cut out of Markdown or a component by a processor is no program of the project.
  if (context.filename !== context.physicalFilename) return undefined;
  // Text from standard input has a name such as "<text>". TypeScript's grammar reads JavaScript too.
  const name = /^<\w+>$/.test(context.filename) ? `${context.filename}.ts` : context.filename;
  const file = normalise(path.resolve(context.cwd, name));
  return isSource(file) ? file : undefined;
}

function examine(context: ESLintRule.RuleContext): LintedFile | undefined {
  const file = pathOf(context);
  if (file === undefined) return undefined;
  const projects = projectsFor(context, file);
  const { text } = context.sourceCode;
  return mayHoldHandler(text, projects.ofFile(file).config.settings) ? analyse(file, text, projects) : undefined;
}

/** Analyses a file once for all the rules. Undefined when it cannot hold a handler. */
export function lintedFileOf(context: ESLintRule.RuleContext): LintedFile | undefined {
  const { sourceCode } = context;
  if (!lintedFiles.has(sourceCode)) lintedFiles.set(sourceCode, examine(context));
  return lintedFiles.get(sourceCode);
}
