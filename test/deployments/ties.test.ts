import { describe, expect, test } from 'vitest';
import { withGraceThatCounts } from '../../src/deployments/index.js';
import { deployment, read, readFolder, SERVICE } from './project.js';

test('each service of a monorepo gets its own grace period', () => {
  const { summary, gaps, all } = readFolder('fixtures/deployments/monorepo');
  expect(summary).toEqual([
    'Kubernetes apps/api/src/main.ts SIGTERM 40000 deploy/production/kustomization.yaml:8',
    'Helm apps/worker/src/main.ts SIGTERM 120000 deploy/chart/values.yaml:3',
    'Compose apps/api/src/main.ts SIGTERM 10000 default',
  ]);
  expect(gaps).toEqual([]);
  expect(all.map(({ signalLoss }) => signalLoss?.outcome)).toEqual([undefined, 'lost', undefined]);
});

const MONOREPO = {
  'package.json': '{ "name": "shop", "scripts": { "start": "node src/main.js", "loop": "npm run loop" } }',
  'src/main.ts': '',
  'apps/api/package.json':
    '{ "name": "@shop/api", "main": "build/main.js", "bin": { "shop-api": "build/main.js" }, "scripts": { "start": "node build/main.js", "serve": "nest start" } }',
  'apps/api/tsconfig.json': '{ "extends": "./tsconfig.base.json" }',
  'apps/api/tsconfig.base.json': '{ "compilerOptions": { "outDir": "build", "rootDir": "src" } }',
  'apps/api/src/main.ts': '',
};
const image = (lines) => ({ ...MONOREPO, Dockerfile: `FROM node:22 AS build\nWORKDIR /repo\nCOPY . .\n${lines}\n` });

test.each([
  'CMD node --enable-source-maps -r ./otel.js apps/api/build/main.js',
  'CMD node --max-http-header-size 64000 --no-warnings apps/api/build/main.js',
  'CMD here=$(pwd); cd /; node "$here/apps/api/build/main.js"',
  'CMD node $NODE_FLAGS apps/api/build/main',
  'CMD ["node", "apps/api"]',
  'CMD ["apps/api/build/main.js"]',
  'CMD ["shop-api"]',
  'CMD cd apps/api && \\\n  # a comment\n  npm run migrate && npm start',
  'CMD ["npm", "run", "start", "-w", "apps/api"]',
  'CMD ["npm", "--prefix", "apps/api", "run", "serve"]',
  'CMD ["yarn", "workspace", "@shop/api", "start"]',
  'CMD ["pnpm", "--filter=api", "run", "start"]',
  'CMD ["pnpm", "turbo", "run", "start", "--filter", "@shop/api"]',
  'CMD ["npx", "tsx", "apps/api/src/main.ts"]',
  'CMD ["node_modules/.bin/ts-node", "-P", "tsconfig.json", "apps/api/src/main.ts"]',
  'CMD ["bun", "run", "apps/api/src/main.ts"]',
  'CMD ["doppler", "run", "--", "node", "dist/apps/api/main.js"]',
  'ARG APP=api\nWORKDIR apps/${APP}\nENTRYPOINT ["node"]\nCMD ["build/main.js"]',
  'FROM node:22\nCOPY --from=build /repo/apps/api/build /srv/src\nCMD ["node", "/srv/src/main.js"]',
  'FROM node:22\nWORKDIR /srv\nCOPY apps/api/package*.json ./\nCMD ["node", "build/main.js"]',
  'RUN pnpm --filter @shop/api deploy /out\nFROM node:22\nWORKDIR /srv\nCOPY --from=build /out .\nCMD ["npm", "start"]',
  'RUN cd apps && cp -r api/build/* /srv\nWORKDIR /srv\nCMD ["node", "main.js"]',
  'RUN mv apps/api/build /srv\nFROM node:22\nCOPY --from=build /srv /app\nCMD ["node", "/app/main.js"]',
  'CMD ["su", "node", "-c", "node apps/api/build/main.js"]',
  'COPY <<EOF /run.sh\nexec node apps/api/build/main.js\nEOF\nCMD ["/run.sh"]',
])('%s starts the workspace and not the root', (lines) => {
  const { entries, gaps } = read(image(lines));
  expect([entries, gaps.filter((gap) => gap.includes('not tied'))]).toEqual([['apps/api/src/main.ts'], []]);
});

test("a bundler's input is the source of its output", () => {
  const files = {
    'package.json': '{ "scripts": { "build": "esbuild app/boot.ts --bundle --outfile=dist/out.js" } }',
    'app/boot.ts': '',
  };
  expect(read({ ...files, Procfile: 'web: node dist/out.js' }).entries).toEqual(['app/boot.ts']);
});

// prettier-ignore
test.each([
  ['a script that calls a bundler', { build: 'node tools/pack.mjs' }, { 'tools/pack.mjs': "import { build } from 'esbuild';\nimport './plugin.js';\nbuild({ entryPoints: [join(root, 'app', 'boot.ts')], outfile: 'dist/out.js' });", 'tools/plugin.js': '' }],
  ['a named entry', {}, { 'tsup.config.ts': "export default { entry: { out: 'app/boot.ts', other: 'app/other.ts' } };" }],
  ["webpack's context", {}, { 'webpack.config.js': "module.exports = { context: __dirname + '/app', entry: './boot.ts' };" }],
  ['copied output', { build: 'esbuild app/boot.ts --outfile=build/out.js && copyfiles -f build/* dist' }, {}],
  ['a development script, for the only service', { dev: 'tsx watch app/boot.ts' }, { Procfile: 'web: node dist/index.js' }],
])('the source is found through %s', (_, scripts, more) => {
  const files = { 'package.json': JSON.stringify({ scripts }), 'app/boot.ts': '', 'app/other.ts': '', Procfile: 'web: node dist/out.js' };
  expect(read({ ...files, ...more })).toMatchObject({ entries: ['app/boot.ts'], gaps: [] });
});

test("the browser's bundle is not the server's source", () => {
  const files = { 'package.json': '{}', 'vite.config.ts': "import 'vite';\nexport default { input: 'app/index.ts' };" };
  expect(read({ ...files, 'app/index.ts': '', Procfile: 'web: node dist/index.js' }).entries).toEqual([]);
});

test.each([
  [{ include: ['backend/**/*'] }, 'dist/main.js'],
  [{ files: ['backend/code/main.ts'] }, 'dist/main.js'],
  [{ exclude: ['tools'] }, 'dist/main.js'],
  [{}, 'dist/backend/code/main.js'],
])('with %j the compiler writes %s', (fields, output) => {
  const config = JSON.stringify({ extends: ['./base/a.json'], ...fields });
  const files = { 'package.json': '{}', 'backend/code/main.ts': '', 'tools/main.ts': '', 'tsconfig.json': config };
  const base = '{ "compilerOptions": { "outDir": "${configDir}/dist" } }';
  expect(read({ ...files, 'base/a.json': base, Procfile: `web: node ${output}` }).entries).toEqual([
    'backend/code/main.ts',
  ]);
});

test("an image with the only service's name runs it, though no Dockerfile shows how", () => {
  const files = { ...SERVICE, Dockerfile: undefined, 'k8s/app.yaml': deployment('', '', 'ghcr.io/shop/orders') };
  expect(read(files)).toMatchObject({ summary: ['Kubernetes server.js SIGTERM 30000 default'], gaps: [] });
});

test("Babel's input folder is the source of its output folder", () => {
  const files = {
    'package.json': '{ "scripts": { "build": "babel server --extensions .ts -d ./dist" } }',
    'server/index.ts': '',
  };
  expect(read({ ...files, Procfile: 'web: node dist/index.js' }).entries).toEqual(['server/index.ts']);
});

test('a Next.js server starts the files that it loads first', () => {
  const files = {
    'package.json': '{}',
    'src/instrumentation.ts': '',
    Procfile: 'web: node .next/standalone/server.js',
  };
  expect(read(files).entries).toEqual(['src/instrumentation.ts']);
  const { all } = read({ ...files, 'src/pages/_app.tsx': '' });
  expect(all[0].preloads).toEqual([expect.stringMatching(/_app.tsx$/)]);
});

describe('an entry script', () => {
  const script = `#!/bin/bash
[ -n "\${TOKEN:-}" ] || exit 1
run() { exec node "$1.js"; }
node migrate.js
case "$ROLE" in
  jobs) run worker ;;
  *) run server ;;
esac
`;
  const files = {
    ...SERVICE,
    'migrate.js': '',
    'start.sh': script,
    Dockerfile: 'FROM node\nCOPY . .\nCMD ["./start.sh"]',
  };

  test('is followed along the branch that the environment picks', () => {
    const compose =
      'services:\n  a: { build: ., environment: { ROLE: jobs } }\n  b: { build: ., environment: { ROLE: web } }\n';
    expect(read({ ...files, 'compose.yaml': compose }).entries).toEqual(['worker.js', 'server.js']);
  });

  test('is a gap when nothing picks the branch', () => {
    expect(read({ ...files, 'k8s/app.yaml': deployment() })).toMatchObject({
      entries: [],
      gaps: [expect.stringMatching(/chooses among several.*\[deployments\]$/)],
    });
  });

  test('starts each of its programs where there is only the Dockerfile', () => {
    expect(read(files)).toMatchObject({ entries: ['worker.js', 'server.js'], gaps: [] });
  });

  test.each([
    ['node server.js || { echo failed; exit 1; }', 'server.js'],
    ['node server.js\nexec "$@"', 'server.js'],
    ['node migrate.js\nset -- node worker.js\nexec "$@"', 'worker.js'],
    ['node server.js\ntail -f /dev/null', 'server.js'],
    ['if [ "$(id -u)" = 0 ]; then exec gosu node "$0" "$@"; fi\nexec node server.js', 'server.js'],
    ['cd tools && npm start', 'server.js'],
  ])('%j leaves %s running', (text, entry) => {
    expect(read({ ...files, 'start.sh': text }).entries).toEqual([entry]);
  });
});

test.each([
  ['CMD ["npm", "run", "loop"]', /more than 200 commands/],
  ['CMD ["node", "dist/absent.js"]', /no one source file matches dist\/absent.js/],
  ['CMD ["pnpm", "--filter", "absent", "start"]', /no one workspace is named absent/],
])('%s is a gap', (lines, gap) => {
  expect(read(image(lines))).toMatchObject({ entries: [], gaps: [expect.stringMatching(gap)] });
});

describe('an image', () => {
  const two = {
    ...MONOREPO,
    Dockerfile: 'FROM node\nCOPY . .\nCMD ["npm", "start"]',
    'apps/api/Dockerfile': 'FROM node\nCOPY . .\nCMD ["npm", "start"]',
    'k8s/app.yaml': deployment('', '', 'ghcr.io/shop/api-main:1'),
  };
  const tied = 'Kubernetes apps/api/src/main.ts SIGTERM 30000 default';

  test.each([
    ['ghcr.io/shop/api', {}, true],
    ['registry.internal/team/api', {}, true],
    ['ghcr.io/someone/shop-api', {}, true],
    ['ghcr.io/someone/api', {}, false],
    ['ghcr.io/shop/api', { 'ship.sh': 'docker build -t ghcr.io/shop/gateway apps/api' }, false],
  ])("%s, with a workspace's name and %j", (name, more, isTied) => {
    const { summary } = read({ ...two, ...more, 'k8s/app.yaml': deployment('', '', name) });
    expect(summary.includes(tied)).toBe(isTied);
  });

  test.each([
    ['a job', { 'k8s/app.yaml': two['k8s/app.yaml'].replace('Deployment', 'Job') }],
    ['a template', { 'k8s/app.yaml': two['k8s/app.yaml'].replace('Deployment', 'SandboxTemplate') }],
    [
      "the owner's other product",
      { 'k8s/app.yaml': undefined, 'compose.yaml': 'services:\n  bot: { image: shop/chatbot }\n' },
    ],
    [
      "someone else's API",
      { 'k8s/app.yaml': undefined, 'compose.yaml': 'services:\n  api: { image: someone/maps-api }\n' },
    ],
  ])('of %s is no gap', (_, more) => {
    expect(read({ ...two, ...more }).gaps).toEqual([]);
  });

  test('is not tied by a part of its name', () => {
    const { all, gaps } = read(two);
    expect(all.map(({ platform }) => platform)).toEqual(['Docker', 'Docker']);
    expect(gaps).toEqual([expect.stringMatching(/^k8s\/app.yaml:2 .*ghcr.io\/shop\/api-main:1.*\[deployments\]$/)]);
  });

  test('is tied by the setting', () => {
    const { summary, gaps } = read(two, { 'k8s/app.yaml': 'apps/api/src/main.ts' });
    expect(summary).toContain(tied);
    expect(gaps).toEqual([]);
  });

  // prettier-ignore
  test.each([
    ['Makefile', 'IMAGE ?= ghcr.io/shop/api-main\nimage:\n\tdocker build -t $(IMAGE):$(TAG) apps/api\n'],
    ['ship.sh', 'cd apps/api\ndocker build -t ghcr.io/shop/api-main .\n'],
    ['Makefile', 'a:\n\tcd absent && make\n\tcd apps/api && docker build -t ghcr.io/shop/api-main .\n'],
    ['.github/workflows/b.yml', 'jobs:\n  a:\n    defaults: { run: { working-directory: apps/api } }\n    steps:\n      - run: cd src\n      - run: docker build . -t ghcr.io/shop/api-main\n  b:\n    steps: []\n'],
    ['compose.dev.yaml', 'services:\n  a: { image: ghcr.io/shop/api-main, build: apps/api }\n'],
    ['.github/workflows/a.yml', 'jobs:\n  a:\n    strategy: { matrix: { app: [api] } }\n    steps:\n      - uses: docker/build-push-action@v6\n        with:\n          context: apps/${{ matrix.app }}\n          tags: ${{ vars.R }}/${{ matrix.app }}-main:${{ github.sha }}\n'],
  ])('is tied by the build in %s', (file, text) => {
    expect(read({ ...two, [file]: text }).summary).toContain(tied);
  });

  test("is tied by a path in the manifest's own command", () => {
    const manifest = deployment('', 'command: [node, /srv/apps/api/build/main.js]', 'ghcr.io/shop/api-main:1');
    expect(read({ ...two, 'k8s/app.yaml': manifest }).summary).toContain(tied);
  });

  test.each([
    ['the same program', SERVICE.Dockerfile.replace('22-slim', '22-alpine'), true],
    ['another program', SERVICE.Dockerfile.replace('server.js', 'worker.js'), false],
  ])("with the project's name, beside a second Dockerfile for %s", (_, variant, isTied) => {
    const compose = 'services:\n  a: { image: shop/orders }\n';
    const { all } = read({ ...SERVICE, 'Dockerfile.alpine': variant, 'compose.yaml': compose });
    expect(all.some(({ platform }) => platform === 'Compose')).toBe(isTied);
  });

  test.each(['redis:7', 'ghcr.io/someone/log-shipper'])(
    "of someone else's, %s, is not given the only Dockerfile",
    (name) => {
      const manifest = deployment('', '', name).replace('name: orders', 'name: other');
      expect(read({ ...SERVICE, 'k8s/app.yaml': manifest }).summary).toEqual(['Docker server.js SIGTERM no grace']);
    },
  );
});

test('code that only talks to PM2 is no deployment', () => {
  const code = 'const apps = await list();\nexport const start = (script) => run({ script, apps });\n';
  expect(read({ ...SERVICE, 'lib/pm2.js': code })).toMatchObject({ entries: ['server.js'], gaps: [] });
});

test('a setting that fits no deployment is a gap', () => {
  expect(read(SERVICE, { 'absent.yaml': 'server.js' }).gaps).toEqual([
    expect.stringMatching(/^absent.yaml:1 .*\[deployments\]$/),
  ]);
});

describe('the grace period that counts', () => {
  const compose = (field = '') => ({ 'compose.yaml': `services:\n  a:\n    build: .\n    ${field}\n` });
  test.each([
    ['none for a bare Dockerfile', {}, undefined],
    ["Compose's default when it is alone", compose(), 10_000],
    ["not Compose's default beside another platform", { ...compose(), 'k8s/a.yaml': deployment() }, 30_000],
    ["not Compose's default beside a platform with no known grace", { ...compose(), 'railway.json': '{}' }, undefined],
    ["not Compose's default beside a format that is not read", { ...compose(), 'a.nomad': 'job "a" {}' }, undefined],
    [
      "Compose's written value when it is shortest",
      { ...compose('stop_grace_period: 8s'), 'k8s/a.yaml': deployment() },
      8000,
    ],
  ])('is %s', (_, files, ms) => {
    const graces = withGraceThatCounts(read({ ...SERVICE, ...files }).all).map(({ grace }) => grace.ms);
    expect(graces.toSorted((a, b) => a - b)[0]).toBe(ms);
  });
});
