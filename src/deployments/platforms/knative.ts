import { readGrace } from '../fields.js';
import { seconds } from '../formats/durations.js';
import type { Tree } from '../formats/tree.js';
import type { Survey } from '../survey.js';
import type { Workload } from '../workload.js';
import { cloudRunGrace } from './cloud-run.js';
import type { Neighbours } from './neighbours.js';
import { containersOf, lessPreStop } from './pod.js';

/** Knative's injected `preStop` hook holds the signal until its proxy has been quiet for this long. */
const QUIET_MS = 30_000;

/** Cloud Run uses Knative's YAML, and is told apart by its annotations or its file's path. */
function isForCloudRun(survey: Survey, resource: Tree): boolean {
  return (
    /run\.googleapis\.com\/|cloud\.googleapis\.com\/location/.test(JSON.stringify(resource)) ||
    /cloud-?run/i.test(survey.relative(resource.get('kind').at.file))
  );
}

export function isKnative(resource: Tree): boolean {
  return /^(serving\.knative\.dev|run\.googleapis\.com)\//.test(resource.get('apiVersion').text ?? '');
}

export function knativeWorkloads(survey: Survey, resource: Tree, neighbours: Neighbours): Workload[] {
  const { at } = resource.get('kind');
  const template = resource.get('spec', 'template');
  if (isForCloudRun(survey, resource)) {
    // A job has one more level. Cloud Run sends SIGTERM whatever the image asks for.
    const pod = template.get('spec', 'template').or(template);
    const workloads = containersOf(resource, pod, 'Cloud Run', cloudRunGrace(at), neighbours);
    return workloads.map((workload) => ({ ...workload, signal: 'SIGTERM', traffic: {} }));
  }
  const whole = readGrace({
    platform: 'Knative',
    field: template.get('spec', 'timeoutSeconds'),
    parse: seconds,
    fallback: { ms: 300_000, at },
  });
  const workloads = containersOf(resource, template, 'Knative', lessPreStop(whole, QUIET_MS), neighbours);
  return workloads.map((workload) => ({ ...workload, traffic: { drainsRequests: true } }));
}
