import { goDuration, seconds } from '../formats/durations.js';

import { commandOf, readGrace, signalNamed, variablesOf, type Reader, type Workload } from '../workload.js';
import { dockerfileFor, impliedStart } from './builders.js';

export const readFly: Reader = (survey) =>
  survey.find(/\/([^/]*[._-])?fly([._-][^/]*)?\.toml$/).flatMap((file) => {
    const config = survey.document(file);
    if (!config.exists) return [];
    const { at } = config.get('app');
    const field = config.get('kill_timeout').or(config.get('experimental', 'kill_timeout'));
    const grace = readGrace(survey, {
      platform: 'Fly.io',
      field,
      parse: (text) => seconds(text) ?? goDuration(text),
      fallback: { ms: 5000, at },
    });
    const image = config.get('build', 'image').text;
    const dockerfile = dockerfileFor(survey, file, config.get('build', 'dockerfile').text);
    const build =
      !image && dockerfile
        ? {
            dockerfile,
            target: config.get('build', 'build-target').text,
            args: new Map(variablesOf(config.get('build', 'args'))),
          }
        : undefined;
    const { entries } = config.get('processes');
    const processes =
      entries.length > 0 ? entries : [[config.get('app').text ?? 'app', config.get('experimental', 'cmd')] as const];
    return processes.map(([name, command]): Workload => ({
      platform: 'Fly.io',
      name,
      at,
      grace,
      // Fly's reference and its guides disagree on the default.
      signal: signalNamed(config.get('kill_signal').text),
      env: new Map(variablesOf(config.get('env'))),
      runs:
        build || image
          ? {
              kind: 'container',
              image,
              build,
              init: true,
              entrypoint: commandOf(config.get('experimental', 'entrypoint')),
              args: commandOf(command),
            }
          : {
              kind: 'process',
              command: commandOf(command) ?? impliedStart(survey, at),
              workdir: '.',
              signalsAll: false,
            },
    }));
  });
