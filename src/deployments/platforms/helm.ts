import path from 'node:path';
import { isInside } from '../../source/paths.js';
import { unknownGrace } from '../fields.js';
import { parseTemplate, type TemplateNode } from '../formats/template-syntax.js';
import { renderTemplate, UNKNOWN_LINES } from '../formats/template.js';
import { isKnown, merge, Tree, UNKNOWN } from '../formats/tree.js';
import { parseYaml } from '../formats/yaml.js';
import { isRead } from '../grace.js';
import type { Survey } from '../survey.js';
import type { Reader, Workload } from '../workload.js';
import { chartFolders, releasesOfChart, type Release } from './helm-releases.js';
import { HAS_CONTAINERS, workloadsOf } from './resources.js';

/** Each way in which a chart is installed, with its values: its defaults, under its parent's and under the release's. */
function installsOf(survey: Survey, chart: string): { release: Release; values: Tree }[] {
  const file = `${chart}/values.yaml`;
  const own = survey.repository.has(file) ? survey.document(file) : new Tree({ file, line: 1 });
  const parent = chart.replace(/\/charts\/[^/]+$/, '');
  const isSubchart = parent !== chart && survey.repository.has(`${parent}/Chart.yaml`);
  if (isSubchart)
    return installsOf(survey, parent).map(({ release, values }) => ({
      release,
      values: merge(own, values.get(path.basename(chart)).with('global', values.get('global'))),
    }));
  return releasesOfChart(survey, chart).map((release) => ({
    release,
    values: release.layers.filter(({ exists }) => exists).reduce((base, over) => merge(base, over), own),
  }));
}

/** A chart's default does not stand in for a values file that is not there. */
function inRelease(workload: Workload, { chart, environment, missing }: Release): Workload {
  const { grace } = workload;
  const isOpen = missing && isRead(grace) && grace.at.file === `${chart}/values.yaml`;
  return {
    ...workload,
    environment: environment || undefined,
    grace: isOpen ? unknownGrace(missing, 'Helm is given a values file that is not in the repository') : grace,
  };
}

/** Unknown lines beside `containers` may hold the grace period, so its absence there does not mean the default. */
function markUnknownPodFields(text: string): string {
  const indent = /^( +)containers:/m.exec(text)?.[1];
  const beside = new RegExp(`(?<!^${indent}\\w+:\\s*)^${indent}${UNKNOWN_LINES}$(?!\\s*^${indent}- )`, 'gm');
  return indent ? text.replace(beside, `${indent}${UNKNOWN}: ${UNKNOWN}`) : text;
}

function readChart(survey: Survey, chart: string): Workload[] {
  const files = survey.find(/\/templates\/.*\.(ya?ml|tpl)$/).filter((file) => isInside(`${chart}/templates`, file));
  const having = (pattern: RegExp): string[] => files.filter((file) => pattern.test(survey.text(file)));
  const definitions = new Map<string, readonly TemplateNode[]>();
  const parse = (file: string): TemplateNode[] =>
    survey.parse(file, (text) => parseTemplate(text, file, definitions)) ?? [];
  having(/\bdefine\s+"/).forEach(parse);
  const metadata = survey.document(`${chart}/Chart.yaml`);
  const { at } = metadata;
  const capitalised = metadata.entries.map(
    ([key, value]) => [key.charAt(0).toUpperCase() + key.slice(1), value] as const,
  );
  const builtIn = new Tree(at).with('Chart', new Tree(at, new Map(capitalised))).with(UNKNOWN, metadata);
  return installsOf(survey, chart).flatMap(({ release, values }) => {
    const name = isKnown(release.name) ? new Tree(at, release.name) : metadata.get('name');
    const root = builtIn
      .with('Release', new Tree(at).with('Name', name).with(UNKNOWN, metadata))
      .with('Values', values);
    const render = (file: string): Tree[] =>
      survey.parse(file, () => {
        const { text, origins } = renderTemplate(parse(file), root, definitions);
        return parseYaml(markUnknownPodFields(text), file, (line) => origins[line - 1] ?? { file, line: 1 });
      }) ?? [];
    const manifests = (pattern: RegExp): Tree[] =>
      having(pattern)
        .filter((file) => !path.basename(file).startsWith('_'))
        .flatMap(render);
    const ofKind = new Map<string, Tree[]>();
    const resources = manifests(
      new RegExp(`${HAS_CONTAINERS.source}|^kind:\\s*(Deployment|StatefulSet|DaemonSet)`, 'm'),
    );
    return workloadsOf(survey, resources, 'Helm', (kind) => {
      if (!ofKind.has(kind)) ofKind.set(kind, manifests(new RegExp(`^kind:\\s*${kind}\\b`, 'm')));
      return ofKind.get(kind)!;
    }).map((workload) => inRelease(workload, release));
  });
}

export const readHelm: Reader = (survey) => chartFolders(survey).flatMap((chart) => readChart(survey, chart));
