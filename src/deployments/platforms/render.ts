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
  if (start.text) return hostedProcess(shellCommand(start.text, start.at, 'bash'), root);
  const image = service.get('image', 'url').text;
  const build = image
    ? undefined
    : { dockerfile: inRoot('dockerfilePath', 'Dockerfile'), context: inRoot('dockerContext', '.') };
  return { kind: 'container', image, build, args: commandOf(service.get('dockerCommand')) };
}

/** A service's own variables win over those of the groups that it names. */
function variablesOfService(service: Tree, groups: readonly Tree[]): Map<string, string> {
  const listed = service.get('envVars');
  const shared = listed.items.flatMap((item) => {
    const name = item.get('fromGroup').text;
    const group = groups.find((each) => name !== undefined && each.get('name').text === name);
    return group ? listedVariables(group.get('envVars'), 'key') : [];
  });
  return new Map([...shared, ...listedVariables(listed, 'key')]);
}

function mayRunNode(service: Tree): boolean {
  const runtime = service.get('runtime').or(service.get('env')).text ?? 'node';
  return /^(web|worker|pserv)$/.test(service.get('type').text ?? '') && /^(node|docker|image)$/.test(runtime);
}

export const readRender: Reader = (survey) =>
  survey.find(/\/render\.ya?ml$/).flatMap((file) => {
    const config = survey.document(file);
    const projects = config.get('projects').items;
    const environments = projects.flatMap((project) => project.get('environments').items);
    const scopes = [config, config.get('ungrouped'), ...environments];
    const groups = [...scopes, ...projects].flatMap((scope) => scope.get('envVarGroups').items);
    return scopes.flatMap((scope) =>
      scope
        .get('services')
        .items.filter(mayRunNode)
        .map((service) => ({
          platform: 'Render',
          name: service.get('name').text ?? 'service',
          environment: environments.includes(scope) ? scope.get('name').text : undefined,
          at: service.at,
          grace: readGrace({
            platform: 'Render',
            field: service.get('maxShutdownDelaySeconds'),
            parse: seconds,
            fallback: { at: service.at, field: 'maxShutdownDelaySeconds' },
          }),
          signal: 'SIGTERM',
          env: variablesOfService(service, groups),
          runs: runsOf(service),
        })),
    );
  });
