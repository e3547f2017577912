import path from 'node:path';
import type { Line } from '../../source/place.js';
import { editAt, merge, Tree, UNKNOWN } from '../formats/tree.js';
import { assignments } from '../formats/words.js';
import { parseYaml } from '../formats/yaml.js';
import { beside, resolve } from '../paths.js';
import type { Survey } from '../survey.js';
import { mayBeOwn } from '../ties/image-names.js';
import { commandsIn, deployingPipelines } from '../ties/pipelines.js';
import type { Reader } from '../workload.js';
import { applyPatch, renamed, selects } from './kustomize-patches.js';
import { resourcesIn, workloadsOf } from './resources.js';

const NAMES = ['kustomization.yaml', 'kustomization.yml', 'Kustomization'];
const FILE = /\/(kustomization\.ya?ml|Kustomization)$/;
const APPLY = /\bkubectl\b.*\sapply\b.*\s(?:-k|--kustomize)[\s=]|\bkustomize\s+(?:build\s+)?(?=\S.*\|.*\bapply\b)/;
/** The most kustomizations that one overlay may take in. Each can name another several times over. */
const MAX_PARTS = 500;

function listed(config: Tree, ...keys: readonly string[]): Tree[] {
  return keys.flatMap((key) => config.get(key).items);
}

/** The file that an entry names: itself, or the kustomization in the folder. */
function fileOf(survey: Survey, entry: Tree): string | undefined {
  const named = beside(entry.at.file, entry.get('path').or(entry).text ?? UNKNOWN);
  return [named, ...NAMES.map((name) => `${named}/${name}`)].find((file) => survey.repository.has(file));
}

function patchesOf(config: Tree): Tree[] {
  return listed(config, 'patchesStrategicMerge', 'patches', 'patchesJson6902');
}

function partsOf(survey: Survey, file: string): string[] {
  const config = survey.document(file);
  return [...listed(config, 'resources', 'bases', 'components'), ...patchesOf(config)].flatMap(
    (entry) => fileOf(survey, entry) ?? [],
  );
}

/** The files that only count as part of a kustomization. */
export function kustomizedFiles(survey: Survey): Set<string> {
  return new Set(survey.named(FILE).flatMap((file) => [file, ...partsOf(survey, file)]));
}

function patchDocuments(survey: Survey, entry: Tree): readonly Tree[] {
  const file = fileOf(survey, entry);
  const { text = '', at } = entry.get('patch').or(entry);
  if (file) return survey.documents(file);
  // A block's text starts on the line after its key.
  const origin = (line: number): Line => ({ file: at.file, line: at.line + (text.includes('\n') ? line : 0) });
  return survey.parse(at.file, () => parseYaml(text, at.file, origin)) ?? [];
}

function generatedConfigMap(survey: Survey, generator: Tree): Tree {
  const { at } = generator;
  const files = generator.get('envs').texts.flatMap((file) => survey.envFile(beside(at.file, file)));
  const data = [...files, ...assignments(generator.get('literals').texts)].map(
    ([name, value]) => [name, new Tree(at, value)] as const,
  );
  return new Tree(at)
    .with('kind', new Tree(at, 'ConfigMap'))
    .with('metadata', generator)
    .with('data', new Tree(at, new Map(data)));
}

/** A replacement's value is not followed, but one that sets the grace period makes it unknown. */
function applyReplacement(resources: readonly Tree[], target: Tree): Tree[] {
  const field = target.get('fieldPaths').items.find(({ text }) => text?.endsWith('.terminationGracePeriodSeconds'));
  return resources.map((resource) =>
    field && selects(target.get('select'), resource)
      ? editAt(resource, field.text!.split('.'), new Tree(field.at, UNKNOWN))
      : resource,
  );
}

function renameImage(resource: Tree, rule: Tree): Tree {
  const [name, newName] = [rule.get('name').text, rule.get('newName').text];
  const rename = (tree: Tree): Tree =>
    tree.mapText((text) => (text.replace(/[:@][^/]*$/, '') === name ? newName! : text));
  const keys = ['spec', 'template', 'spec', 'containers'];
  const containers = resource.get(...keys);
  if (!newName || !containers.exists) return resource;
  return editAt(
    resource,
    keys,
    new Tree(
      containers.at,
      containers.items.map((each) => each.with('image', rename(each.get('image')))),
    ),
  );
}

/** The labels that a kustomization adds to each pod and to the selector of each Service. */
function addSelectorLabels(resource: Tree, labels: Tree): Tree {
  const isService = resource.get('kind').text === 'Service' && !resource.get('spec', 'template').exists;
  if (!labels.exists || !(isService || resource.get('spec', 'template').exists)) return resource;
  const keys = isService ? ['spec', 'selector'] : ['spec', 'template', 'metadata', 'labels'];
  return editAt(resource, keys, merge(resource.get(...keys), labels));
}

/** The resources that a kustomization yields. A component also changes those that it is given. */
function build(survey: Survey, file: string, given: readonly Tree[], budget: { parts: number }): Tree[] {
  if (--budget.parts < 0) return [];
  const config = survey.document(file);
  let resources = [...given];
  for (const entry of listed(config, 'resources', 'bases')) {
    const part = fileOf(survey, entry);
    if (part) resources.push(...(FILE.test(part) ? build(survey, part, [], budget) : resourcesIn(survey, part)));
    else if (
      config
        .get('images')
        .items.some((image) => mayBeOwn(survey, image.get('newName').or(image.get('name')).text ?? ''))
    )
      survey.missWorkload(entry.at, `The Kustomize resource ${entry.text} is not in the repository`);
  }
  for (const generator of listed(config, 'configMapGenerator')) {
    const map = generatedConfigMap(survey, generator);
    resources = generator.get('behavior').exists ? applyPatch(resources, map, new Tree(map.at)) : [...resources, map];
  }
  for (const component of listed(config, 'components').flatMap((entry) => fileOf(survey, entry) ?? []))
    resources = build(survey, component, resources, budget);
  for (const entry of patchesOf(config))
    for (const patch of patchDocuments(survey, entry)) resources = applyPatch(resources, patch, entry.get('target'));
  for (const replacement of listed(config, 'replacements'))
    resources = replacement.get('targets').items.reduce(applyReplacement, resources);
  const selecting = listed(config, 'labels').filter((each) => each.get('includeSelectors').text === 'true');
  const labels = [config.get('commonLabels'), ...selecting.map((each) => each.get('pairs'))];
  return resources
    .map((resource) => renamed(resource, config.get('namePrefix').text, config.get('nameSuffix').text))
    .map((resource) => labels.reduce(addSelectorLabels, resource))
    .map((resource) => listed(config, 'images').reduce(renameImage, resource));
}

/** The folders that the repository's pipelines apply. */
function appliedFolders(survey: Survey): Set<string> {
  const commands = deployingPipelines(survey, APPLY).flatMap((file) => commandsIn(survey, file, APPLY));
  return new Set(
    commands.flatMap(({ args: [folder], at }) =>
      folder ? [beside(at.file, folder), resolve(survey.repository.root, folder)] : [],
    ),
  );
}

/** Each kustomization that a pipeline applies, or that no other builds on, is one environment. */
export const readKustomize: Reader = (survey) => {
  const files = survey.find(FILE);
  const inner = new Set(files.flatMap((file) => partsOf(survey, file).filter((part) => part !== file)));
  const applied = inner.size > 0 ? appliedFolders(survey) : inner;
  const overlays = files
    .filter((file) => !inner.has(file) || applied.has(path.dirname(file)))
    .filter((file) => survey.document(file).get('kind').text !== 'Component');
  return overlays.flatMap((file) => {
    const budget = { parts: MAX_PARTS };
    const resources = build(survey, file, [], budget);
    const isOverlay = partsOf(survey, file).some((part) => FILE.test(part));
    const environment = isOverlay ? survey.relative(path.dirname(file)) : undefined;
    if (budget.parts >= 0)
      return workloadsOf(survey, resources, 'Kubernetes').map((each) => ({ ...each, environment }));
    survey.gap(
      { file, line: 1 },
      `This kustomization was skipped: it includes itself, or more than ${MAX_PARTS} others.`,
    );
    return [];
  });
};
