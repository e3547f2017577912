import { seconds } from '../formats/durations.js';
import type { Tree } from '../formats/tree.js';
import type { Survey } from '../survey.js';
import { readGrace, type Workload } from '../workload.js';
import { cloudRunGrace } from './cloud-run.js';
import { containersOf, type ConfigMaps } from './pod.js';

/** Knative's injected `preStop` hook holds the signal until its proxy has been quiet for this long. */
const QUIET_MS = 30_000;

/** A Knative service. Cloud Run uses the same YAML, and is told apart by its annotations. */
export function knativeWorkloads(survey: Survey, resource: Tree, configMaps: ConfigMaps): Workload[] {
  if (!resource.get('apiVersion').text?.startsWith('serving.knative.dev/')) return [];
  const { at } = resource.get('kind');
  const pod = resource.get('spec', 'template', 'spec');
  if (
    /run\.googleapis\.com\/|cloud\.googleapis\.com\/location/.test(JSON.stringify(resource)) ||
    /cloud-?run/i.test(survey.relative(at.file))
  )
    return containersOf(resource, pod, 'Cloud Run', cloudRunGrace(at), configMaps);
  const whole = readGrace(survey, {
    platform: 'Knative',
    field: pod.get('timeoutSeconds'),
    parse: seconds,
    fallback: { ms: 300_000, at },
  });
  const grace = whole && { ...whole, ms: Math.max(whole.ms - QUIET_MS, 2000), preStopMs: QUIET_MS };
  return containersOf(resource, pod, 'Knative', grace, configMaps);
}
