import { seconds } from '../formats/durations.js';
import { merge } from '../formats/tree.js';
import { beside, resolve } from '../survey.js';
import { commandOf, readGrace, shellCommand, type Reader } from '../workload.js';

export const readRailway: Reader = (survey) =>
  survey.find(/\/railway[^/]*\.(json|toml)$/).flatMap((file) => {
    const written = survey.document(file);
    if (!written.exists) return [];
    const config = merge(written, written.get('environments', 'production'));
    const start = config.get('deploy', 'startCommand');
    const named = config.get('build', 'dockerfilePath').text?.replace(/^\//, '') ?? 'Dockerfile';
    const { root } = survey.repository;
    const usesDocker = !/nixpacks|railpack/i.test(config.get('build', 'builder').text ?? '');
    const dockerfile = [beside(file, named), resolve(root, named)].find(
      (each) => usesDocker && survey.repository.has(each),
    );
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
            command: shellCommand(start.text ?? 'npm start', start.at),
            workdir: '.',
            signalsAll: false,
          },
    };
  });
