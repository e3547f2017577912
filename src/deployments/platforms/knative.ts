import { readGrace } from '../fields.js';
import { seconds } from '../formats/durations.js';
import type { Tree } from '../formats/tree.js';
import type { Survey } from '../survey.js';
import type { Workload } from '../workload.js';
import { cloudRunGrace } from './cloud-run.js';
import { containersOf, KUBELET_FLOOR_MS, type ConfigMaps } from './pod.js';

/** Knative's injected `preStop` hook holds the signal until its proxy has been quiet for this long. */
const QUIET_MS = 30_000;

/** Cloud Run uses Knative's YAML, and is told apart by its annotations or its file's path. */
function isForCloudRun(survey: Survey, resource: Tree): boolean {
  return (
    /run\.googleapis\.com\/|cloud\.googleapis\.com\/location/.test(JSON.stringify(resource)) ||
    /cloud-?run/i.test(survey.relative(resource.get('kind').at.file))
  );
}

export function knativeWorkloads(survey: Survey, resource: Tree, configMaps: ConfigMaps): Workload[] {
  if (!resource.get('apiVersion').text?.startsWith('serving.knative.dev/')) return [];
  const { at } = resource.get('kind');
  const pod = resource.get('spec', 'template', 'spec');
  if (isForCloudRun(survey, resource)) return containersOf(resource, pod, 'Cloud Run', cloudRunGrace(at), configMaps);
  const whole = readGrace(survey, {
    platform: 'Knative',
    field: pod.get('timeoutSeconds'),
    parse: seconds,
    fallback: { ms: 300_000, at },
  });
  const grace = whole && { ...whole, ms: Math.max(whole.ms - QUIET_MS, KUBELET_FLOOR_MS), preStopMs: QUIET_MS };
  return containersOf(resource, pod, 'Knative', grace, configMaps);
}
