// Kubernetes resources, whether they are written out or come from Helm or Kustomize.
import type { Tree } from '../formats/tree.js';
import type { Survey } from '../survey.js';
import type { Workload } from '../workload.js';
import { knativeWorkloads } from './knative.js';
import { podWorkloads, type ConfigMaps } from './pod.js';

/** The cheap test for a file that may hold a workload. */
export const HAS_CONTAINERS = /\bcontainers["']?\s*:/;

/** A file's resources, with each `List` opened. */
export function resourcesIn(survey: Survey, file: string): Tree[] {
  return survey
    .documents(file)
    .flatMap((document) => (document.get('kind').text === 'List' ? document.get('items').items : document));
}

function namespaceOf(resource: Tree): string | undefined {
  return resource.get('metadata', 'namespace').text;
}

/** Finds a workload's ConfigMap by name. Two of one name are for different environments: only a namespace tells which. */
export function configMapsAmong(resources: () => readonly Tree[]): (workload: Tree) => ConfigMaps {
  return (workload) => (name) => {
    const found = resources().filter(
      (each) => each.get('kind').text === 'ConfigMap' && each.get('metadata', 'name').text === name,
    );
    const namespace = namespaceOf(workload);
    const beside = found.filter((each) => namespace !== undefined && namespaceOf(each) === namespace);
    return [found, beside].find(({ length }) => length === 1)?.[0];
  };
}

export function workloadsOf(
  survey: Survey,
  resources: readonly Tree[],
  platform: string,
  configMaps = configMapsAmong(() => resources),
): Workload[] {
  return resources.flatMap((resource) => [
    ...podWorkloads(survey, resource, platform, configMaps(resource)),
    ...knativeWorkloads(survey, resource, configMaps(resource)),
  ]);
}
