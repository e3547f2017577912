import type { Instruction, JSONInstruction, PropertyInstruction } from 'dockerfile-ast';
import type { Line } from '../../source/place.js';
import { BrokenFile } from '../formats/broken-file.js';
import { dockerfileParser } from '../formats/parsers.js';
import { isKnown, UNKNOWN } from '../formats/tree.js';
import { expand, parseArguments, splitWords, type Variables } from '../formats/words.js';
import { resolve, type Survey } from '../survey.js';
import type { Build, Command } from '../workload.js';

export interface Copy {
  /** The stage that the files come from. Undefined for the build context. */
  readonly from: Stage | undefined;
  readonly source: string;
  readonly destination: string;
}

/** The image that a stage of a Dockerfile produces. */
export interface Stage {
  name: string | undefined;
  at: Line;
  /** The image that the chain of stages starts from. */
  readonly base: string;
  workdir: string;
  readonly env: Map<string, string>;
  readonly copies: Copy[];
  /** The text of every RUN instruction. */
  readonly runs: string[];
  shellWords: readonly string[];
  entrypoint?: Command;
  cmd?: Command;
  stopSignal?: string;
}

function readInstructions(survey: Survey, file: string): Instruction[] | undefined {
  return survey.parse(file, (text) => {
    const instructions = dockerfileParser().DockerfileParser.parse(text).getInstructions();
    if (!instructions.some((each) => each.getKeyword() === 'FROM')) throw new BrokenFile('it has no FROM line', 1);
    return instructions;
  });
}

function contentOf(instruction: Instruction): string {
  return (instruction.getArgumentsContent() ?? '').trim();
}

/** The words of the JSON form, or undefined for the shell form. */
function jsonWords(instruction: Instruction): string[] | undefined {
  const json = instruction as JSONInstruction;
  if (!json.getOpeningBracket?.() || !json.getClosingBracket()) return undefined;
  return json.getJSONStrings().map((word) => word.getJSONValue().replaceAll('\\n', '\n').replace(/\\(.)/g, '$1'));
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
    env: new Map(parent?.env),
    copies: [...(parent?.copies ?? [])],
    runs: [...(parent?.runs ?? [])],
  };
}

function copiesOf(instruction: Instruction, stage: Stage, stages: readonly Stage[], variables: Variables): Copy[] {
  const flagged = splitWords(expand(instruction.getTextContent().replaceAll(/^\s*#.*\n/gm, ''), variables)).slice(1);
  const options = parseArguments(flagged, /^$/);
  const words = jsonWords(instruction)?.map((word) => expand(word, variables)) ?? options.operands;
  const [name] = options.values('--from');
  const from = stages.slice(0, -1).find((each, index) => each.name === name?.toLowerCase() || String(index) === name);
  if (name !== undefined && !from) return [];
  const destination = resolve(stage.workdir, words.at(-1) ?? '.');
  return words.slice(0, -1).map((source) => ({
    from: name === undefined ? undefined : from,
    source: resolve('/', source),
    destination: options.has('--parents') ? resolve(destination, source) : destination,
  }));
}

/** The stage that a build produces, with what it inherits from earlier stages. */
export function stageOf(survey: Survey, { dockerfile, target, args }: Build): Stage | undefined {
  const stages: Stage[] = [];
  const globals = new Map<string, string>();
  let declared = globals;
  let hasOwnCmd = false;
  for (const instruction of survey.once(readInstructions, dockerfile) ?? []) {
    const keyword = instruction.getKeyword();
    const at = { file: dockerfile, line: instruction.getRange().start.line + 1 };
    const stage = stages.at(-1);
    const variables = new Map([...declared, ...(stage?.env ?? [])]);
    const words = (known: Variables): string[] => splitWords(expand(contentOf(instruction), known));
    const command = (): Command => ({
      words: jsonWords(instruction) ?? [...stage!.shellWords, contentOf(instruction)],
      at,
    });
    if (keyword === 'FROM') {
      stages.push(startStage(words(globals), at, stages));
      [declared, hasOwnCmd] = [new Map(), false];
    } else if (keyword === 'ARG') {
      for (const [name, fallback] of propertiesOf(instruction, variables)) {
        const value = args?.get(name) ?? fallback ?? globals.get(name);
        if (value !== undefined) declared.set(name, value);
      }
    } else if (!stage) continue;
    else if (keyword === 'ENV')
      for (const [name, value] of propertiesOf(instruction, variables)) stage.env.set(name, value ?? '');
    else if (keyword === 'WORKDIR') stage.workdir = resolve(stage.workdir, words(variables).join(' '));
    else if (keyword === 'STOPSIGNAL') stage.stopSignal = words(variables)[0];
    else if (keyword === 'SHELL') stage.shellWords = jsonWords(instruction) ?? stage.shellWords;
    else if (keyword === 'RUN') stage.runs.push(expand(instruction.getTextContent(), variables));
    else if (keyword === 'COPY' || keyword === 'ADD')
      stage.copies.push(...copiesOf(instruction, stage, stages, variables));
    else if (keyword === 'CMD') [stage.cmd, hasOwnCmd] = [command(), true];
    else if (keyword === 'ENTRYPOINT') [stage.entrypoint, stage.cmd] = [command(), hasOwnCmd ? stage.cmd : undefined];
  }
  return isKnown(target) && target ? stages.findLast(({ name }) => name === target.toLowerCase()) : stages.at(-1);
}
