import { seconds } from '../formats/durations.js';
import { merge } from '../formats/tree.js';

import { commandOf, readGrace, shellCommand, type Reader } from '../workload.js';
import { dockerfileFor, impliedStart } from './builders.js';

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
        ? {
            kind: 'container',
            build: { dockerfile },
            entrypoint:
              start.text && /[&;|$]/.test(start.text) && !/^\S*sh /.test(start.text)
                ? shellCommand(start.text, start.at)
                : commandOf(start),
          }
        : {
            kind: 'process',
            command: start.text ? shellCommand(start.text, start.at) : impliedStart(survey, start.at),
            workdir: '.',
            signalsAll: false,
          },
    };
  });
