import { describe, expect, test } from 'vitest';
import { project } from '../audit/project.js';
import { deployment, SERVICE } from './project.js';

const LISTEN =
  "import http from 'node:http';\nconst server = http.createServer((_, response) => response.end()).listen(80);\n";
const draining = (ms: string, method = 'once', guard = '') => `${LISTEN}let isStopping = false;
process.${method}('SIGTERM', () => {
  ${guard}
  isStopping = true;
  setTimeout(() => {
    console.error('drain timed out');
    process.exit(1);
  }, ${ms}).unref();
  server.close(() => process.exit(0));
});
`;
const EXITING = `${LISTEN}process.once('SIGTERM', () => process.exit(0));\n`;

async function audit(files: Record<string, string>) {
  const { findings, gaps } = await project({ ...SERVICE, ...files }).json();
  return {
    findings: findings.map(({ rule, message }) => `${rule}: ${message}`),
    gaps: gaps.map(({ reason }) => reason),
  };
}

const CLEAN = { findings: [], gaps: [] };
const finding = (pattern: RegExp) => ({ findings: [expect.stringMatching(pattern)], gaps: [] });
const gap = (pattern: RegExp) => ({ findings: [], gaps: [expect.stringMatching(pattern)] });

describe('each environment has its own variables and grace period', () => {
  const environments = (liveMs: number) => ({
    'server.js': draining('Number(process.env.DRAIN_MS ?? 90000)'),
    'chart/Chart.yaml': 'name: orders\n',
    'chart/templates/app.yaml': deployment(
      'terminationGracePeriodSeconds: {{ .Values.grace }}',
      'env: [{ name: DRAIN_MS, value: "{{ .Values.ms }}" }]',
    ),
    'env/trial.yaml': 'grace: 20\nms: 15000\n',
    'env/live.yaml': `grace: 60\nms: ${liveMs}\n`,
    'ship.sh': 'helm upgrade orders chart -f env/$1.yaml\n',
  });

  test('so a budget is not held against the time of another', async () => {
    expect(await audit(environments(50_000))).toEqual(CLEAN);
  });

  test('and a finding names the one at fault', async () => {
    expect(await audit(environments(70_000))).toEqual(finding(/take 70 s.* is 60 s \(set at env\/live.yaml:1\)/));
  });

  test('also where it has only a default', async () => {
    const files = {
      'server.js': draining('40000'),
      'base/kustomization.yaml': 'resources: [app.yaml]\n',
      'base/app.yaml': deployment(),
      'live/kustomization.yaml': 'resources: [../base]\n',
    };
    expect(await audit(files)).toEqual(finding(/default for base\/app.yaml:2, in the environment live\)/));
  });
});

test.each(['Number(process.env.DRAIN_MS ?? 60000)', 'parseInt(process.env.DRAIN_MS, 10) || 60000'])(
  'a variable from a secret does not take the default in %s',
  async (ms) => {
    const app = deployment('', 'env: [{ name: DRAIN_MS, valueFrom: { secretKeyRef: { name: a, key: b } } }]');
    expect((await audit({ 'server.js': draining(ms), 'app.yaml': app })).findings).toEqual([]);
  },
);

test("programs that supervisord stops in turn share the container's time", async () => {
  const files = {
    'server.js': draining('20000'),
    'worker.js': draining('15000'),
    'app.yaml': deployment('', 'command: [supervisord]'),
    'supervisord.conf': ['server', 'worker']
      .map((name) => `[program:${name}]\ncommand=node ${name}.js\nstopwaitsecs=25\n`)
      .join(''),
    Dockerfile: 'FROM node\nCOPY . .\nCMD ["supervisord"]\n',
  };
  expect(await audit(files)).toEqual(
    finding(/take 20 s.* is 15 s .*less 15 s for the programs that are stopped first/),
  );
});

describe('a server that exits at once', () => {
  test('loses no request on Knative', async () => {
    const service = deployment().replace('apps/v1\nkind: Deployment', 'serving.knative.dev/v1\nkind: Service');
    expect(await audit({ 'server.js': EXITING, 'app.yaml': service })).toEqual(CLEAN);
    expect(await audit({ 'server.js': LISTEN, 'app.yaml': service })).toEqual(CLEAN);
  });

  test.each([
    ['httpGet: { path: /drain, port: 80 }', gap(/follows the stop hook at app.yaml:11/)],
    ['sleep: { seconds: 5 }', finding(/^require-drain:/)],
  ])('after a preStop hook with %s', async (hook, expected) => {
    const app = deployment('', `lifecycle: { preStop: { ${hook} } }`);
    expect(await audit({ 'server.js': EXITING, 'app.yaml': app })).toEqual(expected);
  });
});

describe('a signal that npm doubles', () => {
  const Dockerfile = 'FROM node:22-alpine\nCOPY . .\nCMD ["dumb-init", "npm", "start"]\n';

  test.each([
    ['kills a `once` listener', 'once', '', finding(/^forward-stop-signal: .*twice/)],
    ['makes a listener force the exit', 'on', 'if (isStopping) process.exit(130);', finding(/twice/)],
    ['is harmless if it is ignored', 'on', 'if (isStopping) return;', CLEAN],
  ])('%s', async (_, method, guard, expected) => {
    expect(await audit({ Dockerfile, 'server.js': draining('8000', method, guard) })).toEqual(expected);
  });

  test('is a gap where it depends on the shell', async () => {
    const files = { 'server.js': draining('8000'), 'a.service': '[Service]\nExecStart=/usr/bin/npm start\n' };
    expect(await audit(files)).toEqual(gap(/second signal/));
  });
});

describe("a cluster's primary", () => {
  const cluster = (primary: string) => ({
    'server.js': `import cluster from 'node:cluster';\nif (cluster.isPrimary) {\n  const worker = cluster.fork();\n  ${primary}\n} else await import('./worker.js');\n`,
    'worker.js': draining('8000'),
  });
  const unheard = async (primary: string) =>
    (await audit(cluster(primary))).findings.filter((each) => each.startsWith('handle-stop-signal'));

  test('must listen itself', async () => {
    expect(await unheard('')).toEqual([expect.stringContaining('only its workers listen')]);
    expect(await unheard("process.on('SIGTERM', () => worker.process.kill());")).toEqual([]);
  });
});

test('a grace period that a dashboard can set is a gap only until the settings give it, and only with a handler', async () => {
  const files = { 'server.js': draining('8000'), 'railway.json': '{}' };
  expect(await audit(files)).toEqual(gap(/dashboard/));
  expect(await audit({ ...files, 'package.json': '{ "drain": { "grace": "30s" } }' })).toEqual(CLEAN);
  expect(await audit({ ...files, 'server.js': '' })).toEqual(CLEAN);
});

test('a finding names the supervisor that sends the signal', async () => {
  const files = { 'server.js': LISTEN, Dockerfile: 'FROM node\nCOPY . .\nCMD ["pm2-runtime", "server.js"]\n' };
  expect(await audit(files)).toEqual(finding(/PM2 stops this service with SIGINT/));
});

describe('a plugin that `fastify start` serves', () => {
  const served = (options: string, more = '') => ({
    'server.js': "export default async (app, options) => app.get('/', async () => 'ok');\n",
    Dockerfile: `FROM node:22\nCOPY . .\n${more}CMD exec node_modules/.bin/fastify start ${options} server.js\n`,
  });

  test('is cut short by the default delay', async () => {
    expect(await audit(served('-l info'))).toEqual(finding(/^forward-stop-signal: .* 500 ms .*--close-grace-delay/));
  });

  test('has its delay held against the grace period', async () => {
    const files = { ...served('-g 60000'), 'k8s/app.yaml': deployment() };
    expect(await audit(files)).toEqual(finding(/^budget-within-grace: .*take 60 s/));
  });

  test.each([
    ['an option', served('-g 8000')],
    ['a variable', served('', 'ENV FASTIFY_CLOSE_GRACE_DELAY=8000\n')],
    ['a file', { ...served('--config cli.json'), 'cli.json': '{ "closeGraceDelay": 8000 }' }],
  ])('is sound once %s sets the delay', async (_, files) => {
    expect(await audit(files)).toEqual(CLEAN);
  });
});

test('a finding quotes only the end of a long start command', async () => {
  const Dockerfile = `FROM node:22\nCOPY . .\nCMD ${'echo waiting for the database; '.repeat(20)}node server.js\n`;
  expect(await audit({ 'server.js': draining('8000'), Dockerfile })).toEqual(
    finding(/: `… [^`]{1,120}node server.js` keeps/),
  );
});
