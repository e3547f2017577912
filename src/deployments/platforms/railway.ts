import { isDevelopmentName } from '../development.js';
import { commandOf, readGrace, shellCommand } from '../fields.js';
import { seconds } from '../formats/durations.js';
import { merge, type Tree } from '../formats/tree.js';
import type { Survey } from '../survey.js';
import type { Command, Reader, Workload } from '../workload.js';
import { dockerfileFor, hostedProcess, impliedStart } from './builders.js';

/** A start command replaces the image's entry point. One that needs a shell and names none is taken to get one. */
function entrypointOf(start: Tree): Command | undefined {
  const { text = '', at } = start;
  return /[&;|$]/.test(text) && !/^\S*sh /.test(text) ? shellCommand(text, at) : commandOf(start);
}

function workloadOf(survey: Survey, file: string, config: Tree, environment: string | undefined): Workload {
  const start = config.get('deploy', 'startCommand');
  const usesDocker = !/nixpacks|railpack/i.test(config.get('build', 'builder').text ?? '');
  const dockerfile = usesDocker && dockerfileFor(survey, file, config.get('build', 'dockerfilePath').text);
  const command = start.text ? shellCommand(start.text, start.at, 'bash') : impliedStart(survey, start.at);
  return {
    platform: 'Railway',
    name: survey.relative(file),
    environment,
    at: start.at,
    grace: readGrace({
      platform: 'Railway',
      field: config.get('deploy', 'drainingSeconds'),
      parse: seconds,
      fallback: { at: start.at, field: 'deploy.drainingSeconds' },
    }),
    signal: 'SIGTERM',
    env: new Map(),
    // Railway's own builders start from Debian or Ubuntu.
    runs: dockerfile
      ? { kind: 'container', build: { dockerfile }, entrypoint: entrypointOf(start) }
      : { ...hostedProcess(command), shell: 'dash' as const },
  };
}

export const readRailway: Reader = (survey) =>
  survey.find(/\/railway[^/]*\.(json|toml)$/).flatMap((file) => {
    const written = survey.document(file);
    if (!written.exists) return [];
    const named = written.get('environments').entries.filter(([name]) => name !== 'pr' && !isDevelopmentName(name));
    return [
      ...(named.some(([name]) => name === 'production') ? [] : [workloadOf(survey, file, written, undefined)]),
      ...named.map(([name, own]) => workloadOf(survey, file, merge(written, own), name)),
    ];
  });
