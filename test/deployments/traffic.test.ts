import { describe, expect, test } from 'vitest';
import { deployment, read, SERVICE } from './project.js';

const labelled = (container = '') =>
  deployment('', container).replace(
    '  template:\n',
    '  template:\n    metadata: { labels: { app: orders, tier: web } }\n',
  );
const service = (spec: string, metadata = '') =>
  `apiVersion: v1\nkind: Service\nmetadata: { name: front, ${metadata} }\nspec: { ports: [{ port: 80 }], ${spec} }\n`;
const only = (files: Record<string, string | undefined>) => {
  const { all, place } = read({ ...SERVICE, ...files });
  expect(all).toHaveLength(1);
  return { ...all[0], route: all[0].lateRouter && place(all[0].lateRouter.at) };
};

describe('a Service routes to a pod', () => {
  test.each([
    ['that it selects', service('selector: { app: orders }'), 'k8s/front.yaml:2'],
    ['not if one label differs', service('selector: { app: orders, tier: jobs }'), undefined],
    ['not without a selector', service(''), undefined],
    ['not if it is headless', service('selector: { app: orders }, clusterIP: None'), undefined],
  ])('%s', (_, front, route) => {
    expect(only({ 'k8s/app.yaml': labelled(), 'k8s/front.yaml': front }).route).toBe(route);
  });

  test('not from another namespace', () => {
    const app = labelled().replace('name: orders', 'name: orders, namespace: shop');
    const front = service('selector: { app: orders }', 'namespace: other');
    expect(only({ 'app.yaml': app, 'front.yaml': front }).route).toBeUndefined();
  });

  test("not if the port is a sidecar's", () => {
    const app = `${labelled()}        - { name: proxy, image: nginx, ports: [{ containerPort: 80 }] }\n`;
    expect(only({ 'app.yaml': app, 'front.yaml': service('selector: { app: orders }') }).route).toBeUndefined();
  });

  test('in a chart', () => {
    const files = {
      'chart/Chart.yaml': 'name: orders\n',
      'chart/templates/app.yaml': labelled(),
      'chart/templates/front.yaml': service('selector: { app: {{ .Chart.Name }} }'),
    };
    expect(only(files).route).toBe('chart/templates/front.yaml:2');
  });

  test("by a kustomization's labels", () => {
    const files = {
      'kustomization.yaml': 'resources: [app.yaml, front.yaml]\ncommonLabels: { app: orders }\n',
      'app.yaml': deployment(),
      'front.yaml': service(''),
    };
    expect(only(files).route).toBe('front.yaml:2');
  });
});

test.each([
  ['sleep: { seconds: 5 }', true, false, 25_000, 'SIGTERM'],
  ['exec: { command: [/bin/sleep, "5"] }', true, false, 25_000, 'SIGTERM'],
  ['exec: { command: [sh, -c, "kill -TERM 1; sleep 20"] }', false, false, 30_000, 'SIGTERM'],
  ['exec: { command: [sh, -c, "sleep 5 && pkill -INT node && sleep 20"] }', true, false, 25_000, 'SIGINT'],
  ['exec: { command: [sh, -c, "curl localhost/drain; sleep 5"] }', true, true, 25_000, 'SIGTERM'],
  ['httpGet: { path: /drain, port: 80 }', true, true, 30_000, 'SIGTERM'],
])('preStop with %s', (hook, delaysSignal, mayDrain, ms, signal) => {
  expect(only({ 'app.yaml': deployment('', `lifecycle: { preStop: { ${hook} } }`) })).toMatchObject({
    preStop: { delaysSignal, mayDrain },
    grace: { ms },
    signal,
  });
});

test.each([
  ['the list form', {}, true],
  ['a shell that stays', { Dockerfile: 'FROM node\nCOPY . .\nCMD node server.js' }, false],
  ['a shell that gives way', { Dockerfile: 'FROM node:22-alpine\nCOPY . .\nCMD node server.js' }, true],
  ['an init process', { 'compose.yaml': 'services:\n  a: { build: ., init: true }\n' }, false],
  ['a shared process namespace', { 'app.yaml': deployment('shareProcessNamespace: true') }, false],
  ['no container', { Dockerfile: undefined, Procfile: 'web: exec node server.js' }, false],
])('whether Node is process 1 with %s', (_, files, isProcessOne) => {
  expect(only(files).isProcessOne).toBe(isProcessOne);
});
