import type { Line } from '../../source/place.js';
import { shellCommand } from '../fields.js';
import { UNKNOWN } from '../formats/tree.js';
import { beside } from '../paths.js';
import type { Survey } from '../survey.js';
import type { Reader, Workload } from '../workload.js';

/** Other platforms read a Procfile too, and then it says nothing of Heroku. */
const OTHER_HOSTS = ['railway.json', 'railway.toml', 'nixpacks.toml', 'fly.toml', 'render.yaml'];

function dyno(survey: Survey, name: string, at: Line, runs: Workload['runs']): Workload {
  const app = beside(at.file, 'app.json');
  const variables = survey.repository.has(app) ? survey.document(app).get('env').entries : [];
  return {
    platform: 'Heroku',
    name,
    at,
    grace: { ms: 30_000, platform: 'Heroku', at, isDefault: true },
    signal: 'SIGTERM',
    env: new Map(variables.map(([key, value]) => [key, value.get('value').or(value).text ?? UNKNOWN])),
    runs,
  };
}

function procfileDynos(survey: Survey, file: string): Workload[] {
  const hasBeside = (name: string): boolean => survey.repository.has(beside(file, name));
  if (OTHER_HOSTS.some(hasBeside) && !hasBeside('app.json')) return [];
  return (survey.parse(file, (text) => text.split('\n')) ?? []).flatMap((line, index) => {
    const [, name, script] = /^([\w-]+):(.+)/.exec(line) ?? [];
    const at = { file, line: index + 1 };
    // Foreman and its kin read a Procfile on a developer's machine.
    if (!name || name === 'release' || /\s(dev|--watch|nodemon)(\s|$)/.test(script ?? '')) return [];
    return dyno(survey, name, at, {
      kind: 'process',
      command: shellCommand(script!, at, 'bash'),
      workdir: '.',
      reach: 'all',
      shell: 'dash',
    });
  });
}

function containerDynos(survey: Survey, file: string): Workload[] {
  const config = survey.document(file);
  const images = config.get('build', 'docker');
  const names = new Set([...images.entries, ...config.get('run').entries].map(([name]) => name));
  return [...names].flatMap((name) => {
    const run = config.get('run', name);
    const image = images.get(run.get('image').text ?? name);
    const dockerfile = image.get('dockerfile').or(image).text;
    if (!dockerfile || name === 'release') return [];
    const args = run.exists ? shellCommand(run.get('command').or(run).texts.join(' '), run.at) : undefined;
    const build = { dockerfile: beside(file, dockerfile), target: image.get('target').text };
    // Every process is signalled, but the dyno ends with the first, and Heroku puts a shell there.
    return dyno(survey, name, run.or(image).at, { kind: 'container', build, args, reach: 'group', impliesShell: true });
  });
}

export const readHeroku: Reader = (survey) => [
  ...survey.find(/\/Procfile$/).flatMap((file) => procfileDynos(survey, file)),
  ...survey.find(/\/heroku\.yml$/).flatMap((file) => containerDynos(survey, file)),
];
