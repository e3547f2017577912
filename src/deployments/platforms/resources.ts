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

/** Finds a ConfigMap by name. Two of one name are for different environments, so neither is taken. */
export function configMapsAmong(resources: () => readonly Tree[]): ConfigMaps {
  return (name) => {
    const found = resources().filter(
      (each) => each.get('kind').text === 'ConfigMap' && each.get('metadata', 'name').text === name,
    );
    return found.length === 1 ? found[0] : undefined;
  };
}

export function workloadsOf(
  survey: Survey,
  resources: readonly Tree[],
  platform: string,
  configMaps = configMapsAmong(() => resources),
): Workload[] {
  return resources.flatMap((resource) => [
    ...podWorkloads(survey, resource, platform, configMaps),
    ...knativeWorkloads(survey, resource, configMaps),
  ]);
}
