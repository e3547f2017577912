import path from 'node:path';
import type { Line } from '../../source/place.js';
import { parseArguments } from '../formats/arguments.js';
import { isKnown, Tree, UNKNOWN } from '../formats/tree.js';
import { assignments, expand, splitWords, type Variables } from '../formats/words.js';
import { beside, resolve } from '../paths.js';
import type { Survey } from '../survey.js';
import type { Build } from '../workload.js';
import { namesOf, packageAt } from './packages.js';

/** A build, and the names that the repository gives to its image. */
export interface NamedBuild {
  readonly images: readonly string[];
  readonly build: Build;
}

/** The files that build and deploy: CI workflows, Makefiles, shell scripts and package scripts. */
export const PIPELINE =
  /\/\.github\/workflows\/[^/]+\.ya?ml$|\/(\.gitlab-ci|\.circleci\/config|cloudbuild[^/]*|buildspec[^/]*|[^/]*pipelines?|Taskfile)\.ya?ml$|\/(Makefile|Jenkinsfile|[Jj]ustfile)$|\.sh$|\/package\.json$/;

const DOCKER_BUILD = /\b(?:docker|podman)\s+(?:buildx\s+|image\s+)?build\s/;
const BUILD_ACTION = /\b(docker|depot|useblacksmith)\/build-push-action/;
/** Where a new shell begins: a step, a package script, or a line of a Makefile. */
const BLOCK_START = /^(?:\s*(?:- )?(?:run|script):|\s*"[^"]+":|\t)/m;
const MAX_BLOCK_LINES = 20;
const BUILD_VALUED =
  /^(-[tfo]|--(tag|file|target|build-arg|platform|label|cache-from|cache-to|secret|output|network|progress|builder|ssh))$/;

/** The pipelines that run a command, other than against a throwaway cluster. */
export function deployingPipelines(survey: Survey, command: RegExp): string[] {
  return survey
    .find(PIPELINE, command)
    .filter((file) => !/kind-action|\bkind create\b|\b(minikube|k3d)\b/.test(survey.text(file)));
}

/** Rewrites the variables of GitHub Actions and Make in the shell's form. */
function withPlainVariables(text: string): string {
  return text
    .replace(/\$\{\{\s*github\.(repository|event\.repository\.name)\s*\}\}/g, '${GITHUB_REPOSITORY}')
    .replace(/\$\{\{\s*env\.(\w+)\s*\}\}|\$\((\w+)\)/g, '${$1$2}')
    .replace(/\$\{\{[^{}]*\}\}|\$\([^()]*\)|\$\d/g, UNKNOWN);
}

/** The variables that a pipeline file sets to one value, in shell, Make or YAML. */
function pipelineVariables(survey: Survey, text: string): Map<string, string> {
  const [project = UNKNOWN] = namesOf(packageAt(survey, survey.repository.root));
  const variables = new Map([['GITHUB_REPOSITORY', project]]);
  for (const [, name, written] of text.matchAll(
    /^[ \t]*(?:export )?([A-Z_][A-Z\d_]*|\w+(?==)) ?(?:[:?]?=|:) *(\S.{0,300})$/gm,
  )) {
    const value = expand(splitWords(withPlainVariables(written!))[0] ?? '', variables).slice(0, 300);
    variables.set(name!, (variables.get(name!) ?? value) === value ? value : UNKNOWN);
  }
  return variables;
}

/** The arguments of each use of a command in a pipeline file, whatever the file's format. */
export function commandsIn(survey: Survey, file: string, command: RegExp): { args: string[]; at: Line }[] {
  const text = survey.parse(file, (content) => content) ?? '';
  const variables = pipelineVariables(survey, text);
  const lines = text.split('\n');
  return lines.flatMap((line, index) => {
    const found = /^\s*(#|@?echo\b)/.test(line) ? null : command.exec(line);
    if (!found) return [];
    let rest = line.slice(found.index + found[0].length);
    for (let next = index + 1; next < lines.length && (rest.endsWith('\\') || /^\s*--?\w/.test(lines[next]!)); next++)
      rest = `${rest.replace(/\\$/, '')} ${lines[next]}`;
    const [own] = expand(
      withPlainVariables(file.endsWith('.json') ? rest.replace(/",?\s*$/, '') : rest),
      variables,
    ).split(/&&|[;|]/);
    return { args: splitWords(own!), at: { file, line: index + 1 } };
  });
}

/** A pipeline runs from its own folder or from the root; the one that holds the Dockerfile is meant. */
export function buildFrom(survey: Survey, file: string, context: string, dockerfile?: string): Build | undefined {
  return [path.dirname(file), survey.repository.root]
    .map((folder) => ({
      dockerfile: resolve(folder, dockerfile ?? `${context}/Dockerfile`),
      context: isKnown(context) ? resolve(folder, context) : undefined,
    }))
    .find((build) => survey.repository.has(build.dockerfile));
}

/** The folder that a pipeline moves to before a line: by a `cd` in the same command block, or for a workflow's step. */
function folderAt(survey: Survey, { file, line }: Line): string {
  const lines = survey.text(file).split('\n');
  const block = lines.slice(Math.max(0, line - MAX_BLOCK_LINES), line).join('\n');
  const moved = [
    ...block
      .split(BLOCK_START)
      .at(-1)!
      .matchAll(/(?:^|[\s"(@])cd +([\w./-]+)(?=[\s;]|$)/g),
  ].at(-1)?.[1];
  if (moved ?? !file.includes('/.github/workflows/')) return moved ?? '.';
  const workflow = survey.document(file);
  const job = workflow.get('jobs').entries.findLast(([, each]) => each.at.line <= line)?.[1];
  const step = job?.get('steps').items.findLast((each) => each.at.line <= line);
  const settings = [step, job?.get('defaults', 'run'), workflow.get('defaults', 'run')];
  return settings.map((each) => each?.get('working-directory').text).find(Boolean) ?? '.';
}

function commandBuilds(survey: Survey, file: string): NamedBuild[] {
  return commandsIn(survey, file, DOCKER_BUILD).flatMap(({ args, at }) => {
    const options = parseArguments(args, BUILD_VALUED);
    const [dockerfile] = options.values('-f', '--file');
    const from = (folder: string): Build | undefined =>
      buildFrom(survey, file, `${folder}/${options.operands.at(-1) ?? '.'}`, dockerfile && `${folder}/${dockerfile}`);
    const build = from(folderAt(survey, at)) ?? from('.');
    const extras = { target: options.values('--target')[0], args: new Map(assignments(options.values('--build-arg'))) };
    return build ? { images: options.values('-t', '--tag'), build: { ...build, ...extras } } : [];
  });
}

/** The rows of a job's matrix, one axis at a time. A job without a matrix runs once. */
function matrixRows(job: Tree): Tree[] {
  const rows = job
    .get('strategy', 'matrix')
    .entries.flatMap(([axis, { items }]) =>
      axis === 'exclude' ? [] : items.map((item) => (axis === 'include' ? item : new Tree(item.at).with(axis, item))),
    );
  return rows.length > 0 ? rows : [job];
}

/** The builds of a job's `docker/build-push-action` steps, for one row of its matrix. */
function jobBuilds(survey: Survey, file: string, job: Tree, row: Tree, variables: Variables): NamedBuild[] {
  const steps = job.get('steps').items;
  const inRow = (text: string): string =>
    text.replace(/\$\{\{\s*matrix\.([\w.-]+)\s*\}\}/g, (all, key: string) => row.get(...key.split('.')).text ?? all);
  const input = (step: Tree, name: string): string | undefined => {
    const { text } = step.get('with', name);
    return text && expand(withPlainVariables(inRow(text)), variables);
  };
  return steps.flatMap((step) => {
    if (!BUILD_ACTION.test(step.get('uses').text ?? '')) return [];
    // The tags are often the output of an earlier step, `docker/metadata-action`.
    const [, id] = /steps\.([\w-]+)\.outputs\.tags/.exec(step.get('with', 'tags').text ?? '') ?? [];
    const metadata = id && steps.find((other) => other.get('id').text === id);
    const names = (metadata ? input(metadata, 'images') : input(step, 'tags')) ?? '';
    const build = buildFrom(survey, file, input(step, 'context') ?? '.', input(step, 'file'));
    const args = new Map(assignments(input(step, 'build-args')?.split('\n') ?? []));
    const images = names.split(/[\s,]+/).filter(Boolean);
    return build ? { images, build: { ...build, target: input(step, 'target'), args } } : [];
  });
}

function actionBuilds(survey: Survey, file: string): NamedBuild[] {
  const variables = pipelineVariables(survey, survey.text(file));
  const jobs = survey.document(file).get('jobs').entries;
  return jobs.flatMap(([, job]) => matrixRows(job).flatMap((row) => jobBuilds(survey, file, job, row, variables)));
}

function skaffoldBuilds(survey: Survey, file: string): NamedBuild[] {
  return survey.documents(file).flatMap((config) =>
    config.get('build', 'artifacts').items.map((artifact) => {
      const context = beside(file, artifact.get('context').text ?? '.');
      const dockerfile = resolve(context, artifact.get('docker', 'dockerfile').text ?? 'Dockerfile');
      return {
        images: artifact.get('image').texts,
        build: { dockerfile, context, target: artifact.get('docker', 'target').text },
      };
    }),
  );
}

/** The builds that one pipeline file runs. */
export function buildsIn(survey: Survey, file: string): NamedBuild[] {
  const text = survey.text(file);
  return [
    ...(DOCKER_BUILD.test(text) ? commandBuilds(survey, file) : []),
    ...(BUILD_ACTION.test(text) ? actionBuilds(survey, file) : []),
  ];
}

export function pipelineBuilds(survey: Survey): NamedBuild[] {
  return [
    ...survey.named(/\/skaffold[^/]*\.ya?ml$/).flatMap((file) => skaffoldBuilds(survey, file)),
    ...survey.named(PIPELINE).flatMap((file) => survey.once(buildsIn, file)),
  ];
}
