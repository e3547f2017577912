import { execFileSync } from 'node:child_process';
import { describe, expect, it } from 'vitest';
import { CORRECT, FAULTY, kubernetes, project, RULE } from '../audit/project.js';

const HELPER = `export function onStop(server) {
  process.on('SIGTERM', () => server.close(() => process.exit(0)));
}
`;
const importing = (specifier) => `import http from 'node:http';
import { onStop } from '${specifier}';
onStop(http.createServer((request, response) => response.end()).listen(8080));
`;
const json = JSON.stringify;
const dockerfile = (entry) => `FROM node:22-slim\nCOPY . .\nCMD ["node", "${entry}"]\n`;
const BUNDLE = FAULTY.replaceAll('\n', '') + 'void function () {};'.repeat(200);
const BROKEN = 'export function onStop( {{';

async function faultyFiles(files) {
  const { findings, gaps } = await project({ 'package.json': '{}', ...files }).json();
  expect(gaps).toEqual([]);
  return findings.filter(({ rule }) => rule === RULE).map(({ file }) => file);
}

describe('a file that a service imports', () => {
  it.each(['build/stop.js', 'vendor/a/stop.js', 'test/stop.js', 'ab-test.js', 'stop.min.js', '.cache/stop.js'])(
    'is checked when it is called %s',
    async (file) => {
      expect(await faultyFiles({ 'main.js': importing(`./${file}`), [file]: HELPER })).toEqual([file]);
    },
  );

  it.each(['lib/', 'stop.js', 'lib/*.js'])('is checked when .gitignore says %s', async (line) => {
    const files = { '.gitignore': line, 'main.js': importing('./lib/stop.js'), 'lib/stop.js': HELPER };
    expect(await faultyFiles(files)).toEqual(['lib/stop.js']);
  });

  const paths = (table) => json({ compilerOptions: { paths: table } });
  // prettier-ignore
  it.each([
    ['another vendored file', './vendor/a.js', { 'vendor/a.js': "export * from './x/stop.js';" }],
    ['tsconfig paths', '@/stop', { 'tsconfig.json': paths({ '@/*': ['./vendor/x/*'] }) }],
    ['a referenced tsconfig', '~/stop', { 'tsconfig.json': json({ references: [{ path: './tsconfig.app.json' }] }), 'tsconfig.app.json': paths({ '~/*': ['./vendor/x/*'] }) }],
    ['an alias of another name', '#halt', { 'package.json': json({ imports: { '#halt': './vendor/x/stop.js' } }) }],
    ['module-alias', '@x/stop.js', { 'package.json': json({ _moduleAliases: { '@x': 'vendor/x' } }) }],
    ['a workspace package', '@acme/x', { 'vendor/x/package.json': json({ name: '@acme/x', main: 'stop.js' }) }],
    ['a git-ignored package', 'x', { '.gitignore': 'x/', 'vendor/x/package.json': json({ name: 'x', main: 'stop.js' }) }],
    ['a linked dependency', 'y/stop.js', { 'package.json': json({ dependencies: { y: 'file:vendor/x' } }), 'vendor/x/package.json': '{}' }],
  ])('is checked when it comes through %s', async (_, specifier, files) => {
    const all = { 'main.js': importing(specifier), 'vendor/x/stop.js': HELPER, ...files };
    expect(await faultyFiles(all)).toEqual(['vendor/x/stop.js']);
  });

  it('is found through a pattern in the exports of a package that is not built', async () => {
    const files = {
      'main.js': importing('core/stop.mjs'),
      'core/package.json': json({ name: 'core', exports: { './*': './dist/parts/*' } }),
      'core/src/parts/stop.mjs': HELPER,
    };
    expect(await faultyFiles(files)).toEqual(['core/src/parts/stop.mjs']);
  });

  it('is checked when its path is computed', async () => {
    const main = "const name = 'build';\nawait import(`./${name}/serve.js`);\n";
    const files = { Dockerfile: dockerfile('main.js'), 'main.js': main, 'build/serve.js': FAULTY };
    expect(await faultyFiles(files)).toEqual(['build/serve.js']);
  });

  it('is checked as its source, and not again as its build', async () => {
    const files = { '.gitignore': 'dist', 'main.js': importing('./dist/stop.js'), 'dist/stop.js': HELPER };
    expect(await faultyFiles({ ...files, 'src/stop.ts': HELPER })).toEqual(['src/stop.ts']);
  });

  it('does not include what only tooling imports', async () => {
    const files = { 'main.js': CORRECT, 'vitest.config.js': "import './test/setup.js';", 'test/setup.js': FAULTY };
    expect(await faultyFiles(files)).toEqual([]);
  });
});

describe('a file that is started', () => {
  it.each(['build/main.js', 'e2e/main.js', 'ignored/main.js'])('is checked when a deployment runs %s', async (file) => {
    expect(await faultyFiles({ '.gitignore': 'ignored', Dockerfile: dockerfile(file), [file]: FAULTY })).toEqual([
      file,
    ]);
  });

  it('is checked in a package called vendor, but not in a vendored package', async () => {
    const inPackage = (folder) => ({
      [`${folder}/package.json`]: json({ scripts: { start: 'node main.js' } }),
      [`${folder}/main.js`]: FAULTY,
    });
    expect(await faultyFiles({ ...inPackage('apps/vendor'), ...inPackage('vendor/a') })).toEqual([
      'apps/vendor/main.js',
    ]);
  });

  it('is checked if it is minified, while a bundle that nothing runs is not', async () => {
    const files = { Dockerfile: dockerfile('a.js'), 'a.js': BUNDLE, 'b.js': BUNDLE };
    expect(await faultyFiles(files)).toEqual(['a.js']);
  });
});

it('checks a file with one long line', async () => {
  expect(await faultyFiles({ 'main.js': `${FAULTY}const logo = '${'A'.repeat(50_000)}';` })).toEqual(['main.js']);
});

it('checks a handler whose signals are named in another file', async () => {
  const main = FAULTY.replace("process.on('SIGTERM'", 'for (const name of names) process.on(name');
  const files = { 'main.js': `import names from './names.json';\n${main}`, 'names.json': '["SIGTERM"]' };
  expect(await faultyFiles(files)).toEqual(['main.js']);
});

it.each([
  "import host from 'node:process';\nfor (const name of ['SIGTERM']) host.on(name",
  "const host = require('process');\nfor (const name of ['SIGTERM']) host.on(name",
  "const host = process;\nfor (const name of ['SIGTERM']) host.on(name",
  "process['on']('SIGTERM'",
])('checks a handler that is registered as %s', async (registration) => {
  expect(await faultyFiles({ 'main.js': FAULTY.replace("process.on('SIGTERM'", registration) })).toEqual(['main.js']);
});

describe('the last of many hooks', () => {
  const REGISTRY = `const hooks = [];
export function onShutdown(hook) { hooks.push(hook); }
process.on('SIGTERM', async () => {
  for (const hook of hooks) await hook();
  process.exit(0);
});
`;
  const adding = (hook, from = 'hooks') =>
    `import { onShutdown } from './${from}.js';\nexport const value = 1;\n${hook}`;
  const HARMLESS = 'onShutdown(() => {});\n';
  const UNBOUNDED = "import { flush } from 'acme';\nonShutdown(async () => { await flush(); });\n";
  const numbered = (count, textOf) =>
    Object.fromEntries(Array.from({ length: count }, (_, index) => [`m${index}.js`, textOf(index)]));
  function withMain(files) {
    const imports = Object.keys(files).map((file, index) => `import { value as v${index} } from './${file}';`);
    return { ...files, 'hooks.js': REGISTRY, 'main.js': imports.join('\n') };
  }
  const barrel = (index) => `export * from './${index === 0 ? 'hooks' : `m${index - 1}`}.js';`;

  it.each([
    ['in many files', numbered(20, () => adding(HARMLESS)), 'hooks'],
    ['in one file', numbered(1, () => adding(HARMLESS.repeat(20))), 'hooks'],
    ['behind many barrels', { ...numbered(6, barrel), 'first.js': adding(HARMLESS) }, 'm5'],
  ])('is checked when they are %s', async (_, others, from) => {
    const files = { ...others, 'z.js': adding(UNBOUNDED, from) };
    expect(await faultyFiles(withMain(files))).toEqual(['z.js']);
  });

  it('is checked when each is added by a function that makes an export', async () => {
    const making = (hook) => adding(`function make() { ${hook} }\nexport const made = make();`);
    const last = `import { flush } from 'acme';\n${making('onShutdown(async () => { await flush(); });')}`;
    expect(await faultyFiles(withMain({ ...numbered(20, () => making(HARMLESS)), 'z.js': last }))).toEqual(['z.js']);
  });
});

it('reads a manifest that git tracks although .gitignore matches it', async () => {
  const { root, json } = project({
    '.gitignore': 'k8s',
    'package.json': '{ "name": "api" }',
    Dockerfile: dockerfile('main.js'),
    'main.js': CORRECT,
    'k8s/api.yaml': kubernetes(5),
    'k8s/mine.yaml': kubernetes(3),
  });
  execFileSync('git', ['init', '--quiet'], { cwd: root });
  execFileSync('git', ['add', '--force', 'k8s/api.yaml'], { cwd: root });
  expect((await json()).handlers).toMatchObject([{ grace: { ms: 5000 } }]);
});

describe('a file that cannot be parsed or read', () => {
  const HUGE = ' '.repeat(3 * 2 ** 20);
  // prettier-ignore
  it.each([
    ['holds a handler', { 'bad.js': `${CORRECT}{{` }],
    ['is imported by a handler', { 'main.js': `import { onStop } from './bad.js';\n${CORRECT}onStop();`, 'bad.js': BROKEN }],
    ['is the entry above a handler', { 'bad.js': `${importing('./stop.js')}{{`, 'stop.js': "process.on('SIGTERM', () => process.exit());" }],
    ['is deployed', { Dockerfile: dockerfile('bad.js'), 'bad.js': BROKEN }],
    ['is too large, and imported', { 'main.js': `import { a } from './bad.js';\n${CORRECT}`, 'bad.js': HUGE }],
    ['is too large, and started', { 'package.json': json({ scripts: { start: 'node bad.js' } }), 'bad.js': HUGE }],
  ])('fails the run if it %s', async (_, files) => {
    const { status, summary, gaps } = await project({ 'package.json': '{}', ...files }).json();
    expect([status, summary.passed, summary.errors]).toEqual([1, false, 0]);
    expect(gaps.filter(({ failsRun }) => failsRun)).toMatchObject([{ file: 'bad.js', unchecked: true }]);
  });

  it.each(['text', 'json', 'sarif', 'github', 'gitlab', 'markdown'])('fails the run as %s', async (format) => {
    const { status, stdout, stderr } = await project({ 'bad.js': `${CORRECT}{{` }).run('--format', format);
    expect(status).toBe(1);
    expect(stdout).toContain('bad.js');
    expect(stdout + stderr).toContain('Failed: 1 file of a service');
  });

  it.each([
    ['no service loads it', { 'bad.js': BROKEN, 'data.js': HUGE }],
    ['it is a template', { 'templates/main.js': `${CORRECT}{{` }],
    ['it is ignored', { 'bad.js': `${CORRECT}{{`, 'package.json': json({ drain: { ignore: ['bad.js'] } }) }],
  ])('passes if %s', async (_, files) => {
    expect(await project({ 'main.js': CORRECT, ...files }).json()).toMatchObject({ status: 0 });
  });
});

describe('what is not followed is a gap', () => {
  it.each(['vue', 'svelte'])('a handler in the script of a %s component', async (extension) => {
    const { status, gaps } = await project({
      'main.js': CORRECT,
      [`App.${extension}`]: `<p>Hello</p>\n<script>\n${FAULTY}</script>\n`,
      [`Page.${extension}`]: "<p>process.on('SIGTERM', stop)</p>\n<script>let a;</script>\n",
    }).json();
    expect({ status, gaps }).toMatchObject({
      status: 0,
      gaps: [{ file: `App.${extension}`, line: 2, unchecked: true }],
    });
  });

  it('a deployed service that leaves its signal to an unknown package', async () => {
    const main = `import http from 'node:http';
import stopWell from 'acme-shutdown';
stopWell(http.createServer((request, response) => response.end()).listen(8080));
`;
    const { findings, gaps } = await project({ Dockerfile: dockerfile('main.js'), 'main.js': main }).json();
    expect(findings).toEqual([]);
    expect(gaps).toMatchObject([
      { file: 'main.js', reason: expect.stringContaining('not seen to listen for SIGTERM') },
    ]);
  });
});
