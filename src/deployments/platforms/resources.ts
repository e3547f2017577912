// Kubernetes resources, whether they are written out or come from Helm or Kustomize.
import type { Tree } from '../formats/tree.js';
import type { Survey } from '../survey.js';
import type { Workload } from '../workload.js';
import { isKnative, knativeWorkloads } from './knative.js';
import type { Neighbours } from './neighbours.js';
import { podWorkloads } from './pod.js';

/** The cheap test for a file that may hold a workload. */
export const HAS_CONTAINERS = /\bcontainers["']?\s*:/;

/** A file's resources, with each `List` opened. */
export function resourcesIn(survey: Survey, file: string): Tree[] {
  return survey
    .documents(file)
    .flatMap((document) => (document.get('kind').text === 'List' ? document.get('items').items : document));
}

export function workloadsOf(
  survey: Survey,
  resources: readonly Tree[],
  platform: string,
  neighbours: Neighbours = () => resources,
): Workload[] {
  return resources.flatMap((resource) =>
    isKnative(resource) ? knativeWorkloads(survey, resource, neighbours) : podWorkloads(resource, platform, neighbours),
  );
}
