import { describe, expect, test } from 'vitest';
import { deployment, read, SERVICE } from './project.js';

function chart(template, values, more = {}) {
  return read({
    ...SERVICE,
    'chart/Chart.yaml': 'name: orders\n',
    'chart/values.yaml': values,
    'chart/templates/app.yaml': template,
    ...more,
  });
}

const FIELD = 'terminationGracePeriodSeconds';

describe('Helm', () => {
  // prettier-ignore
  test.each([
    ['a value', `${FIELD}: {{ .Values.grace }}`, 'a: 1\ngrace: 60', '60000 chart/values.yaml:2'],
    ['a default', `${FIELD}: {{ .Values.grace | default 20 }}`, 'a: 1', '20000 chart/templates/app.yaml:7'],
    ['a value that no template uses', '', `${FIELD}: 60`, '30000 default'],
    ['a false condition', `{{- if .Values.grace }}\n      ${FIELD}: 5\n      {{- end }}`, 'grace: null', '30000 default'],
    ['else if', `{{- if eq .Values.a "x" }}\n      ${FIELD}: 5\n      {{- else if not .Values.b }}\n      ${FIELD}: 6\n      {{- end }}`, 'a: y', '6000 chart/templates/app.yaml:10'],
    ['with', `{{- with .Values.pod }}\n      {{- toYaml . | nindent 6 }}\n      {{- end }}`, `pod:\n  ${FIELD}: 50`, '50000 chart/values.yaml:1'],
    ['a variable and arithmetic', `{{- $g := add .Values.drain 5 }}\n      ${FIELD}: {{ $g | int }}`, 'drain: 40', '45000 chart/templates/app.yaml:7'],
    ['a comment and an unknown function', `{{/* {{ end }} */}}\n      hostname: {{ randAlpha 5 }}`, '', '30000 default'],
  ])('%s', (_, pod, values, grace) => {
    expect(chart(deployment(pod), values)).toMatchObject({ summary: [`Helm server.js SIGTERM ${grace}`], gaps: [] });
  });

  test('named templates, ranges and a lifecycle from the values', () => {
    const container = `lifecycle: {{- toYaml .Values.lifecycle | nindent 12 }}
          env:
            {{- range $name, $value := .Values.env }}
            - { name: {{ $name }}, value: {{ $value | quote }} }
            {{- end }}`;
    const { summary, all } = chart(
      deployment('{{- include "pod" . | nindent 6 }}', container),
      'grace: 75\nenv: { DRAIN_MS: 5000 }\nlifecycle: { preStop: { exec: { command: [sleep, "10"] } } }',
      { 'chart/templates/_helpers.tpl': `{{- define "pod" -}}\n${FIELD}: {{ .Values.grace }}\n{{- end }}` },
    );
    expect(summary).toEqual(['Helm server.js SIGTERM 65000 chart/values.yaml:1']);
    expect(all[0].env.get('DRAIN_MS')).toBe('5000');
  });

  test('production values replace the defaults', () => {
    const { summary } = chart(deployment(`${FIELD}: {{ .Values.grace }}`), 'grace: 5', {
      'chart/values-prod.yaml': 'grace: 90',
    });
    expect(summary).toEqual(['Helm server.js SIGTERM 90000 chart/values-prod.yaml:1']);
  });

  test.each([
    ['{{ if .Values.a }}', /has no "end"/],
    [`${FIELD}: {{ lookup "a" }}`, /grace period is unknown/],
    [`{{ if .Capabilities.Has "a" }}${FIELD}: 5{{ end }}`, /condition that cannot be worked out/],
    ['{{ define "a" }}{{ include "a" . }}{{ end }}{{ include "a" . }}', /skipped/],
    ['{{- include "library.pod" . | nindent 6 }}', /grace period is unknown/],
  ])('%s gives a gap and no grace period', (pod, gap) => {
    const { all, gaps } = chart(deployment(pod), '');
    expect(all.filter(({ grace }) => grace)).toEqual([]);
    expect(gaps).toEqual([expect.stringMatching(gap)]);
  });
});

describe('the environments of a chart', () => {
  const environments = (files) =>
    chart(deployment(`${FIELD}: {{ .Values.pod.grace }}`), 'pod: { grace: 30 }', {
      'env/live.yaml': 'pod: { grace: 60 }',
      'env/trial.yaml': 'pod: { grace: 20 }',
      'env/dev.yaml': 'pod: { grace: 1 }',
      ...files,
    }).all.map(({ environment, grace }) => `${environment} ${grace?.ms}`);

  // prettier-ignore
  test.each([
    ['ship.sh', 'helm upgrade --install -n shop orders ./chart \\\n  -f env/trial.yaml --values=env/live.yaml', ['env/live.yaml 60000']],
    ['ship.sh', 'helm upgrade orders chart -f "env/$1.yaml"', ['env/live.yaml 60000', 'env/trial.yaml 20000']],
    ['Makefile', 'ship:\n\thelm upgrade orders chart -f env/$(STAGE).yaml', ['env/live.yaml 60000', 'env/trial.yaml 20000']],
    ['ship.sh', 'helm install orders chart -f env/live.yaml --set a=b,pod.grace=45', ['env/live.yaml 45000']],
    ['ship.sh', 'helm install orders chart -f /tmp/made.yaml', ['ship.sh undefined']],
    ['ship.sh', 'kind create cluster\nhelm install orders chart -f env/trial.yaml', ['undefined 30000']],
    ['chart/values-staging.yaml', 'pod: { grace: 9 }', ['undefined 30000', 'chart/values-staging.yaml 9000']],
    ['helmfile.yaml', 'releases:\n  - { name: orders, chart: ./chart, values: [env/live.yaml] }', ['env/live.yaml 60000']],
    ['skaffold.yaml', 'deploy:\n  helm:\n    releases: [{ name: a, chartPath: chart, valuesFiles: [env/trial.yaml] }]', ['env/trial.yaml 20000']],
    ['argo/a.yaml', 'kind: Application\nspec:\n  source:\n    path: chart\n    helm: { valueFiles: [../env/live.yaml] }', ['env/live.yaml 60000']],
    ['flux/a.yaml', 'kind: HelmRelease\nspec:\n  chart: { spec: { chart: ./chart } }\n  values: { pod: { grace: 50 } }', ['flux/a.yaml 50000']],
  ])('%s with %j', (file, text, expected) => {
    expect(environments({ [file]: text })).toEqual(expected);
  });
});

describe('Kustomize', () => {
  const base = {
    ...SERVICE,
    'base/kustomization.yaml': 'resources: [app.yaml]\n',
    'base/app.yaml': deployment(`${FIELD}: 10`),
  };
  const patch = `apiVersion: apps/v1\nkind: Deployment\nmetadata: { name: orders }\nspec: { template: { spec: { ${FIELD}: 80, containers: [{ name: app, env: [] }] } } }\n`;
  const operation = (name, op) =>
    `patches: [{ target: { name: "${name}" }, patch: '[{ op: ${op}, path: /spec/template/spec/${FIELD}, value: 70 }]' }]`;

  // prettier-ignore
  test.each([
    ['no patch', '', '10000 base/app.yaml:7'],
    ['a patch file', 'patches: [{ path: patch.yaml }]', '80000 live/patch.yaml:4'],
    ['the older field', 'patchesStrategicMerge: [patch.yaml]', '80000 live/patch.yaml:4'],
    ['a component', 'components: [../slow]', '80000 live/patch.yaml:4'],
    ['a JSON patch', operation('ord.*', 'replace'), '70000 live/kustomization.yaml:2'],
    ['a removal', operation('orders', 'remove'), '30000 default'],
    ["another resource's patch", operation('billing', 'replace'), '10000 base/app.yaml:7'],
    ['a replacement', `replacements: [{ targets: [{ select: { kind: Deployment }, fieldPaths: [spec.template.spec.${FIELD}] }] }]`, 'no grace'],
  ])('%s', (_, fields, grace) => {
    const { summary } = read({
      ...base,
      'live/kustomization.yaml': `resources: [../base]\n${fields}\n`,
      'live/patch.yaml': patch,
      'slow/kustomization.yaml': 'kind: Component\npatches: [{ path: ../live/patch.yaml }]\n',
    });
    expect(summary).toEqual([`Kubernetes server.js SIGTERM ${grace}`]);
  });

  test('a patch finds a resource by the name that a prefix gave it', () => {
    const files = {
      'base/kustomization.yaml': 'resources: [app.yaml]\nnamePrefix: shop-\n',
      'live/kustomization.yaml': `resources: [../base]\n${operation('shop-orders', 'replace')}`,
    };
    expect(read({ ...base, ...files }).all).toMatchObject([{ environment: 'live', grace: { ms: 70_000 } }]);
  });

  test('an overlay that another builds on counts if a pipeline applies it', () => {
    const files = {
      'trial/kustomization.yaml': 'resources: [../base]\n',
      'live/kustomization.yaml': `resources: [../trial]\n${operation('orders', 'replace')}`,
    };
    const environments = (more) => read({ ...base, ...files, ...more }).all.map(({ environment }) => environment);
    expect(environments({})).toEqual(['live']);
    expect(environments({ 'ship.sh': 'kubectl apply -k trial\n' })).toEqual(['live', 'trial']);
  });

  test('a development overlay does not count', () => {
    const files = { 'dev/kustomization.yaml': `resources: [../base]\n${operation('orders', 'replace')}` };
    expect(read({ ...base, ...files }).summary).toEqual(['Kubernetes server.js SIGTERM 10000 base/app.yaml:7']);
  });
});
