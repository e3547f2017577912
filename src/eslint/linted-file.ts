import path from 'node:path';
import type { TSESLint } from '@typescript-eslint/utils';
import type { Options } from '../../rules/rule.js';
import { mayBeProgram } from '../analysis/program-text.js';
import { isSource } from '../source/file-kinds.js';
import { once } from '../source/memoise.js';
import { normalise } from '../source/paths.js';
import { mayHoldHandler } from '../startup/candidates.js';
import { noteWorkingDirectory, writtenIn } from './cache-key.js';
import type { Answer } from './engine.js';
import { ask, goesStraightOn, noteFile } from './long-run.js';
import { mayHoldFault } from './piles.js';
import { projectsFor } from './projects.js';

export type RuleContext = Readonly<TSESLint.RuleContext<string, [Options?]>>;

/** A linted file that may register a handler, start a service or take part in a shutdown. */
export interface LintedFile {
  readonly file: string;
  readonly root: string;
  /** Each rule adds itself here as ESLint creates it, which is before any of them runs. */
  readonly rules: Map<string, Options>;
  /** Asks the engine, once for all the rules. */
  readonly answer: () => Answer;
}

const lintedFiles = new WeakMap<object, LintedFile | undefined>();

function pathOf(context: RuleContext): string | undefined {
  // A block cut out of Markdown or a component by a processor is no program of the project.
  if (context.filename !== context.physicalFilename) return undefined;
  // Text from standard input has a name such as "<text>". TypeScript's grammar reads JavaScript too.
  const name = /^<\w+>$/.test(context.filename) ? `${context.filename}.ts` : context.filename;
  const file = normalise(path.resolve(context.cwd, name));
  return isSource(file) ? file : undefined;
}

function examine(context: RuleContext): LintedFile | undefined {
  const file = pathOf(context);
  if (file === undefined) return undefined;
  noteWorkingDirectory(context.cwd);
  const setup = { cwd: context.cwd, written: writtenIn(context.settings['drain'] ?? {}) };
  const { root, config } = projectsFor(setup, !goesStraightOn(file)).ofFile(file);
  noteFile(file, root);
  const { text } = context.sourceCode;
  const mayMatter =
    mayHoldHandler(text, config.settings) || mayHoldFault(text) || mayBeProgram(file.slice(root.length + 1), text);
  if (!mayMatter) return undefined;
  const rules = new Map<string, Options>();
  return { file, root, rules, answer: once(() => ask({ setup, file, text, rules })) };
}

/** The same for all the rules. Undefined when the file can have nothing to report. */
export function lintedFileOf(context: RuleContext): LintedFile | undefined {
  const { sourceCode } = context;
  if (!lintedFiles.has(sourceCode)) lintedFiles.set(sourceCode, examine(context));
  return lintedFiles.get(sourceCode);
}
