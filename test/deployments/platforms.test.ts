import { describe, expect, test } from 'vitest';
import { deployment, read, SERVICE } from './project.js';

const knative = (metadata, pod = '') =>
  `apiVersion: serving.knative.dev/v1\nkind: Service\nmetadata: { name: a, ${metadata} }\nspec:\n  template:\n    spec:\n      ${pod}\n      containers: [{ image: orders }]\n`;
const unit = (lines) =>
  `[Unit]\nDescription=Orders\n\n[Service]\nWorkingDirectory=/opt/orders\nExecStart=/usr/bin/node \\\n  server.js\n${lines}\n`;
const compose = (fields) => `services:\n  app:\n    build: .\n    ${fields}\n`;

// prettier-ignore
const CASES = [
  ['Kubernetes default', { 'k8s/app.yaml': deployment() }, ['Kubernetes server.js SIGTERM 30000 default']],
  ['Kubernetes quoted number', { 'k8s/app.yaml': deployment('terminationGracePeriodSeconds: "45"') }, ['Kubernetes server.js SIGTERM 45000 k8s/app.yaml:7']],
  ['Kubernetes second document', { 'k8s/app.yaml': `kind: Service\n---\n${deployment('terminationGracePeriodSeconds: 5')}---\n` }, ['Kubernetes server.js SIGTERM 5000 k8s/app.yaml:9']],
  ['preStop command', { 'k8s/app.yaml': deployment('', 'lifecycle: { preStop: { exec: { command: [sh, -c, "touch /tmp/a; sleep 10"] } } }') }, ['Kubernetes server.js SIGTERM 20000 default']],
  ['preStop floor', { 'k8s/app.yaml': deployment('', 'lifecycle: { preStop: { sleep: { seconds: 30 } } }') }, ['Kubernetes server.js SIGTERM 2000 default']],
  ["a probe's grace", { 'k8s/app.yaml': deployment('', 'livenessProbe: { terminationGracePeriodSeconds: 1 }') }, ['Kubernetes server.js SIGTERM 30000 default']],
  ['Pod', { 'pod.yaml': 'apiVersion: v1\nkind: Pod\nspec:\n  terminationGracePeriodSeconds: 7\n  containers: [{ image: orders }]\n' }, ['Kubernetes server.js SIGTERM 7000 pod.yaml:4']],
  ['CronJob', { 'job.yaml': 'apiVersion: batch/v1\nkind: CronJob\nspec: { jobTemplate: { spec: { template: { spec: { containers: [{ image: orders }] } } } } }\n' }, ['Kubernetes server.js SIGTERM 30000 default']],
  ['a custom kind', { 'job.yaml': 'apiVersion: keda.sh/v1alpha1\nkind: ScaledJob\nspec: { jobTargetRef: { template: { spec: { containers: [{ image: orders }] } } } }\n' }, ['Kubernetes server.js SIGTERM 30000 default']],
  ['Cloud Run with STOPSIGNAL', { Dockerfile: `${SERVICE.Dockerfile}STOPSIGNAL SIGINT\n`, 'cloudrun.yaml': knative('') }, ['Cloud Run server.js SIGTERM 10000 default']],
  ['Knative', { 'service.yaml': knative('', 'timeoutSeconds: 90') }, ['Knative server.js SIGTERM 60000 service.yaml:7']],
  ['Cloud Run YAML', { 'service.yaml': knative('annotations: { run.googleapis.com/ingress: all }', 'timeoutSeconds: 90') }, ['Cloud Run server.js SIGTERM 10000 default']],
  ['gcloud', { 'ship.sh': 'docker build -t "$IMAGE" .\ngcloud run deploy orders \\\n  --image "$IMAGE"\n' }, ['Cloud Run server.js SIGTERM 10000 default']],
  ['Cloud Run action', { '.github/workflows/ship.yml': 'jobs:\n  a:\n    steps:\n      - uses: google-github-actions/deploy-cloudrun@v2\n        with: { service: a, source: . }\n' }, ['Cloud Run server.js SIGTERM 10000 default']],
  ['Cloud Build', { 'cloudbuild.yaml': "steps:\n  - args: ['run', 'deploy', 'a', '--image', 'gcr.io/$PROJECT_ID/orders']\n" }, ['Cloud Run server.js SIGTERM 10000 default']],
  ['Compose default', { 'compose.yaml': compose('') }, ['Compose server.js SIGTERM 10000 default']],
  ['Compose by another name', { 'api.yml': compose('') }, ['Compose server.js SIGTERM 10000 default']],
  ['Compose fields', { 'compose.yaml': compose('stop_grace_period: 1m30s\n    stop_signal: SIGINT') }, ['Compose server.js SIGINT 90000 compose.yaml:4']],
  ['Compose anchor', { 'compose.yaml': `x-a: &a\n  stop_grace_period: 20s\n${compose('<<: *a')}` }, ['Compose server.js SIGTERM 20000 compose.yaml:2']],
  ['Compose variable default', { 'compose.yaml': compose('stop_grace_period: ${A:-${B:-25s}}') }, ['Compose server.js SIGTERM 25000 compose.yaml:4']],
  ['Compose .env', { 'compose.yaml': compose('stop_grace_period: ${A:-25s}'), '.env': 'A=40s\n' }, ['Compose server.js SIGTERM 40000 compose.yaml:4']],
  ['Compose override', { 'compose.yaml': compose('stop_grace_period: 5s'), 'compose.override.yaml': 'services:\n  app:\n    stop_grace_period: 50s\n' }, ['Compose server.js SIGTERM 50000 compose.override.yaml:3']],
  ['Compose !reset', { 'compose.yaml': compose('stop_grace_period: 5s'), 'compose.prod.yaml': 'services:\n  app:\n    stop_grace_period: !reset null\n' }, ['Compose server.js SIGTERM 10000 default']],
  ['Compose override for development', { 'compose.yaml': compose(''), 'compose.override.yaml': 'services:\n  app:\n    volumes: [".:/app"]\n' }, ['Compose server.js SIGTERM 10000 default']],
  ['Compose extends', { 'compose.yaml': compose('extends: { file: parts/common.yml, service: base }'), 'parts/common.yml': 'services:\n  base:\n    stop_grace_period: 35s\n' }, ['Compose server.js SIGTERM 35000 parts/common.yml:3']],
  ['Compose include', { 'compose.yaml': 'include: [app.yml]\n', 'app.yml': compose('') }, ['Compose server.js SIGTERM 10000 default']],
  ['bare Dockerfile', { Dockerfile: `${SERVICE.Dockerfile}STOPSIGNAL 2\n` }, ['Docker server.js SIGINT no grace']],
  ['ECS', { 'task-definition.json': '{ "containerDefinitions": [\n{ "name": "a", "image": "<IMAGE>",\n"stopTimeout": 60 }] }' }, ['ECS server.js SIGTERM 60000 task-definition.json:3']],
  ['ECS under any name', { 'ops/api.json': '{ "containerDefinitions": [\n{ "name": "a", "image": "<IMAGE>",\n"stopTimeout": 60 }] }' }, ['ECS server.js SIGTERM 60000 ops/api.json:3']],
  ['Fly default', { 'fly.toml': 'app = "a"\n[[http_service.checks]]\ngrace_period = "1s"\n' }, ['Fly.io server.js SIGINT 5000 default']],
  ['Fly processes', { 'fly.toml': 'kill_signal = "SIGTERM"\nkill_timeout = "1m"\n[processes]\nweb = "node server.js"\njobs = "node worker.js"\n' }, ['Fly.io server.js SIGTERM 60000 fly.toml:2', 'Fly.io worker.js SIGTERM 60000 fly.toml:2']],
  ['Fly in YAML, beside its workflow', { 'fly.yaml': 'app: a\nkill_timeout: 20s\n', '.github/workflows/fly.yml': 'on: push\n' }, ['Fly.io server.js SIGINT 20000 fly.yaml:2']],
  ['tsx watch', { 'k8s/app.yaml': deployment('', 'command: [tsx, watch, server.js]') }, ['Kubernetes server.js SIGTERM 5000 default']],
  ["supervisord's includes", { Dockerfile: 'FROM node\nCOPY . /app\nCOPY run/ /etc/programs/\nCMD ["supervisord", "-c", "/app/main.conf"]\n', 'main.conf': '[supervisord]\n[include]\nfiles = /etc/programs/*.conf\n', 'run/a.conf': '[program:a]\ncommand=node /app/worker.js\nstopwaitsecs=60\n', 'k8s/app.yaml': deployment() }, ['Kubernetes worker.js SIGTERM 30000 default']],
  ["Debian's supervisord", { Dockerfile: 'FROM node\nCOPY . /app\nCOPY a.conf /etc/supervisor/conf.d/\nCMD ["supervisord"]\n', 'a.conf': '[program:a]\ncommand=node /app/worker.js\n', 'k8s/app.yaml': deployment() }, ['Kubernetes worker.js SIGTERM 10000 default']],
  ['heroku.yml', { 'heroku.yml': 'build:\n  docker:\n    web: Dockerfile\n' }, ['Heroku server.js SIGTERM 30000 default']],
  ['Render with Docker', { 'render.yaml': 'services:\n  - { type: web, runtime: docker, maxShutdownDelaySeconds: 9 }\n' }, ['Render server.js SIGTERM 9000 render.yaml:2']],
  ['Railway', { 'railway.json': '{ "deploy": { "drainingSeconds": "15" } }' }, ['Railway server.js SIGTERM 15000 railway.json:1']],
  ['pm2-runtime', { Dockerfile: 'FROM node\nCOPY . .\nCMD ["pm2-runtime", "ecosystem.config.json"]\n', 'ecosystem.config.json': '{ "apps": [{ "script": "worker.js", "kill_timeout": 60000 }] }', 'k8s/app.yaml': deployment() }, ['Kubernetes worker.js SIGINT 30000 default']],
  ['supervisord in an image', { Dockerfile: 'FROM node\nCOPY . /app\nCOPY run.conf /etc/supervisord.conf\nCMD ["supervisord"]\n', 'run.conf': '[program:a]\ncommand=node /app/worker.js\n', 'k8s/app.yaml': deployment() }, ['Kubernetes worker.js SIGTERM 10000 default']],
  ...[
    ['systemd default', { 'a.service': unit('') }, ['systemd server.js SIGTERM 90000 default']],
    ['systemd fields', { 'a.service': unit('TimeoutStopSec=1min 5s\nKillSignal=SIGINT') }, ['systemd server.js SIGINT 65000 a.service:8']],
    ['systemd drop-in', { 'a.service': unit('TimeoutStopSec=5'), 'a.service.d/b.conf': '[Service]\nTimeoutSec=20\n' }, ['systemd server.js SIGTERM 20000 a.service.d/b.conf:2']],
    ['systemd infinity', { 'a.service': unit('TimeoutStopSec=infinity') }, ['systemd server.js SIGTERM no grace']],
    ['PM2 default', { 'ecosystem.config.js': "module.exports = { apps: [{ script: './server.js' }] };" }, ['PM2 server.js SIGINT 1600 default']],
    ['PM2 computed', { 'ecosystem.config.cjs': "const shared = {\n kill_timeout: Number(process.env.T) || 8 * 1000 };\nconst app = (name) => ({ ...shared, script: `${name}.js` });\nprocess.exit(1);\nmodule.exports = { apps: [app('worker')] };" }, ['PM2 worker.js SIGINT 8000 ecosystem.config.cjs:2']],
    ['PM2 false behind ??', { 'ecosystem.config.js': "const options = { byMessage: false };\nmodule.exports = { apps: [{ script: 'server.js', shutdown_with_message: options.byMessage ?? true }] };" }, ['PM2 server.js SIGINT 1600 default']],
    ['PM2 YAML', { 'process.yml': 'apps:\n  - script: npm\n    args: start\n    kill_timeout: 3000\n' }, ['PM2 server.js SIGINT 3000 process.yml:4']],
    ['Procfile', { Procfile: '# Dynos\nweb: npm start\nrelease: node worker.js\nwatch: node --watch worker.js\n' }, ['Heroku server.js SIGTERM 30000 default']],
    ['Render', { 'render.yaml': 'services:\n  - type: worker\n    startCommand: node worker.js\n    maxShutdownDelaySeconds: 120\n' }, ['Render worker.js SIGTERM 120000 render.yaml:4']],
    ['Render, ungrouped', { 'render.yaml': 'ungrouped:\n  services:\n    - { type: web, startCommand: node worker.js, maxShutdownDelaySeconds: 9 }\n    - { type: web, runtime: python }\n' }, ['Render worker.js SIGTERM 9000 render.yaml:3']],
    ['Railway environments', { 'railway.toml': '[deploy]\nstartCommand = "node worker.js"\ndrainingSeconds = 30\n[environments.staging.deploy]\ndrainingSeconds = 5\n' }, ['Railway worker.js SIGTERM 30000 railway.toml:3', 'Railway worker.js SIGTERM 5000 railway.toml:5']],
    ['systemd argv[0]', { 'a.service': '[Service]\nExecStart=-@/usr/bin/node orders /opt/orders/worker.js\n' }, ['systemd worker.js SIGTERM 90000 default']],
    ['systemd stop command', { 'a.service': unit('ExecStop=/bin/kill -HUP $MAINPID') }, ['systemd server.js SIGTERM 90000 default']],
    ['systemd with no kill', { 'a.service': unit('TimeoutStopSec=5\nSendSIGKILL=no') }, ['systemd server.js SIGTERM no grace']],
    ['supervisord', { 'supervisord.conf': '[program:a]\ncommand=node\n  worker.js\nstopwaitsecs=25 ; seconds\nstopsignal=INT\n' }, ['supervisord worker.js SIGINT 25000 supervisord.conf:4']],
  ].map(([name, files, expected]) => [name, { Dockerfile: undefined, ...files }, expected]),
];

describe.each(CASES)('%s', (_, files, summary) => {
  test('gives its grace period and signal', () => {
    expect(read({ ...SERVICE, ...files })).toMatchObject({ summary, gaps: [] });
  });

  test('reads the same with a BOM and CRLF', () => {
    const saved = Object.entries({ ...SERVICE, ...files }).map(([name, text]) => [
      name,
      text && `\uFEFF${text.replaceAll('\n', '\r\n')}`,
    ]);
    expect(read(Object.fromEntries(saved))).toMatchObject({ summary, gaps: [] });
  });
});

test.each([
  ['its name', { 'docker-compose.dev.yml': compose('') }],
  ['its folder', { 'e2e/compose.yaml': 'services:\n  app:\n    build: ..\n' }],
  ['a watch command', { 'compose.yaml': compose('command: npx nodemon server.js') }],
  ['mounted source', { 'compose.yaml': compose('volumes: ["./:/app"]') }],
])('Compose for development, by %s, does not count', (_, files) => {
  expect(read({ ...SERVICE, ...files }).summary).toEqual(['Docker server.js SIGTERM no grace']);
});

test('env holds the literal values of the image, the manifest and the command', () => {
  const { all } = read({
    ...SERVICE,
    Dockerfile: 'FROM node\nARG V=1\nENV A=$V B="two words" C=image SECRET=image\nCOPY . .\nCMD D=4 node server.js\n',
    'k8s/config.yaml': 'apiVersion: v1\nkind: ConfigMap\nmetadata: { name: shared }\ndata: { E: "5" }\n',
    'k8s/app.yaml': deployment(
      '',
      'envFrom: [{ configMapRef: { name: shared } }]\n          env: [{ name: C, value: "3" }, { name: SECRET, valueFrom: { secretKeyRef: {} } }]',
    ),
  });
  expect(Object.fromEntries(all[0].env)).toMatchObject({ A: '1', B: 'two words', C: '3', D: '4', E: '5' });
  expect([...all[0].env.keys()].sort()).toEqual(['A', 'B', 'C', 'D', 'E', 'KUBERNETES_SERVICE_HOST', 'SECRET']);
  expect(all[0].env.get('SECRET')).toBeUndefined();
});

test.each([
  [{ 'compose.yaml': compose('environment: [A=1, B]\n    env_file: app.env'), 'app.env': 'A=0\nC=3\n' }],
  [{ 'a.service': unit('Environment="A=1" C=3') }],
  [
    {
      'a.service': unit('EnvironmentFile=-/opt/orders/app.env\nEnvironment=B=2\nEnvironment=\nEnvironment=A=0 C=3'),
      'app.env': 'A=1\n',
    },
  ],
  [
    {
      'a.conf': '[supervisord]\nenvironment=A=0,C=3\n[include]\nfiles=more/*.ini\n',
      'more/b.ini': '[program:a]\ncommand=node ../server.js\nenvironment=A=1\n',
    },
  ],
  [
    {
      'render.yaml':
        'envVarGroups: [{ name: g, envVars: [{ key: A, value: 0 }, { key: C, value: 3 }] }]\nservices: [{ type: web, envVars: [{ key: A, value: 1 }, { fromGroup: g }] }]\n',
    },
  ],
  [{ 'a.conf': '[program:a]\ncommand=node server.js\nenvironment=A="1",B="%(ENV_B)s",\n  C=3\n' }],
  [{ 'pm2.json': '{ "script": "server.js", "env": { "A": 0, "C": 3 }, "env_production": { "A": 1 } }' }],
])('env is read from %j', (files) => {
  expect(Object.fromEntries(read({ ...SERVICE, ...files }).all[0].env)).toEqual({ A: '1', C: '3' });
});

describe('what cannot be read is a gap, and the rest goes on', () => {
  const aliases = Array.from({ length: 12 }, (_, n) => `a${n + 1}: &a${n + 1} [${Array(9).fill(`*a${n}`)}]`).join('\n');
  // prettier-ignore
  test.each([
    ['compose.yaml', 'services:\n  a: [\n', /^compose.yaml:\d .*not valid YAML/],
    ['compose.yaml', `a0: &a0 x\n${aliases}\nservices: {}\n`, /aliases expand past the limit/],
    ['compose.yaml', 'services: &a\n  b: *a\n', /alias \*a has no anchor before it/],
    ['compose.yaml', `services: ${'['.repeat(20_000)}${']'.repeat(20_000)}`, /^compose.yaml:1 .*skipped/],
    ['compose.yaml', 'services:\n  a: { extends: b }\n  b: { extends: a }\n', /extends it in turn/],
    ['compose.yaml', compose('stop_grace_period: soon'), /^compose.yaml:4 .*"soon" is not a duration.*\[grace\]$/],
    ['compose.yaml', compose('stop_grace_period: ${GRACE}'), /set elsewhere.*\[grace\]$/],
    ['fly.toml', 'app = "a"\nkill_timeout = = 3\n', /^fly.toml:2 .*not valid TOML/],
    ['task.json', '{ "containerDefinitions": [ }', /not valid JSON/],
    ['a.service', '[Service]\nwhat\n', /^a.service:2 .*neither a section nor a setting/],
    ['ecosystem.config.js', 'module.exports = { script: ', /not valid JavaScript/],
    ['ecosystem.config.js', "module.exports = { apps: [{ script: 'server.js', ...require('./x') }] };", /grace period is unknown/],
    ['ecosystem.config.js', 'const f = () => f(); module.exports = { script: f() };', /past the limit/],
    ['kustomization.yaml', 'resources: [., .]\n', /includes itself/],
    ['render.yaml', 'services: [{ type: web }]\n', /dashboard can set it, unless `maxShutdownDelaySeconds`.*\[grace\]$/],
    ['railway.json', '{}', /dashboard can set it, unless `deploy.drainingSeconds`.*\[grace\]$/],
  ])('%s %#', (file, text, gap) => {
    const { summary, gaps } = read({ ...SERVICE, Procfile: 'web: node worker.js', 'app.json': '{}', [file]: text });
    expect(summary).toContain('Heroku worker.js SIGTERM 30000 default');
    expect(gaps).toContainEqual(expect.stringMatching(gap));
  });
});

test('takes no default from Compose beside a manifest that could not be read', () => {
  const files = { ...SERVICE, 'compose.yaml': compose(''), 'k8s.yaml': 'apiVersion: v1\ncontainers: [\n' };
  expect(read(files).summary).toEqual(['Compose server.js SIGTERM no grace']);
});
