// Finds the source files that a package's bundler is given, on its command line, in its configuration or by a script.
import path from 'node:path';
import { isOwnCode, isSource } from '../../source/file-kinds.js';
import { resolve } from '../paths.js';
import type { Survey } from '../survey.js';
import type { Package } from './packages.js';

const TOOLS = 'esbuild|tsup|tsdown|rollup|rolldown|webpack|rspack|ncc|unbuild|parcel|vite';
const COMMAND = new RegExp(`\\b(${TOOLS}|bun build)\\b`);
const API = new RegExp(`\\b(${TOOLS}|Bun\\.build)\\b`);
const CONFIGS = TOOLS.split('|').flatMap((tool) =>
  ['ts', 'mts', 'js', 'mjs', 'cjs'].map((extension) => `${tool}.config.${extension}`),
);
const IMPORT = /\b(from|import|require)\s*\(?\s*['"][^'"]*['"]/g;
const LITERAL = /['"`]([^'"`\s]+)['"`]/g;

/** One use of a bundler. */
export interface Bundling {
  /** Every path that it may name, inputs and outputs alike. */
  readonly paths: readonly string[];
  readonly inputs: readonly string[];
  /** The inputs that are given a name for their output, as in `{ worker: 'src/jobs/main.ts' }`. */
  readonly named: readonly (readonly [name: string, input: string])[];
}

/** Vite builds for the browser unless it is told otherwise. */
function mayBeForServer(text: string): boolean {
  return !/\bvite\b/.test(text) || /\bssr\s*:\s*(true|['"])|--ssr\b|\blib\s*:/.test(text);
}

function isInput(survey: Survey, file: string): boolean {
  return (
    survey.repository.has(file) && isSource(file) && !file.includes('.config.') && isOwnCode(survey.relative(file))
  );
}

/** A script is not run. Each of its strings may be a path, or the folder that the others are relative to. */
function bundlingIn(survey: Survey, code: string, folders: readonly string[]): Bundling {
  const text = code.replace(IMPORT, '').replace(/(['"]),\s*\1(?=[\w./-]+\1\s*\))/g, '/');
  const literals = [...text.matchAll(LITERAL)].map(({ 1: written, index }) => ({
    relative: written!.replace(/^(\$\{\w+\})?\//, ''),
    before: text.slice(Math.max(0, index - 80), index),
  }));
  const contexts = literals.filter(({ before }) => /\b(context|root|absWorkingDir|cwd)\s*:[^\n]*$/.test(before));
  const bases = [...contexts.map(({ relative }) => resolve(folders[0]!, relative)), ...folders];
  const found = literals.flatMap(({ relative, before }) => {
    const input = bases.map((base) => resolve(base, relative)).find((file) => isInput(survey, file));
    return input ? [[/([\w-]+)['"]?\s*:[^:\n{]*$/.exec(before)?.[1] ?? '', input] as const] : [];
  });
  return {
    paths: literals.map(({ relative }) => resolve(folders[0]!, relative)),
    inputs: found.map(([, input]) => input),
    named: found,
  };
}

export function bundlingsOf(survey: Survey, { folder, json }: Package): Bundling[] {
  const commands = Object.entries(json.scripts ?? {})
    .filter(([name]) => /build|bundle|compile|pack|dist|prepare/.test(name))
    .flatMap(([, script]) => String(script).split(/&&|;/))
    .map((command) => ({
      isBundler: COMMAND.test(command) && mayBeForServer(command),
      words: command.split(/[\s'"`,=]+/).filter(Boolean),
    }))
    .map(({ isBundler, words }) => ({ isBundler, paths: words.map((word) => resolve(folder, word)) }));
  const callsBundler = (file: string): boolean =>
    survey.repository.has(file) &&
    isSource(file) &&
    (API.test(path.basename(file)) ||
      (survey.text(file).match(IMPORT) ?? []).some((line) => API.test(line)) ||
      survey.text(file).includes('Bun.build'));
  const scripts = new Set(
    [...CONFIGS.map((name) => `${folder}/${name}`), ...commands.flatMap(({ paths }) => paths)].filter(callsBundler),
  );
  return [
    ...commands
      .filter(({ isBundler }) => isBundler)
      .map(({ paths }) => ({
        paths,
        inputs: paths.filter((file) => isInput(survey, file) && !scripts.has(file)),
        named: [],
      })),
    ...[...scripts]
      .filter((file) => mayBeForServer(survey.text(file)))
      .map((file) => bundlingIn(survey, survey.text(file), [folder, path.dirname(file)])),
    bundlingIn(survey, JSON.stringify([json.tsup, json.tsdown, json.source], undefined, 1), [folder]),
  ];
}
