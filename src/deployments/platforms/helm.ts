import path from 'node:path';
import { isInside } from '../../source/paths.js';
import { parseTemplate, type TemplateNode } from '../formats/template-syntax.js';
import { renderTemplate, UNKNOWN_LINES } from '../formats/template.js';
import { merge, Tree, UNKNOWN } from '../formats/tree.js';
import { parseYaml } from '../formats/yaml.js';
import type { Survey } from '../survey.js';
import type { Reader, Workload } from '../workload.js';
import { HAS_CONTAINERS, workloadsOf } from './resources.js';

export function chartFolders(survey: Survey): string[] {
  return survey.named(/\/Chart\.yaml$/).map((file) => path.dirname(file));
}

/** The values that a chart is installed with: its defaults, under its parent's and under each production file. */
function valuesOf(survey: Survey, chart: string): Tree[] {
  const file = `${chart}/values.yaml`;
  const own = survey.repository.has(file) ? survey.document(file) : new Tree({ file, line: 1 });
  const parent = chart.replace(/\/charts\/[^/]+$/, '');
  const isSubchart = parent !== chart && survey.repository.has(`${parent}/Chart.yaml`);
  if (isSubchart)
    return valuesOf(survey, parent).map((values) =>
      merge(own, values.get(path.basename(chart)).with('global', values.get('global'))),
    );
  const production = survey
    .find(/values.*prod[^/]*\.ya?ml$|prod[^/]*values\.ya?ml$/)
    .filter((each) => isInside(chart, each) && !each.includes('/charts/', chart.length));
  return production.length > 0 ? production.map((each) => merge(own, survey.document(each))) : [own];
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
  const release = new Tree(at).with('Name', metadata.get('name')).with(UNKNOWN, metadata);
  const builtIn = new Tree(
    at,
    new Map([
      ['Chart', new Tree(at, new Map(capitalised))],
      ['Release', release],
      [UNKNOWN, metadata],
    ]),
  );
  return valuesOf(survey, chart).flatMap((values) => {
    const render = (file: string): Tree[] =>
      survey.parse(file, () => {
        const { text, origins } = renderTemplate(parse(file), builtIn.with('Values', values), definitions);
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
    });
  });
}

export const readHelm: Reader = (survey) => chartFolders(survey).flatMap((chart) => readChart(survey, chart));
