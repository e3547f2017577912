// The ways in which the repository installs a chart: each is an environment with values of its own.
import path from 'node:path';
import picomatch from 'picomatch';
import { isInside } from '../../source/paths.js';
import type { Line } from '../../source/place.js';
import { isDevelopmentName } from '../development.js';
import { parseArguments } from '../formats/arguments.js';
import { editAt, isKnown, Tree, UNKNOWN } from '../formats/tree.js';
import { assignments } from '../formats/words.js';
import { parseYaml } from '../formats/yaml.js';
import { resolve } from '../paths.js';
import type { Survey } from '../survey.js';
import { commandsIn, deployingPipelines } from '../ties/pipelines.js';

const INSTALL = /\bhelm3?\s+(?:secrets\s+)?(?:upgrade|install|template(?=.*kubectl))\s/;
const VALUED =
  /^(-[fn]|--(values|set(-\w+)?|namespace|version|timeout|kube-?(context|config)|repo|history-max|description|post-renderer))$/;
const DECLARES_RELEASE = /\b(valueFiles|valuesFiles|valuesObject):|^\s+helm:|^kind:\s*HelmRelease\b|^releases:/m;

/** What a file says of one installation. Paths are as written. */
interface Installation {
  readonly at: Line;
  readonly name: string | undefined;
  readonly chart: string;
  /** Values files and inline values, weakest first. */
  readonly values: readonly (string | Tree)[];
}

export interface Release {
  readonly chart: string;
  readonly name: string | undefined;
  /** Its last values file or, with none, the file that installs it. */
  readonly environment: string;
  /** The values that are laid over the chart's own, weakest first. */
  readonly layers: readonly Tree[];
  /** Where it is given a values file that the repository does not hold. */
  readonly missing?: Line;
}

export function chartFolders(survey: Survey): string[] {
  return survey.named(/\/Chart\.yaml$/).map((file) => path.dirname(file));
}

/** The values that `--set a.b=1,c=2` gives. */
function setValues(pairs: readonly (readonly [string, string])[], at: Line): Tree {
  const typed = (text: string): Tree['value'] =>
    /^(true|false|null|\d+)$/.test(text) ? (JSON.parse(text) as Tree['value']) : text;
  return pairs
    .filter(([key]) => /^[\w.-]+$/.test(key))
    .reduce((values, [key, text]) => editAt(values, key.split('.'), new Tree(at, typed(text))), new Tree(at));
}

function commandInstallations(survey: Survey, file: string): Installation[] {
  return commandsIn(survey, file, INSTALL).map(({ args, at }) => {
    const options = parseArguments(args, VALUED);
    const list = (...names: string[]): string[] => options.values(...names).flatMap((value) => value.split(','));
    const [name, chart = name ?? ''] = options.operands;
    const set = setValues(assignments(list('--set', '--set-string')), at);
    return { at, name, chart, values: [...list('-f', '--values'), set] };
  });
}

/** An entry of a release's values: a map, YAML in a string, or the path of a file. */
function valuesIn(survey: Survey, entry: Tree): (string | Tree)[] {
  const { text, at } = entry;
  if (text === undefined) return [entry];
  if (!/:\s/.test(text)) return [text.replace(/^\$\w+\//, '').replace(/\{\{[^}]*\}\}/g, UNKNOWN)];
  return (
    survey.parse(at.file, () => parseYaml(text, at.file, (line) => ({ file: at.file, line: at.line + line }))) ?? []
  );
}

/** Those of Argo CD, Flux, Helmfile and Skaffold, which all name a chart beside its values. */
function declaredInstallations(survey: Survey, tree: Tree, name?: string): Installation[] {
  const { at } = tree;
  const own = tree.get('name').or(tree.get('metadata', 'name')).text ?? name;
  const flux = tree.get('chart', 'spec');
  const chart = tree.get('chartPath').or(flux.get('chart')).or(tree.get('chart')).or(tree.get('path')).text;
  if (!isKnown(chart) || (tree.get('path').exists && !tree.get('helm').exists))
    return [...tree.items, ...tree.entries.map(([, child]) => child)].flatMap((child) =>
      declaredInstallations(survey, child, own),
    );
  const settings = tree.get('helm').or(tree);
  const lists = [
    flux.get('valuesFiles'),
    ...['valueFiles', 'valuesFiles', 'values', 'valuesObject'].map((key) => settings.get(key)),
  ];
  const pairs = [...settings.get('parameters').items, ...settings.get('set').items].map(
    (each) => [each.get('name').text ?? '', each.get('value').text ?? UNKNOWN] as const,
  );
  const values = lists.flatMap((list) => list.oneOrMany).flatMap((each) => valuesIn(survey, each));
  return [{ at, name: own, chart, values: [...values, setValues(pairs, at)] }];
}

/** The paths among `known` that a written one can mean. A part that is only settled at deploy time fits any name. */
function matching(written: string, folders: readonly string[], known: readonly string[]): string[] {
  const relative = written.replace(new RegExp(`^${UNKNOWN}/(?=.*/)|^${UNKNOWN}/(?=[^${UNKNOWN}]*$)`), '');
  const patterns = folders.map((folder) => resolve(folder, relative));
  const fits = (pattern: string): string[] => {
    if (!pattern.includes(UNKNOWN)) return known.filter((each) => each === pattern);
    const isMatch = picomatch(pattern.replace(/[*?[\]{}()!+@]/g, '\\$&').replaceAll(UNKNOWN, '*'), { dot: true });
    return /[a-z]/i.test(relative.replace(/\.ya?ml$/, '')) ? known.filter((each) => isMatch(each)) : [];
  };
  return patterns.map(fits).find(({ length }) => length > 0) ?? [];
}

function yamlFiles(survey: Survey): string[] {
  return survey.named(/\.ya?ml$/);
}

function isForDevelopment(survey: Survey, values: string): boolean {
  return (
    survey.isForDevelopment(values) ||
    (/values/.test(path.basename(values)) && isDevelopmentName(path.basename(values)))
  );
}

function releasesOf(survey: Survey, { at, name, chart: written, values }: Installation): Release[] {
  const folders = [path.dirname(at.file), survey.repository.root];
  const charts = survey.once(chartFolders);
  // A step may first change into some folder, and then only the end of the path is known.
  const byTail = charts.filter((each) => each.endsWith(resolve('/', written)) || resolve('/', written) === '/');
  const found = matching(written, folders, charts);
  return (found.length === 0 && byTail.length === 1 ? byTail : found).flatMap((chart) => {
    const places = [...folders, chart, path.dirname(chart)];
    const choices = values.map((each) =>
      typeof each === 'string' ? matching(each, places, survey.once(yamlFiles)) : [],
    );
    // A name with a variable in it stands for one file in each environment. Several such names vary together.
    const widest = choices.reduce((most, files) => (files.length > most.length ? files : most), []);
    const distance = (file: string, from: string): number => {
      const words = new Set(from.split(/[/._-]/));
      return file.split(/[/._-]/).filter((word) => !words.has(word)).length;
    };
    return (widest.length > 0 ? widest : [at.file]).flatMap((lead) => {
      const files = choices.map((each) => each.toSorted((a, b) => distance(a, lead) - distance(b, lead))[0]);
      if (files.some((file) => file && isForDevelopment(survey, file))) return [];
      const layers = values.flatMap((each, index) => {
        const file = files[index];
        if (typeof each !== 'string') return each;
        return file ? survey.document(file) : [];
      });
      const isMissing = values.some(
        (each, index) => typeof each === 'string' && !files[index] && !/secret/i.test(each),
      );
      const environment = survey.relative(widest.length > 1 ? lead : (files.findLast(Boolean) ?? at.file));
      return { chart, name, environment, layers, missing: isMissing ? at : undefined };
    });
  });
}

function allReleases(survey: Survey): Release[] {
  const declaring = survey
    .find(/\.ya?ml$/, DECLARES_RELEASE)
    .filter((file) => !/\/templates\/|\/\.github\//.test(file));
  return [
    ...deployingPipelines(survey, INSTALL).flatMap((file) => commandInstallations(survey, file)),
    ...declaring
      .filter((file) => !/^\s*\{\{/m.test(survey.text(file)))
      .flatMap((file) => survey.documents(file).flatMap((document) => declaredInstallations(survey, document))),
  ].flatMap((installation) => releasesOf(survey, installation));
}

/** The releases that the repository declares, those that a values file's name implies, and failing both, the defaults. */
export function releasesOfChart(survey: Survey, chart: string): Release[] {
  const declared = survey.once(allReleases).filter((release) => release.chart === chart);
  const used = new Set(declared.flatMap(({ layers }) => layers.map(({ at }) => at.file)));
  const implied = (environment: string): Release[] =>
    survey
      .find(new RegExp(`values.*${environment}[^/]*\\.ya?ml$|${environment}[^/]*values\\.ya?ml$`))
      .filter((file) => isInside(chart, file) && !file.includes('/charts/', chart.length) && !used.has(file))
      .map((file) => ({ chart, name: undefined, environment: survey.relative(file), layers: [survey.document(file)] }));
  const main = [...declared, ...implied('prod')];
  const defaults = { chart, name: undefined, environment: '', layers: [] };
  return [...(main.length > 0 ? main : [defaults]), ...implied('stag')];
}
