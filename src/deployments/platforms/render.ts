import { commandOf, listedVariables, readGrace, shellCommand } from '../fields.js';
import { seconds } from '../formats/durations.js';
import type { Tree } from '../formats/tree.js';
import { beside, resolve } from '../paths.js';
import type { Reader, Workload } from '../workload.js';
import { hostedProcess } from './builders.js';

function runsOf(service: Tree): Workload['runs'] {
  const root = beside(service.at.file, service.get('rootDir').text ?? '.');
  const inRoot = (key: string, fallback: string): string => resolve(root, service.get(key).text ?? fallback);
  const start = service.get('startCommand');
  if (start.text) return hostedProcess(shellCommand(start.text, start.at), root);
  const image = service.get('image', 'url').text;
  const build = image
    ? undefined
    : { dockerfile: inRoot('dockerfilePath', 'Dockerfile'), context: inRoot('dockerContext', '.') };
  return { kind: 'container', image, build, args: commandOf(service.get('dockerCommand')) };
}

export const readRender: Reader = (survey) =>
  survey.find(/\/render\.ya?ml$/).flatMap((file) => {
    const config = survey.document(file);
    const environments = config.get('projects').items.flatMap((project) => project.get('environments').items);
    return [config, ...environments]
      .flatMap((group) => group.get('services').items)
      .filter(
        (service) =>
          /^(web|worker|pserv)$/.test(service.get('type').text ?? '') &&
          service.get('runtime').or(service.get('env')).text !== 'static',
      )
      .map((service) => ({
        platform: 'Render',
        name: service.get('name').text ?? 'service',
        at: service.at,
        // The delay can be set in the dashboard, so there is no default to fall back on.
        grace: readGrace(survey, { platform: 'Render', field: service.get('maxShutdownDelaySeconds'), parse: seconds }),
        signal: 'SIGTERM',
        env: new Map(listedVariables(service.get('envVars'), 'key')),
        runs: runsOf(service),
      }));
  });
