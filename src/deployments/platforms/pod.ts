import { readGrace, signalNamed, variablesOf } from '../fields.js';
import { seconds } from '../formats/durations.js';
import { UNKNOWN, type Tree } from '../formats/tree.js';
import { isRead } from '../grace.js';
import type { Command, GraceReading, Workload } from '../workload.js';
import { configMapOf, routerOf, type Neighbours } from './neighbours.js';
import { preStopOf } from './pre-stop.js';

/** The kubelet always leaves the process this long, however long the `preStop` hook took. */
const KUBELET_FLOOR_MS = 2000;

function environmentOf(container: Tree, resource: Tree, neighbours: Neighbours): Map<string, string> {
  const dataOf = (reference: Tree): Tree | undefined =>
    reference.exists ? configMapOf(neighbours, resource, reference.get('name').text ?? '')?.get('data') : undefined;
  const whole = container.get('envFrom').items.flatMap((source) => {
    const data = dataOf(source.get('configMapRef'));
    return data
      ? variablesOf(data).map(([name, value]) => [(source.get('prefix').text ?? '') + name, value] as const)
      : [];
  });
  const single = container.get('env').items.map((item) => {
    const reference = item.get('valueFrom', 'configMapKeyRef');
    const value = item.get('value').text ?? dataOf(reference)?.get(reference.get('key').text ?? '').text;
    return [item.get('name').text ?? UNKNOWN, value ?? UNKNOWN] as const;
  });
  // Libraries tell by this variable that they run in a pod.
  return new Map([['KUBERNETES_SERVICE_HOST', 'kubernetes'], ...whole, ...single]);
}

export function lessPreStop(grace: GraceReading, sleep = 0): GraceReading {
  return isRead(grace) && grace.ms && sleep
    ? { ...grace, ms: Math.max(grace.ms - sleep, KUBELET_FLOOR_MS), preStopMs: sleep }
    : grace;
}

/** The workloads of a pod, or of a template for one: its containers and its sidecars. */
export function containersOf(
  resource: Tree,
  template: Tree,
  platform: string,
  grace: GraceReading,
  neighbours: Neighbours,
): Workload[] {
  const pod = template.get('spec');
  const sidecars = pod.get('initContainers').items.filter((each) => each.get('restartPolicy').text === 'Always');
  return [...pod.get('containers').items, ...sidecars].flatMap((container) => {
    // Without an image this is a patch, which says nothing of the fields that it leaves out.
    if (container.get('image').value === undefined) return [];
    const env = environmentOf(container, resource, neighbours);
    const preStop = preStopOf(container);
    const command = (field: Tree): Command | undefined =>
      field.exists
        ? {
            at: field.at,
            words: field.texts.map((word) => word.replace(/\$\((\w+)\)/g, (all, name: string) => env.get(name) ?? all)),
          }
        : undefined;
    return {
      platform,
      name: resource.get('metadata', 'name').text ?? container.get('name').text ?? platform,
      at: resource.get('kind').at,
      grace: lessPreStop(grace, preStop?.ms),
      signal: preStop?.signal ?? signalNamed(container.get('lifecycle', 'stopSignal').text, 'image'),
      env,
      isOneOff: /^(Cron)?Job$/.test(resource.get('kind').text ?? ''),
      traffic: { preStop, lateRouter: routerOf(neighbours, resource, template, container) },
      runs: {
        kind: 'container',
        image: container.get('image').text,
        entrypoint: command(container.get('command')),
        args: command(container.get('args')),
        workdir: container.get('workingDir').text,
        sharesProcesses: ['shareProcessNamespace', 'hostPID'].some((key) => pod.get(key).text === 'true'),
      },
    };
  });
}

/** Kinds that describe pods without running any. */
const NOT_RUN = /^(CustomResourceDefinition|ConfigMap|\w*Template|\w*Policy)$/;

/** The pod templates of a resource. Custom kinds keep theirs at any depth, but under the name that Kubernetes uses. */
function templatesIn(tree: Tree): Tree[] {
  return tree.entries.flatMap(([key, child]) =>
    /^(pod)?template$/i.test(key) && child.get('spec', 'containers').items.length > 0 ? child : templatesIn(child),
  );
}

export function podWorkloads(resource: Tree, platform: string, neighbours: Neighbours): Workload[] {
  const { text: kind, at } = resource.get('kind');
  if (kind === undefined || NOT_RUN.test(kind)) return [];
  return (kind === 'Pod' ? [resource] : templatesIn(resource.get('spec'))).flatMap((template) => {
    const grace = readGrace({
      platform: 'Kubernetes',
      field: template.get('spec', 'terminationGracePeriodSeconds'),
      parse: seconds,
      fallback: { ms: 30_000, at },
    });
    return containersOf(resource, template, platform, grace, neighbours);
  });
}
