import { expect, test } from 'vitest';
import { deployment, read, SERVICE } from './project.js';

const graceOf = (seconds) => deployment(`terminationGracePeriodSeconds: ${seconds}`);
const graces = (files) => read({ ...SERVICE, ...files }).all.flatMap(({ grace }) => grace?.ms ?? []);

test.each(['dev-portal', 'build-service', 'ci-runner', 'local-delivery', 'site-build', 'clock'])(
  'a manifest called %s.yaml counts beside another',
  (name) => {
    expect(graces({ 'k8s/api.yaml': graceOf(60), [`k8s/${name}.yaml`]: graceOf(45) })).toEqual([60_000, 45_000]);
  },
);

test.each(['k8s/ab-test.yaml', 'k8s/orders-dev.yaml', 'k8s/test-runner/deployment.yaml'])(
  '%s counts only if no plainly named file deploys the program',
  (file) => {
    expect(graces({ [file]: graceOf(45) })).toEqual([45_000]);
    expect(graces({ [file]: graceOf(45), 'k8s/api.yaml': graceOf(60) })).toEqual([60_000]);
  },
);

test.each(['k8s/dev/api.yaml', 'k8s/api.local.yaml', 'test/api.yaml'])('%s does not count', (file) => {
  expect(graces({ [file]: graceOf(45) })).toEqual([]);
});

test.each(['services/test-runner', 'apps/local'])('the Dockerfile of a package in %s counts', (folder) => {
  const files = Object.fromEntries(Object.entries(SERVICE).map(([name, text]) => [`${folder}/${name}`, text]));
  expect(read(files).entries).toEqual([`${folder}/server.js`]);
});

test.each([
  ['Dockerfile.dev-portal', '', ['server.js']],
  ['Dockerfile', ' AS devices', ['server.js']],
  ['Dockerfile', ' AS dev', []],
  ['Dockerfile.api-dev', '', []],
])('%s%s runs %j', (name, stage, entries) => {
  const files = { ...SERVICE, Dockerfile: undefined, [name]: SERVICE.Dockerfile.replace('-slim', `-slim${stage}`) };
  expect(read(files).entries).toEqual(entries);
});

test('a JSON manifest counts under any name, even in a service called translations', () => {
  const pod = { terminationGracePeriodSeconds: 45, containers: [{ name: 'app', image: 'orders' }] };
  const manifest = { apiVersion: 'v1', kind: 'Pod', metadata: { name: 'orders' }, spec: pod };
  expect(graces({ 'ops/translations/pod.json': JSON.stringify(manifest) })).toEqual([45_000]);
});

test('a manifest that is too large is a gap, and other large YAML is not', () => {
  const padding = `# ${'x'.repeat(3 * 2 ** 20)}\n`;
  const { gaps } = read({ ...SERVICE, 'all.yaml': padding + graceOf(45), 'openapi.yaml': padding });
  expect(gaps).toEqual([expect.stringMatching(/^all\.yaml:1 .*larger than the limit/)]);
});

test('a start script that is too long to follow is a gap', () => {
  const script = `#!/bin/sh\n${'A=1\n'.repeat(5001)}exec node server.js\n`;
  const { gaps } = read({ ...SERVICE, Dockerfile: undefined, Procfile: 'web: ./run.sh', 'run.sh': script });
  expect(gaps).toEqual([expect.stringContaining('more than 5000 commands')]);
});
