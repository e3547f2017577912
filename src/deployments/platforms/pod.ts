import type { Grace } from '../deployment.js';
import { readGrace, signalNamed, variablesOf } from '../fields.js';
import { seconds } from '../formats/durations.js';
import { UNKNOWN, type Tree } from '../formats/tree.js';
import type { Survey } from '../survey.js';
import type { Command, Workload } from '../workload.js';

/** The kubelet always leaves the process this long, however long the `preStop` hook took. */
export const KUBELET_FLOOR_MS = 2000;

export type ConfigMaps = (name: string) => Tree | undefined;

function environmentOf(container: Tree, configMaps: ConfigMaps): Map<string, string> {
  const dataOf = (reference: Tree): Tree | undefined =>
    reference.exists ? configMaps(reference.get('name').text ?? '')?.get('data') : undefined;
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
  return new Map([...whole, ...single]);
}

/** The part of a `preStop` hook that is known to take time. Whatever else it does can only shorten the grace further. */
function preStopMs(container: Tree): number {
  const hook = container.get('lifecycle', 'preStop');
  const script = hook.get('exec', 'command').texts.join(' ');
  const sleeps = /\b(while|until|for|if)\b/.test(script)
    ? []
    : [...script.matchAll(/\bsleep\s+([\d.]+)([sm]?)(?![\w.])/g)];
  const slept = sleeps.reduce(
    (total, [, amount, unit]) => total + (seconds(amount!) ?? 0) * (unit === 'm' ? 60 : 1),
    0,
  );
  return seconds(hook.get('sleep', 'seconds').text ?? '') ?? slept;
}

function lessPreStop(grace: Grace | undefined, container: Tree): Grace | undefined {
  const sleep = preStopMs(container);
  return grace?.ms && sleep ? { ...grace, ms: Math.max(grace.ms - sleep, KUBELET_FLOOR_MS), preStopMs: sleep } : grace;
}

/** The workloads of a pod: its containers and its sidecars. */
export function containersOf(
  resource: Tree,
  pod: Tree,
  platform: string,
  grace: Grace | undefined,
  configMaps: ConfigMaps,
): Workload[] {
  const sidecars = pod.get('initContainers').items.filter((each) => each.get('restartPolicy').text === 'Always');
  return [...pod.get('containers').items, ...sidecars].flatMap((container) => {
    // Without an image this is a patch, which says nothing of the fields that it leaves out.
    if (container.get('image').value === undefined) return [];
    const env = environmentOf(container, configMaps);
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
      grace: lessPreStop(grace, container),
      signal: signalNamed(container.get('lifecycle', 'stopSignal').text, 'image'),
      env,
      runs: {
        kind: 'container',
        image: container.get('image').text,
        entrypoint: command(container.get('command')),
        args: command(container.get('args')),
        workdir: container.get('workingDir').text,
      },
    };
  });
}

const POD_PATHS: readonly (readonly [RegExp, readonly string[]])[] = [
  [/^Pod$/, ['spec']],
  [/^CronJob$/, ['spec', 'jobTemplate', 'spec', 'template', 'spec']],
  [
    /^(Deployment(Config)?|StatefulSet|DaemonSet|ReplicaSet|ReplicationController|Job|Rollout)$/,
    ['spec', 'template', 'spec'],
  ],
];

export function podWorkloads(survey: Survey, resource: Tree, platform: string, configMaps: ConfigMaps): Workload[] {
  const [, keys] = POD_PATHS.find(([kind]) => kind.test(resource.get('kind').text ?? '')) ?? [];
  if (!keys) return [];
  const pod = resource.get(...keys);
  const fallback = { ms: 30_000, at: resource.get('kind').at };
  const grace = readGrace(survey, {
    platform: 'Kubernetes',
    field: pod.get('terminationGracePeriodSeconds'),
    parse: seconds,
    fallback,
  });
  return containersOf(resource, pod, platform, grace, configMaps);
}
