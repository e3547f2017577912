import { symlinkSync } from 'node:fs';
import { ts } from 'ts-morph';
import { describe, expect, it } from 'vitest';
import { places, project } from '../audit/project.js';

const LIFECYCLE = `import http from 'node:http';
export class Lifecycle {
  private hooks: (() => unknown)[] = [];
  constructor(private options: { timeoutMs?: number } = {}) {}
  onShutdown(hook: () => unknown) { this.hooks.push(hook); }
  serve(handler: any) {
    const server = http.createServer(handler).listen(8080);
    this.onShutdown(() => new Promise((resolve) => server.close(resolve)));
  }
  listen() {
    for (const signal of ['SIGTERM', 'SIGINT']) process.once(signal, () => this.stop());
  }
  private async stop() {
    if (this.options.timeoutMs)
      setTimeout(() => { console.error('shutdown timed out'); process.exit(1); }, this.options.timeoutMs).unref();
    for (const hook of this.hooks) await hook();
    process.exit(0);
  }
}`;

const BUILDS = {
  'an ES module': { module: ts.ModuleKind.ESNext, target: ts.ScriptTarget.ES2022 },
  CommonJS: { module: ts.ModuleKind.CommonJS, target: ts.ScriptTarget.ES2022, esModuleInterop: true },
  'CommonJS without async functions': {
    module: ts.ModuleKind.CommonJS,
    target: ts.ScriptTarget.ES2016,
    esModuleInterop: true,
  },
};

function kit(folder = 'node_modules/@acme/kit', compilerOptions: ts.CompilerOptions = BUILDS.CommonJS) {
  const built = (source: string): string => ts.transpileModule(source, { compilerOptions }).outputText;
  const exports = { '.': { browser: './dist/none.js', types: './dist/index.d.ts', default: './dist/index.js' } };
  return {
    [`${folder}/package.json`]: JSON.stringify({ name: '@acme/kit', exports }),
    [`${folder}/dist/none.js`]: '',
    [`${folder}/dist/index.d.ts`]: '',
    [`${folder}/dist/index.js`]: built(`export * from './lifecycle.js';`),
    [`${folder}/dist/lifecycle.js`]: built(LIFECYCLE),
  };
}

const SERVE = `lifecycle.serve(async (request, response) => response.end(await pool.query('select 1')));`;
const CLOSE = `lifecycle.onShutdown(() => pool.end());`;

function service(steps: string[], options = '{ timeoutMs: 8000 }') {
  return {
    'package.json': JSON.stringify({ type: 'module', scripts: { start: 'node main.js' } }),
    'lifecycle.js': `import { Lifecycle } from '@acme/kit';\nexport const lifecycle = new Lifecycle(${options});`,
    'main.js': `import pg from 'pg';
import { lifecycle } from './lifecycle.js';
const pool = new pg.Pool();
${steps.join('\n')}
lifecycle.listen();`,
  };
}

describe.each(Object.entries(BUILDS))('a lifecycle package that is built as %s', (_, build) => {
  it('passes a service that uses it well', async () => {
    const { findings, gaps, handlers } = await project({ ...kit(undefined, build), ...service([SERVE, CLOSE]) }).json();
    expect({ findings, gaps }).toEqual({ findings: [], gaps: [] });
    expect(handlers).toMatchObject([{ id: 'main.js#@acme/kit', worstCaseMs: 8000 }]);
  });

  it('has its order of hooks checked', async () => {
    const { findings } = await project({ ...kit(undefined, build), ...service([CLOSE, SERVE]) }).json();
    expect(places(findings)).toEqual(['main.js:4 close-resources-last']);
  });
});

it("reports a package's own fault at the project's call, and edits nothing in the package", async () => {
  const files = { ...kit(), ...service([SERVE], '') };
  const { json, run, read } = project(files);
  const { findings } = await json('--grace', '30s');
  expect(findings).toMatchObject([{ rule: 'require-drain-timeout', file: 'main.js', line: 5, fixable: false }]);
  expect(findings[0].message).toContain('`@acme/kit`');
  await run('--grace', '30s', '--fix');
  for (const [name, text] of Object.entries(files)) expect(read(name)).toBe(text);
  // An edit that was tried and then not written would leave a note.
  const { notes } = await json('--grace', '30s', '--fix-suggestions');
  expect(notes.join()).not.toContain('node_modules');
  for (const [name, text] of Object.entries(kit())) expect(read(name)).toBe(text);
});

it('follows a package that is linked, as pnpm links each', async () => {
  const real = 'node_modules/.pnpm/kit@1/node_modules/@acme/kit';
  const { json, at } = project({ ...kit(real), ...service([CLOSE, SERVE]), 'node_modules/@acme/.keep': '' });
  symlinkSync(at(real), at('node_modules/@acme/kit'));
  expect(places((await json()).findings)).toEqual(['main.js:4 close-resources-last']);
});

it('reports a listener that a package adds as it loads at its import', async () => {
  const { findings } = await project({
    'package.json': '{ "type": "module" }',
    'node_modules/quick-exit/package.json': '{}',
    'node_modules/quick-exit/index.js': `process.on('SIGTERM', () => process.exit(0));`,
    'main.js': `import http from 'node:http';
import 'quick-exit';
http.createServer(async (request, response) => response.end(await fetch(request.url))).listen(8080);`,
  }).json();
  expect(places(findings)).toEqual(['main.js:2 require-drain']);
});

describe('a helper that bounds a wait', () => {
  const HELPER = `exports.within = (work, ms) => Promise.race([work, new Promise((resolve) => setTimeout(resolve, ms))]);`;
  const files = {
    'package.json': JSON.stringify({ type: 'module', drain: { grace: '10s' } }),
    'main.js': `import { Worker } from 'bullmq';
import { within } from 'limits';
const worker = new Worker('mail', (job) => fetch(job.data.url));
process.once('SIGTERM', async () => {
  await within(worker.close(), 60_000);
  console.log('leaving, whether or not it timed out');
  process.exit(0);
});`,
  };
  const installed = (text: string) => ({
    'node_modules/limits/package.json': '{}',
    'node_modules/limits/index.js': text,
  });

  it('is followed where it is installed', async () => {
    const { findings, gaps } = await project({ ...files, ...installed(HELPER) }).json();
    expect(places(findings)).toContain('main.js:5 budget-within-grace');
    expect(gaps).toEqual([]);
  });

  it.each([
    ['is not installed', {}],
    ['is not among the packages that are followed', installed(`${HELPER}\n${'// filler\n'.repeat(20_000)}`)],
  ])('is a gap that says that it %s', async (reason, more) => {
    const { findings, gaps } = await project({ ...files, ...more }).json();
    expect(findings).toEqual([]);
    expect(gaps.map((gap) => gap.reason).join()).toContain(`\`limits\` ${reason}`);
  });
});

describe('an import', () => {
  const STOP = 'export function stop(server) { server.close(); }';
  const core = (json: object, file: string) => ({
    'core/package.json': JSON.stringify({ name: 'core', ...json }),
    [`core/${file}`]: STOP,
  });
  const app = (json: object) => ({ 'app/package.json': JSON.stringify({ type: 'module', ...json }) });
  const paths = { compilerOptions: { paths: { '~/*': ['./src/*'] } } };

  it.each<[string, string, Record<string, string>]>([
    ['a `.cjs` main', 'core', core({ main: 'lib/main.cjs' }, 'src/main.cts')],
    [
      'conditions',
      'core',
      { ...core({ exports: { browser: './web.js', node: './node.js' } }, 'node.js'), 'core/web.js': '' },
    ],
    [
      'the most exact pattern',
      'core/http/stop',
      {
        ...core({ exports: { './*': './all/*.js', './http/*': './web/*.js' } }, 'web/stop.js'),
        'core/all/http/stop.js': '',
      },
    ],
    ['`imports`', '#lib/stop', { ...app({ imports: { '#lib/*': { node: './lib/*.js' } } }), 'app/lib/stop.js': STOP }],
    [
      '`file:` under another name',
      'kit',
      { ...app({ dependencies: { kit: 'file:../core' } }), ...core({}, 'index.js') },
    ],
    [
      '`link:` among the development dependencies',
      'kit',
      { ...app({ devDependencies: { kit: 'link:../core' } }), ...core({}, 'index.js') },
    ],
    ['a workspace alias', 'kit', { ...app({ dependencies: { kit: 'workspace:core@*' } }), ...core({}, 'index.js') }],
    ['`_moduleAliases`', '@lib/stop', { ...app({ _moduleAliases: { '@lib': 'dist' } }), 'app/src/stop.ts': STOP }],
    [
      'a tsconfig that is referenced in another folder',
      '~/stop',
      {
        'app/tsconfig.json': JSON.stringify({ files: [], references: [{ path: './config' }] }),
        'app/config/tsconfig.json': JSON.stringify({
          include: ['../*.ts'],
          compilerOptions: { paths: { '~/*': ['../src/*'] } },
        }),
        'app/src/stop.ts': STOP,
      },
    ],
    [
      'a tsconfig that extends that of a workspace package',
      '~/stop',
      {
        'app/tsconfig.json': JSON.stringify({ extends: 'core/base.json', compilerOptions: { baseUrl: '.' } }),
        'core/package.json': '{ "name": "core" }',
        'core/base.json': JSON.stringify(paths),
        'app/src/stop.ts': STOP,
      },
    ],
  ])('is resolved by %s', async (_, specifier, files) => {
    const { findings, gaps } = await project({
      'package.json': '{}',
      ...app({}),
      'app/main.ts': `import { createServer } from 'node:http';
import { stop } from '${specifier}';
const server = createServer((request, response) => response.end()).listen(3000);
process.once('SIGTERM', async () => {
  await stop(server);
  process.exit(0);
});`,
      ...files,
    }).json();
    expect({ rules: findings.map(({ rule }) => rule), gaps }).toEqual({ rules: ['await-drain'], gaps: [] });
  });

  it('of a library under an npm alias is that library', async () => {
    const { findings } = await project({
      'package.json': JSON.stringify({ type: 'module', dependencies: { jobs: 'npm:bullmq@^5' } }),
      'main.js': `import { Worker } from 'jobs';
new Worker('mail', (job) => fetch(job.data.url));
process.once('SIGTERM', () => process.exit(0));`,
    }).json();
    expect(places(findings)).toEqual(['main.js:3 require-drain']);
  });
});

it('does not follow a package that listens only to pass the signal on to the programs that it runs', async () => {
  const { findings } = await project({
    'node_modules/commands/package.json': '{ "name": "commands" }',
    'node_modules/commands/index.js': `const { spawn } = require('node:child_process');
const actions = new Map();
exports.command = (name, action) => actions.set(name, action);
exports.external = (name) => {
  const child = spawn(name);
  process.on('SIGTERM', () => child.kill('SIGTERM'));
};`,
    'main.js': `const http = require('node:http');
require('commands').command('serve', () => {
  http.createServer((request, response) => response.end()).listen(8080);
  process.once('SIGTERM', () => process.exit(0));
});`,
  }).json();
  expect(findings).toMatchObject([
    { rule: 'require-drain', line: 4, message: expect.stringContaining('createServer') },
  ]);
});

it.each([
  ['import { type Lifecycle } from', 'import'],
  ['export type { Lifecycle } from', 'export'],
])('takes `%s` a package for no %s of its listener', async (statement) => {
  const { handlers, gaps } = await project({ ...kit(), 'types.ts': `${statement} '@acme/kit';` }).json();
  expect({ handlers, gaps }).toEqual({ handlers: [], gaps: [] });
});
