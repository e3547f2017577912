import { DockerfileParser, type Instruction, type PropertyInstruction } from 'dockerfile-ast';
import type { Line } from '../../source/place.js';
import { movesIn, type Move } from '../commands/copies.js';
import { parseArguments } from '../formats/arguments.js';
import { BrokenFile } from '../formats/broken-file.js';
import { isKnown, UNKNOWN } from '../formats/tree.js';
import { expand, splitWords, type Variables } from '../formats/words.js';
import { resolve } from '../paths.js';
import type { Survey } from '../survey.js';
import type { Build, Command } from '../workload.js';

export interface Copy {
  /** The stage that the files come from. Undefined for the build context. */
  readonly from: Stage | undefined;
  readonly source: string;
  readonly destination: string;
}

/** The image that a stage of a Dockerfile produces. */
export interface Stage {
  readonly name: string | undefined;
  readonly at: Line;
  /** The image that the chain of stages starts from. */
  readonly base: string;
  workdir: string;
  readonly env: Map<string, string>;
  readonly copies: Copy[];
  /** What RUN instructions copy within the image. */
  readonly moves: Move[];
  /** The text of every RUN instruction. */
  readonly runs: string[];
  /** The scripts that the Dockerfile itself writes, by their path in the image. */
  readonly written: Map<string, string>;
  shellWords: readonly string[];
  entrypoint?: Command;
  cmd?: Command;
  /** ENTRYPOINT drops a CMD that was inherited, but not one of the same stage. */
  hasOwnCmd: boolean;
  stopSignal?: string;
}

function readInstructions(survey: Survey, file: string): Instruction[] | undefined {
  return survey.parse(file, (text) => {
    const instructions = DockerfileParser.parse(text).getInstructions();
    if (!instructions.some((each) => each.getKeyword() === 'FROM')) throw new BrokenFile('it has no FROM line', 1);
    return instructions;
  });
}

/** What follows the keyword, as Docker reads it: without comment lines, and with continued lines joined. */
function contentOf(instruction: Instruction): string {
  const text = instruction.getTextContent().slice(instruction.getInstruction().length);
  return text
    .replace(/\n[ \t]*#.*/g, '')
    .replace(/\\[ \t]*\n+/g, '')
    .trim();
}

/** The words of the JSON form. Anything that is not a valid JSON list is the shell form. */
function jsonWords(text: string): string[] | undefined {
  try {
    return text.startsWith('[') ? (JSON.parse(text) as unknown[]).map(String) : undefined;
  } catch {
    return undefined;
  }
}

function propertiesOf(instruction: Instruction, variables: Variables): [string, string | undefined][] {
  return (instruction as PropertyInstruction).getProperties().map((property) => {
    const value = property.getValue();
    return [property.getName(), value === null ? undefined : expand(value, variables)];
  });
}

function startStage(words: readonly string[], at: Line, earlier: readonly Stage[]): Stage {
  const [image = UNKNOWN, , name] = words.filter((word) => !word.startsWith('--'));
  const parent = earlier.findLast((stage) => stage.name === image.toLowerCase());
  return {
    base: image,
    workdir: '/',
    shellWords: ['/bin/sh', '-c'],
    ...parent,
    name: name?.toLowerCase(),
    at,
    hasOwnCmd: false,
    env: new Map(parent?.env),
    written: new Map(parent?.written),
    copies: [...(parent?.copies ?? [])],
    moves: [...(parent?.moves ?? [])],
    runs: [...(parent?.runs ?? [])],
  };
}

function copiesOf(content: string, stage: Stage, stages: readonly Stage[]): Copy[] {
  const options = parseArguments(splitWords(content), /^$/);
  const words = jsonWords(content.replace(/^(--\S+\s+)+/, '')) ?? options.operands;
  const [name] = options.values('--from');
  const isNamed = (each: Stage, index: number): boolean => each.name === name?.toLowerCase() || String(index) === name;
  const from = name === undefined ? undefined : stages.slice(0, -1).find(isNamed);
  // What comes from another image is not the repository's.
  if (name !== undefined && !from) return [];
  const destination = resolve(stage.workdir, words.at(-1) ?? '.');
  return words.slice(0, -1).map((source) => ({
    from,
    source: resolve('/', source),
    destination: options.has('--parents') ? resolve(destination, source) : destination,
  }));
}

/** The path and text of a file that an instruction writes from a here-document, or with `echo` or `printf`. */
function writtenFile(content: string): [string, string] | undefined {
  const [first = '', ...body] = content.split('\n');
  if (first.includes('<<')) {
    const file = /(?:^|[\s>])(\.?\/[\w./-]+|[\w-]+\.sh)/.exec(first)?.[1];
    const text = body.slice(0, -1).join('\n');
    // Unless the delimiter is quoted, a backslash keeps `$` for the script, and is itself dropped.
    return file ? [file, /<<-?['"]/.test(first) ? text : text.replace(/\\([$`])/g, '$1')] : undefined;
  }
  const [, text, file] = /\b(?:echo|printf)\s+(?:-e\s+)?'([^']*\\n[^']*)'\s*>\s*([\w./-]+)/.exec(content) ?? [];
  return file ? [file, text!.replaceAll('\\n', '\n')] : undefined;
}

function noteWrittenFile(stage: Stage, content: string): void {
  const [file, text] = writtenFile(content) ?? [];
  if (file) stage.written.set(resolve(stage.workdir, file), text!);
}

/** Applies an instruction other than FROM and ARG to the last of the stages. */
function applyInstruction(instruction: Instruction, at: Line, variables: Variables, stages: readonly Stage[]): void {
  const stage = stages.at(-1);
  if (!stage) return;
  const keyword = instruction.getKeyword();
  const content = contentOf(instruction);
  const expanded = expand(content, variables);
  const command = (): Command => ({ words: jsonWords(content) ?? [...stage.shellWords, content], at });
  if (keyword === 'RUN' || keyword === 'COPY') noteWrittenFile(stage, content);
  switch (keyword) {
    case 'ENV':
      for (const [name, value] of propertiesOf(instruction, variables)) stage.env.set(name, value ?? '');
      break;
    case 'WORKDIR':
      stage.workdir = resolve(stage.workdir, splitWords(expanded).join(' '));
      break;
    case 'STOPSIGNAL':
      stage.stopSignal = splitWords(expanded)[0];
      break;
    case 'SHELL':
      stage.shellWords = jsonWords(content) ?? stage.shellWords;
      break;
    case 'RUN':
      stage.runs.push(expanded);
      stage.moves.push(...movesIn(jsonWords(expanded)?.at(-1) ?? expanded, stage.workdir));
      break;
    case 'COPY':
    case 'ADD':
      stage.copies.push(...copiesOf(expanded, stage, stages));
      break;
    case 'CMD':
      stage.cmd = command();
      stage.hasOwnCmd = true;
      break;
    case 'ENTRYPOINT':
      stage.entrypoint = command();
      if (!stage.hasOwnCmd) stage.cmd = undefined;
      break;
  }
}

function stagesOf(survey: Survey, { dockerfile, args }: Build): Stage[] {
  const stages: Stage[] = [];
  // An ARG before the first FROM is seen by FROM lines, and by a stage that declares it again.
  // Docker sets the platform's own. A stage for another processor runs the same program.
  const globalArgs = new Map([
    ['TARGETOS', 'linux'],
    ['TARGETARCH', 'amd64'],
  ]);
  let argsInScope = globalArgs;
  for (const instruction of survey.once(readInstructions, dockerfile) ?? []) {
    const keyword = instruction.getKeyword();
    const at = { file: dockerfile, line: instruction.getRange().start.line + 1 };
    const variables = new Map([...argsInScope, ...(stages.at(-1)?.env ?? [])]);
    if (keyword === 'FROM') {
      stages.push(startStage(splitWords(expand(contentOf(instruction), globalArgs)), at, stages));
      argsInScope = new Map();
    } else if (keyword === 'ARG') {
      for (const [name, fallback] of propertiesOf(instruction, variables)) {
        const value = args?.get(name) ?? fallback ?? globalArgs.get(name);
        if (value !== undefined) argsInScope.set(name, value);
      }
    } else applyInstruction(instruction, at, variables, stages);
  }
  return stages;
}

/** The stage that a build produces, with what it inherits from earlier stages. */
export function stageOf(survey: Survey, build: Build): Stage | undefined {
  const { target } = build;
  const stages = stagesOf(survey, build);
  return isKnown(target) && target ? stages.findLast(({ name }) => name === target.toLowerCase()) : stages.at(-1);
}
