import { commandOf, readGrace, shellCommand } from '../fields.js';
import { seconds } from '../formats/durations.js';
import { merge, type Tree } from '../formats/tree.js';
import type { Command, Reader } from '../workload.js';
import { dockerfileFor, hostedProcess, impliedStart } from './builders.js';

/** A start command replaces the image's entry point. One that needs a shell and names none is taken to get one. */
function entrypointOf(start: Tree): Command | undefined {
  const { text = '', at } = start;
  return /[&;|$]/.test(text) && !/^\S*sh /.test(text) ? shellCommand(text, at) : commandOf(start);
}

export const readRailway: Reader = (survey) =>
  survey.find(/\/railway[^/]*\.(json|toml)$/).flatMap((file) => {
    const written = survey.document(file);
    if (!written.exists) return [];
    const config = merge(written, written.get('environments', 'production'));
    const start = config.get('deploy', 'startCommand');
    const usesDocker = !/nixpacks|railpack/i.test(config.get('build', 'builder').text ?? '');
    const dockerfile = usesDocker && dockerfileFor(survey, file, config.get('build', 'dockerfilePath').text);
    return {
      platform: 'Railway',
      name: survey.relative(file),
      at: start.at,
      // The time can be set in the dashboard, so there is no default to fall back on.
      grace: readGrace(survey, { platform: 'Railway', field: config.get('deploy', 'drainingSeconds'), parse: seconds }),
      signal: 'SIGTERM',
      env: new Map(),
      runs: dockerfile
        ? { kind: 'container', build: { dockerfile }, entrypoint: entrypointOf(start) }
        : hostedProcess(start.text ? shellCommand(start.text, start.at) : impliedStart(survey, start.at)),
    };
  });
